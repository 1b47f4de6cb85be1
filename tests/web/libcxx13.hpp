// What the baker and the tests use of C++20 that libc++ 13, in Emscripten 3.1.6, lacks. The test
// build includes this before each of their files. It never reaches the code that a game ships.
#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <iterator>
#include <type_traits>
#include <utility>

#if defined(_LIBCPP_VERSION) && _LIBCPP_VERSION < 14000

namespace osteon::test::libcxx13 {

struct Same {
  template <class T>
  T&& operator()(T&& value) const {
    return std::forward<T>(value);
  }
};

template <class Function, class Project>
auto unary(Function& function, Project& project) {
  return [&](auto&& item) -> decltype(auto) {
    return std::invoke(function, std::invoke(project, item));
  };
}

template <class Function, class Project>
auto binary(Function& function, Project& project) {
  return [&](auto&& a, auto&& b) -> bool {
    return std::invoke(function, std::invoke(project, a), std::invoke(project, b));
  };
}

template <class T>
concept Range = requires(T& items) { std::begin(items); };

// The algorithms, in groups that take the same arguments.

#define OSTEON_WITH_TEST(name)                                                  \
  template <class Test, class Project = Same>                                   \
  auto name(Range auto&& items, Test test, Project project = {}) {              \
    return std::name(std::begin(items), std::end(items), unary(test, project)); \
  }
OSTEON_WITH_TEST(all_of)
OSTEON_WITH_TEST(any_of)
OSTEON_WITH_TEST(none_of)
OSTEON_WITH_TEST(count_if)
OSTEON_WITH_TEST(find_if)
#undef OSTEON_WITH_TEST

#define OSTEON_WITH_RELATION(name, Default)                                          \
  template <class Relation = Default, class Project = Same>                          \
  auto name(Range auto&& items, Relation relation = {}, Project project = {}) {      \
    return std::name(std::begin(items), std::end(items), binary(relation, project)); \
  }
OSTEON_WITH_RELATION(sort, std::less<>)
OSTEON_WITH_RELATION(is_sorted, std::less<>)
OSTEON_WITH_RELATION(min_element, std::less<>)
OSTEON_WITH_RELATION(max_element, std::less<>)
OSTEON_WITH_RELATION(adjacent_find, std::equal_to<>)
#undef OSTEON_WITH_RELATION

#define OSTEON_UNPROJECTED(name)                                   \
  auto name(Range auto&& items, auto... rest) {                    \
    return std::name(std::begin(items), std::end(items), rest...); \
  }
OSTEON_UNPROJECTED(copy)
OSTEON_UNPROJECTED(copy_if)
OSTEON_UNPROJECTED(generate)
OSTEON_UNPROJECTED(lower_bound)
OSTEON_UNPROJECTED(reverse)
#undef OSTEON_UNPROJECTED

template <class Project = Same>
auto find(Range auto&& items, const auto& value, Project project = {}) {
  return find_if(items, [&](const auto& item) { return item == value; }, project);
}

template <class Project = Same>
auto count(Range auto&& items, const auto& value, Project project = {}) {
  return count_if(items, [&](const auto& item) { return item == value; }, project);
}

template <class Less = std::less<>, class Project = Same>
auto min(Range auto&& items, Less less = {}, Project project = {}) {
  return *min_element(items, less, project);
}

template <class Less = std::less<>, class Project = Same>
auto max(Range auto&& items, Less less = {}, Project project = {}) {
  return *max_element(items, less, project);
}

template <class Less = std::less<>, class Project = Same>
auto minmax(Range auto&& items, Less less = {}, Project project = {}) {
  const auto found = std::minmax_element(std::begin(items), std::end(items), binary(less, project));
  struct {
    std::remove_cvref_t<decltype(*found.first)> min, max;
  } result{*found.first, *found.second};
  return result;
}

template <class Iterator, class Less = std::less<>>
void sort(Iterator first, Iterator last, Less less, auto project) {
  std::sort(first, last, binary(less, project));
}

template <class Iterator, class Less = std::less<>>
Iterator upper_bound(Iterator first, Iterator last, const auto& value, Less less, auto project) {
  return std::partition_point(
      first, last, [&](const auto& item) { return !less(value, std::invoke(project, item)); });
}

template <class Equal = std::equal_to<>>
bool equal(Range auto&& a, Range auto&& b, Equal is_equal = {}) {
  return std::equal(std::begin(a), std::end(a), std::begin(b), std::end(b), is_equal);
}

auto mismatch(Range auto&& a, Range auto&& b) {
  const auto found = std::mismatch(std::begin(a), std::end(a), std::begin(b), std::end(b));
  struct {
    decltype(found.first) in1;
    decltype(found.second) in2;
  } result{found.first, found.second};
  return result;
}

void rotate(Range auto&& items, auto middle) {
  std::rotate(std::begin(items), middle, std::end(items));
}

void set_union(Range auto&& a, Range auto&& b, auto out) {
  std::set_union(std::begin(a), std::end(a), std::begin(b), std::end(b), out);
}

void transform(Range auto&& items, auto out, auto function) {
  std::transform(std::begin(items), std::end(items), out, std::ref(function));
}

void transform(Range auto&& a, Range auto&& b, auto out, auto function) {
  std::transform(std::begin(a), std::end(a), std::begin(b), out, function);
}

}  // namespace osteon::test::libcxx13

namespace std {

namespace ranges {
using namespace osteon::test::libcxx13;
}

template <class To, class From>
constexpr To bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}

}  // namespace std

#endif
