// JSON that a person wrote: it may have comments, keeps its order, and knows its lines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace osteon::authored {

/// Each accessor throws an Error that starts with the line if the value is of another kind.
struct Value {
  enum class Kind : std::uint8_t { kNull, kFlag, kNumber, kText, kArray, kObject };

  Kind kind = Kind::kNull;
  std::size_t line = 0;
  std::string key{};           ///< Its name, or in an array, the array's.
  double number_value = 0;     ///< A number, or a flag as 0 or 1.
  std::string string_value{};  ///< Text, or a number as it was typed.
  std::vector<Value> children{};

  [[nodiscard]] float number() const;
  /// Not empty.
  [[nodiscard]] const std::string& text() const;
  /// The index of this text among `words`.
  [[nodiscard]] std::size_t choice(std::initializer_list<std::string_view> words) const;
  /// An array's elements, or else this value alone.
  [[nodiscard]] std::span<const Value> one_or_many() const;
  [[nodiscard]] std::span<const Value> members() const;
  /// Null if this object has no such member.
  [[nodiscard]] const Value* find(std::string_view name) const;
  void allow_keys(std::initializer_list<std::string_view> keys) const;

  [[noreturn]] void fail(std::string_view cause) const;
  /// Fails with "'key' must be `expected`" unless `condition` holds.
  void expect(bool condition, std::string_view expected) const;
};

/// Throws an Error that starts with the line, also for a key that is repeated.
Value parse(std::string_view text);

}  // namespace osteon::authored
