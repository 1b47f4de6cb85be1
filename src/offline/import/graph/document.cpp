#include "offline/import/graph/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "offline/raw/hint.hpp"
#include "osteon/error.hpp"

namespace osteon::authored {
namespace {

using Kind = Value::Kind;

constexpr std::size_t kMaxNesting = 32;

/// Receives nlohmann's SAX events. They carry no position, so it watches the parser's stream.
class Builder {
 public:
  Builder(std::string_view text, std::streambuf& input) : text_(text), input_(input) {}

  Value take_root() { return std::move(open_[0].value.children.at(0)); }

  bool null() { return add(make(Kind::kNull)); }
  bool boolean(bool value) { return add(make(Kind::kFlag, value ? 1 : 0)); }
  bool number_integer(std::int64_t value) {
    return number_float(static_cast<double>(value), std::to_string(value));
  }
  bool number_unsigned(std::uint64_t value) {
    return number_float(static_cast<double>(value), std::to_string(value));
  }
  bool number_float(double value, const std::string& text) {
    return add(make(Kind::kNumber, value, text));
  }
  bool string(const std::string& text) { return add(make(Kind::kText, 0, text)); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_array(std::size_t /*size*/) { return open(Kind::kArray); }
  bool start_object(std::size_t /*size*/) { return open(Kind::kObject); }
  bool end_object() { return end_array(); }

  bool end_array() {
    Value closed = std::move(open_.back().value);
    open_.pop_back();
    return add(std::move(closed));
  }

  bool key(const std::string& text) {
    open_.back().next_key = text;
    if (!open_.back().keys.insert(text).second) {
      make(Kind::kNull).fail(fmt::format("'{}' appears twice in one object", text));
    }
    return true;
  }

  bool parse_error(std::size_t byte, const std::string& /*token*/, const std::exception& error) {
    make(Kind::kNull).fail("malformed JSON; " + advice(byte, error.what()));
  }

 private:
  struct Container {
    Value value{};
    std::string next_key{};
    std::set<std::string> keys{};
  };

  [[nodiscard]] std::string advice(std::size_t byte, std::string_view report) const {
    const auto says = [&](std::string_view words) {
      return report.find(words) != std::string_view::npos;
    };
    const Value& inner = open_.back().value;
    const bool in_array = inner.kind == Kind::kArray;
    if (says("unexpected end of input") || says("an empty input")) {
      return open_.size() == 1 ? "the file has nothing in it"
                               : fmt::format("the '{}' of line {} is never closed",
                                             in_array ? '[' : '{', inner.line);
    }
    if (says("invalid literal")) {
      return "put names and text in double quotes";
    }
    if (says("unexpected ']'") || says("unexpected '}'")) {
      const std::size_t before = text_.find_last_not_of(" \t\r\n", byte - 2);
      if (before != std::string_view::npos && text_[before] == ',') {
        return fmt::format("remove the comma before '{}'", text_[byte - 1]);
      }
    }
    if (says("expected ']'") && in_array) {
      return fmt::format("expected a comma, or a ']' for the '[' of line {}", inner.line);
    }
    if (says("; expected '}'")) {
      return fmt::format("expected a comma, or a '}}' for the '{{' of line {}", inner.line);
    }
    report.remove_prefix(says(" - ") ? report.find(" - ") + 3 : report.find("] ") + 2);
    return std::string(report.substr(0, report.find("; last read")));
  }

  Value make(Kind kind, double number_value = 0, std::string string_value = {}) {
    // The last byte read is left out: after a number, it may be the next line's break.
    const auto read = static_cast<std::size_t>(input_.pubseekoff(0, std::ios::cur, std::ios::in));
    for (; counted_ + 1 < std::min(read, text_.size()); ++counted_) {
      line_ += text_[counted_] == '\n' ? 1U : 0U;
    }
    return {kind, line_, open_.back().next_key, number_value, std::move(string_value)};
  }

  bool add(Value value) {
    open_.back().value.children.push_back(std::move(value));
    return true;
  }

  bool open(Kind kind) {
    const Value value = make(kind);
    if (open_.size() > kMaxNesting) {
      value.fail(fmt::format("the JSON is nested more than {} levels deep", kMaxNesting));
    }
    open_.push_back({value, value.key});
    return true;
  }

  std::string_view text_;
  std::streambuf& input_;
  std::size_t counted_ = 0;
  std::size_t line_ = 1;
  std::vector<Container> open_{1};  ///< The first holds the root.
};

}  // namespace

float Value::number() const {
  expect(kind == Kind::kNumber, "a number");
  expect(std::abs(number_value) <= std::numeric_limits<float>::max(), "a smaller number");
  return static_cast<float>(number_value);
}

const std::string& Value::text() const {
  expect(kind == Kind::kText && !string_value.empty(), "a name in double quotes");
  return string_value;
}

std::size_t Value::choice(std::initializer_list<std::string_view> words) const {
  expect(kind == Kind::kText, fmt::format("a word such as \"{}\"", *words.begin()));
  const auto* const found = std::ranges::find(words, string_value);
  if (found == words.end()) {
    fail(unknown_name(fmt::format("'{}' value", key), string_value, words));
  }
  return static_cast<std::size_t>(found - words.begin());
}

std::span<const Value> Value::one_or_many() const {
  return kind == Kind::kArray ? std::span(children) : std::span(this, 1);
}

std::span<const Value> Value::members() const {
  expect(kind == Kind::kObject, "written in braces, as {\"name\": value}");
  return children;
}

const Value* Value::find(std::string_view name) const {
  const std::span<const Value> all = members();
  const auto found = std::ranges::find(all, name, &Value::key);
  return found == all.end() ? nullptr : &*found;
}

void Value::allow_keys(std::initializer_list<std::string_view> keys) const {
  for (const Value& member : members()) {
    if (std::ranges::find(keys, member.key) == keys.end()) {
      member.fail(unknown_name("key", member.key, keys));
    }
  }
}

void Value::fail(std::string_view cause) const {
  throw Error(fmt::format("line {}: {}", line, cause));
}

void Value::expect(bool condition, std::string_view expected) const {
  if (!condition) {
    fail(fmt::format("{} must be {}", key.empty() ? "this" : "'" + key + "'", expected));
  }
}

Value parse(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    throw Error("line 1: it is not text in UTF-8; save it as that");
  }
  std::istringstream input{std::string(text)};
  Builder builder(text, *input.rdbuf());
  nlohmann::json::sax_parse(input, &builder, nlohmann::json::input_format_t::json, /*strict=*/true,
                            /*ignore_comments=*/true);
  return builder.take_root();
}

}  // namespace osteon::authored
