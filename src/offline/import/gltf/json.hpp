// Checked access to parsed JSON. Every error gives the place, such as "nodes[3].mesh".
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "offline/import/gltf/json_tree.hpp"

namespace osteon::gltf {

/// A view of one value, which may be absent. An absent value has no members and no elements, and
/// gives the fallback. A value of the wrong type is an Error.
class Json {
 public:
  Json() = default;
  explicit Json(const JsonValue& root) : value_(&root), root_(&root) {}

  explicit operator bool() const { return value_ != nullptr; }
  Json operator[](std::string_view key) const;
  Json required(std::string_view key) const;
  Json extension(std::string_view name) const { return (*this)["extensions"][name]; }
  std::vector<std::string_view> keys() const;

  std::size_t size() const;
  /// Absent past the end.
  Json at(std::size_t index) const;
  std::vector<Json> elements() const;

  bool is_object() const { return is(JsonValue::Kind::kObject); }
  bool is_array() const { return is(JsonValue::Kind::kArray); }
  bool is_text() const { return is(JsonValue::Kind::kText); }
  bool flag() const;
  std::string_view text(std::string_view fallback = {}) const;
  std::uint32_t integer(std::uint32_t fallback = 0) const;
  /// An integer below `count`.
  std::uint32_t index(std::size_t count) const;
  float number(float fallback = 0) const;

  /// An array of numbers as a struct of as many floats.
  template <class T>
  T numbers(const T& fallback) const {
    std::array<float, sizeof(T) / sizeof(float)> values{};
    return read_numbers(values) ? std::bit_cast<T>(values) : fallback;
  }

  /// Throws an Error: this value's place, then `predicate`.
  [[noreturn]] void fail(std::string_view predicate) const;

 private:
  bool is(JsonValue::Kind kind) const { return value_ != nullptr && value_->kind == kind; }
  Json child(const JsonValue& value) const;
  bool read_numbers(std::span<float> values) const;

  const JsonValue* value_ = nullptr;
  const JsonValue* root_ = nullptr;
};

}  // namespace osteon::gltf
