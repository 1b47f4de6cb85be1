// Builds the bytes of one section: a header, then the arrays that it points to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "osteon/error.hpp"
#include "runtime/format/format.hpp"

namespace osteon {

using Bytes = std::vector<std::byte>;

constexpr std::size_t round_up(std::size_t size, std::size_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

/// The header and the values must have no padding, or the bytes would differ from run to run.
template <class Header>
class Blob {
 public:
  Header header{};

  /// Appends `values`, and points `array`, a member of `header`, at them.
  template <class T>
  void put(format::Array<T>& array, std::type_identity_t<std::span<const T>> values,
           std::size_t alignment = alignof(T)) {
    const std::size_t first = append(std::as_bytes(values), alignment);
    array = {static_cast<std::uint32_t>(first - position_of(&array)),
             static_cast<std::uint32_t>(values.size())};
  }

  /// Appends bytes that the header finds by other means, and returns where they start.
  std::size_t append(std::span<const std::byte> bytes, std::size_t alignment = 1) {
    const std::size_t first = round_up(bytes_.size(), alignment);
    if (first + bytes.size() > std::numeric_limits<std::uint32_t>::max()) {
      throw Error("a clip, mesh or image is larger than 4 GiB");
    }
    bytes_.resize(first + bytes.size());
    if (!bytes.empty()) {
      std::memcpy(&bytes_[first], bytes.data(), bytes.size());
    }
    return first;
  }

  /// Points `array` at values that lie later in `header` itself.
  template <class T>
  void point(format::Array<T>& array, const T* first, std::size_t count) {
    array = {static_cast<std::uint32_t>(position_of(first) - position_of(&array)),
             static_cast<std::uint32_t>(count)};
  }

  /// Appends the `name` of each item.
  template <class Items, class Name = decltype(&Items::value_type::name)>
  void put_names(format::Names& names, const Items& items, Name name = &Items::value_type::name) {
    std::string letters;
    std::vector<std::uint32_t> ends;
    for (const auto& item : items) {
      letters += std::invoke(name, item);
      ends.push_back(static_cast<std::uint32_t>(letters.size()));
    }
    put(names.text, letters);
    put(names.ends, ends);
  }

  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  [[nodiscard]] Bytes finish() && {
    std::memcpy(bytes_.data(), &header, sizeof(Header));
    return std::move(bytes_);
  }

 private:
  [[nodiscard]] std::size_t position_of(const void* member) const {
    return reinterpret_cast<std::uintptr_t>(member) - reinterpret_cast<std::uintptr_t>(&header);
  }

  Bytes bytes_ = Bytes(sizeof(Header));
};

}  // namespace osteon
