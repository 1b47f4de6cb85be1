#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "offline/import/fbx/syntax/syntax.hpp"
#include "osteon/error.hpp"

namespace osteon::fbx {
namespace {

bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

bool ends_word(char c) {
  return is_space(c) || c == ',' || c == ':' || c == '{' || c == '}' || c == ';' || c == '"';
}

/// Skips comments too.
void skip_space(std::string_view& text) {
  while (!text.empty() && (is_space(text[0]) || text[0] == ';')) {
    text.remove_prefix(text[0] == ';' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
  }
}

bool take_symbol(char symbol, std::string_view& text) {
  skip_space(text);
  const bool found = text.starts_with(symbol);
  text.remove_prefix(found ? 1 : 0);
  return found;
}

std::string_view take_bare_word(std::string_view& text) {
  skip_space(text);
  std::size_t size = 0;
  while (size < text.size() && !ends_word(text[size])) {
    ++size;
  }
  const std::string_view word = text.substr(0, size);
  text.remove_prefix(size);
  return word;
}

Value to_value(std::string_view word) {
  const char* const begin = word.data() + (word.starts_with('+') ? 1 : 0);
  const char* const end = word.data() + word.size();
  const auto is_whole = [&](const auto& result) {
    return result.ec == std::errc() && result.ptr == end;
  };
  if (std::int64_t integer = 0; is_whole(std::from_chars(begin, end, integer))) {
    return {.integer = integer, .real = static_cast<double>(integer)};
  }
  if (double real = 0; is_whole(fast_float::from_chars(begin, end, real))) {
    return {.kind = Value::Kind::kReal, .real = real};
  }
  // Windows spells what is not finite as 1.#INF, -1.#IND and so on.
  if (word.find(".#") != std::string_view::npos) {
    return {.kind = Value::Kind::kReal, .real = std::numeric_limits<double>::quiet_NaN()};
  }
  return {.kind = Value::Kind::kText, .bytes = word};
}

class Parser {
 public:
  explicit Parser(std::string_view text) : whole_(text), rest_(text) {}

  void read_children(int depth, Node& parent) {
    if (depth > kMaxNesting) {
      fail("nodes nest too deeply");
    }
    while (depth == 0 ? !at_end() : !take_symbol('}', rest_)) {
      Node& node = parent.children.emplace_back(Node{.name = take_bare_word(rest_)});
      if (!take_symbol(':', rest_)) {
        fail(at_end() ? "a '}' is missing" : "the text is not FBX");
      }
      read_values(node);
      if (take_symbol('{', rest_)) {
        read_children(depth + 1, node);
      }
    }
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    const std::string_view read = whole_.substr(0, whole_.size() - rest_.size());
    const auto line = 1 + std::max(std::ranges::count(read, '\n'), std::ranges::count(read, '\r'));
    fail_damaged(fmt::format("{} at line {}", cause, line));
  }

  bool at_end() {
    skip_space(rest_);
    return rest_.empty() || rest_[0] == '\0';
  }

  std::string_view take_until(char close) {
    const std::size_t size = rest_.find(close);
    if (size == std::string_view::npos) {
      fail(fmt::format("a closing '{}' is missing", close));
    }
    const std::string_view inside = rest_.substr(0, size);
    rest_.remove_prefix(size + 1);
    return inside;
  }

  /// What follows the star of `*3 { a: 1,2,3 }`.
  Value read_array() {
    const Value count = to_value(take_bare_word(rest_));
    if (count.kind != Value::Kind::kInteger || !take_symbol('{', rest_)) {
      fail("an array has no size");
    }
    std::string_view list = take_until('}');
    take_bare_word(list);
    take_symbol(':', list);
    if (count.integer < 0 || static_cast<std::uint64_t>(count.integer) > list.size()) {
      fail("an array is shorter than it claims");
    }
    return {.kind = Value::Kind::kTextArray, .integer = count.integer, .bytes = list};
  }

  void read_values(Node& node) {
    do {
      if (take_symbol('"', rest_)) {
        node.values.push_back({.kind = Value::Kind::kText, .bytes = take_until('"')});
      } else if (take_symbol('*', rest_)) {
        node.values.push_back(read_array());
      } else {
        const std::string_view before = rest_;
        const std::string_view word = take_bare_word(rest_);
        if (rest_.starts_with(':')) {
          rest_ = before;  // That was the next node's name.
        } else if (!word.empty()) {
          node.values.push_back(to_value(word));
        }
      }
    } while (take_symbol(',', rest_));
  }

  std::string_view whole_;
  std::string_view rest_;
};

}  // namespace

Document parse_ascii(std::string_view text) {
  Document document;
  Parser(text).read_children(0, document.root);
  const Node* header = document.root.find("FBXHeaderExtension");
  if (const Node* version = header ? header->find("FBXVersion") : nullptr) {
    document.version = static_cast<std::uint32_t>(version->integer());
  } else {
    const Node* connections = document.root.find("Connections");
    document.version = connections && connections->find("Connect") ? 6100 : 7400;
  }
  return document;
}

std::vector<double> decode_ascii_array(const Value& array) {
  std::vector<double> result;
  result.reserve(static_cast<std::size_t>(array.integer));
  std::string_view rest = array.bytes;
  for (skip_space(rest); !rest.empty(); skip_space(rest)) {
    double number = 0;
    const auto [end, error] =
        fast_float::from_chars(rest.data(), rest.data() + rest.size(), number);
    const auto size = static_cast<std::size_t>(end - rest.data());
    if (error == std::errc() && (size == rest.size() || ends_word(*end))) {
      rest.remove_prefix(size);
    } else if (const Value value = to_value(take_bare_word(rest)); value.is_number()) {
      number = value.real;
    } else {
      fail_damaged("an array holds something other than numbers");
    }
    result.push_back(number);
    take_symbol(',', rest);
  }
  if (result.size() < static_cast<std::size_t>(array.integer)) {
    fail_damaged("an array is shorter than it claims");
  }
  return result;
}

}  // namespace osteon::fbx
