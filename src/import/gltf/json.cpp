#include "import/gltf/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "osteon/error.hpp"

namespace osteon::gltf {
namespace {

constexpr int kMaxNesting = 256;

/// The position of the quote that closes the string opened at `open`, or else the text's size.
std::size_t closing_quote(std::string_view text, std::size_t open) {
  std::size_t quote = text.find('"', open + 1);
  while (quote != std::string_view::npos) {
    const std::size_t backslashes = quote - 1 - text.find_last_not_of('\\', quote - 1);
    if (backslashes % 2 == 0) {
      return quote;
    }
    quote = text.find('"', quote + 1);
  }
  return text.size();
}

void check_nesting(std::string_view text) {
  std::ptrdiff_t depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      i = closing_quote(text, i);
    } else if (c == ']' || c == '}') {
      --depth;
    } else if (c == '[' || c == '{') {
      if (++depth > kMaxNesting) {
        throw Error(fmt::format("its JSON is nested more than {} levels deep", kMaxNesting));
      }
    }
  }
}

// Values do not carry their place, since only an error needs it.
bool find_place(const nlohmann::json& within, const nlohmann::json* target, std::string& place) {
  if (&within == target || !within.is_structured()) {
    return &within == target;
  }
  for (const auto& item : within.items()) {
    if (find_place(item.value(), target, place)) {
      place.insert(0, within.is_array() ? "[" + item.key() + "]" : "." + item.key());
      return true;
    }
  }
  return false;
}

}  // namespace

std::shared_ptr<const nlohmann::json> parse_json(std::string_view text) {
  check_nesting(text);
  try {
    return std::make_shared<const nlohmann::json>(nlohmann::json::parse(text));
  } catch (const nlohmann::json::parse_error& error) {
    if (error.byte > text.size()) {
      throw Error("its JSON is cut short");
    }
    const auto line = std::ranges::count(text.substr(0, error.byte), '\n') + 1;
    throw Error(fmt::format("its JSON is malformed at byte {} (line {})", error.byte, line));
  } catch (const nlohmann::json::out_of_range&) {
    throw Error("its JSON holds a number that is too large");
  }
}

Json Json::child(const nlohmann::json& value) const {
  Json result = *this;
  result.value_ = &value;
  return result;
}

Json Json::operator[](std::string_view key) const {
  if (!value_) {
    return {};
  }
  if (!is_object()) {
    fail("is not a JSON object");
  }
  const auto member = value_->find(key);
  return member == value_->end() || member->is_null() ? Json() : child(*member);
}

Json Json::required(std::string_view key) const {
  const Json member = (*this)[key];
  if (!member) {
    fail(fmt::format("has no '{}'", key));
  }
  return member;
}

std::vector<std::string_view> Json::keys() const {
  std::vector<std::string_view> keys;
  if (is_object()) {
    for (const auto& [key, member] : value_->get_ref<const nlohmann::json::object_t&>()) {
      keys.emplace_back(key);
    }
  }
  return keys;
}

std::size_t Json::size() const {
  if (value_ && !is_array()) {
    fail("is not a list");
  }
  return value_ ? value_->size() : 0;
}

Json Json::at(std::size_t index) const { return index < size() ? child((*value_)[index]) : Json(); }

std::vector<Json> Json::elements() const {
  std::vector<Json> elements(size());
  for (std::size_t i = 0; i < elements.size(); ++i) {
    elements[i] = at(i);
  }
  return elements;
}

bool Json::is_object() const { return value_ != nullptr && value_->is_object(); }
bool Json::is_array() const { return value_ != nullptr && value_->is_array(); }
bool Json::is_text() const { return value_ != nullptr && value_->is_string(); }

bool Json::flag() const {
  if (value_ && !value_->is_boolean()) {
    fail("is neither true nor false");
  }
  return value_ != nullptr && value_->get<bool>();
}

std::string_view Json::text(std::string_view fallback) const {
  if (value_ && !is_text()) {
    fail("is not a string");
  }
  return value_ ? std::string_view(value_->get_ref<const std::string&>()) : fallback;
}

std::uint32_t Json::integer(std::uint32_t fallback) const {
  if (!value_) {
    return fallback;
  }
  const double value = value_->is_number() ? value_->get<double>() : -1;
  if (value < 0 || value > std::numeric_limits<std::uint32_t>::max() ||
      value != std::floor(value)) {
    fail("is not a whole number from 0 to 4294967295");
  }
  return static_cast<std::uint32_t>(value);
}

std::uint32_t Json::index(std::size_t count) const {
  const std::uint32_t value = integer();
  if (value >= count) {
    fail(fmt::format("refers to number {}, which does not exist (there are {})", value, count));
  }
  return value;
}

float Json::number(float fallback) const {
  if (!value_) {
    return fallback;
  }
  if (!value_->is_number() || std::abs(value_->get<double>()) > std::numeric_limits<float>::max()) {
    fail("is not a finite number");
  }
  return value_->get<float>();
}

bool Json::read_numbers(std::span<float> values) const {
  if (!value_) {
    return false;
  }
  if (size() != values.size()) {
    fail(fmt::format("has {} numbers where {} are needed", size(), values.size()));
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = at(i).number();
  }
  return true;
}

void Json::fail(std::string_view predicate) const {
  std::string place;
  if (root_) {
    find_place(*root_, value_, place);
  }
  throw Error(fmt::format("{} {}", place.empty() ? "the glTF file" : place.substr(1), predicate));
}

}  // namespace osteon::gltf
