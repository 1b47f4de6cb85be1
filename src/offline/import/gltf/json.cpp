#include "offline/import/gltf/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "osteon/error.hpp"

namespace osteon::gltf {
namespace {

using Kind = JsonValue::Kind;

// Values do not carry their place, since only an error needs it.
bool find_place(const JsonValue& within, const JsonValue* target, std::string& place) {
  for (std::size_t i = 0; i < within.children.size(); ++i) {
    const JsonValue& child = within.children[i];
    if (&child == target || find_place(child, target, place)) {
      place.insert(
          0, within.kind == Kind::kArray ? fmt::format("[{}]", i) : fmt::format(".{}", child.key));
      return true;
    }
  }
  return false;
}

}  // namespace

Json Json::child(const JsonValue& value) const {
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
  const auto member = std::ranges::lower_bound(value_->children, key, {}, &JsonValue::key);
  const bool found = member != value_->children.end() && member->key == key;
  return found && member->kind != Kind::kNull ? child(*member) : Json();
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
    for (const JsonValue& member : value_->children) {
      keys.push_back(member.key);
    }
  }
  return keys;
}

std::size_t Json::size() const {
  if (value_ && !is_array()) {
    fail("is not a list");
  }
  return value_ ? value_->children.size() : 0;
}

Json Json::at(std::size_t index) const {
  return index < size() ? child(value_->children[index]) : Json();
}

std::vector<Json> Json::elements() const {
  std::vector<Json> elements(size());
  for (std::size_t i = 0; i < elements.size(); ++i) {
    elements[i] = at(i);
  }
  return elements;
}

bool Json::flag() const {
  if (value_ && !is(Kind::kFlag)) {
    fail("is neither true nor false");
  }
  return value_ != nullptr && value_->number != 0;
}

std::string_view Json::text(std::string_view fallback) const {
  if (value_ && !is_text()) {
    fail("is not a string");
  }
  return value_ ? value_->text : fallback;
}

std::uint32_t Json::integer(std::uint32_t fallback) const {
  if (!value_) {
    return fallback;
  }
  const double value = is(Kind::kNumber) ? value_->number : -1;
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
  if (!is(Kind::kNumber) || std::abs(value_->number) > std::numeric_limits<float>::max()) {
    fail("is not a finite number");
  }
  return static_cast<float>(value_->number);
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
