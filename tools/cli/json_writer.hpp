#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "osteon/math.hpp"

namespace osteon::cli {

/// Writes JSON straight to text: a tree of a large mesh's numbers would cost far more.
class JsonWriter {
 public:
  /// `write_contents` adds the members or the elements.
  void object(const std::invocable auto& write_contents) { nest('{', write_contents, '}'); }
  void array(const std::invocable auto& write_contents) { nest('[', write_contents, ']'); }

  /// An array of `count` objects. `write_members` is given each one's index.
  void objects(std::uint32_t count, const std::invocable<std::uint32_t> auto& write_members) {
    array([&] {
      for (std::uint32_t index = 0; index < count; ++index) {
        object([&] { write_members(index); });
      }
    });
  }

  /// Names the next value of an object.
  JsonWriter& key(std::string_view name);

  void value(std::string_view text);
  /// The shortest digits that read back as `number`, or null if it is not finite.
  void value(float number);
  void value(std::integral auto number) { next() += std::to_string(number); }
  void boolean(bool truth) { next() += truth ? "true" : "false"; }
  void value(const Vec3& vector);
  void value(std::span<const Vec3> vectors);

  /// The document, ending in a newline.
  std::string finish() &&;

 private:
  /// The text, after the comma that the next item may need.
  std::string& next();

  void nest(char open, const auto& write_contents, char close) {
    next() += open;
    needs_comma_ = false;
    write_contents();
    text_ += close;
    needs_comma_ = true;
  }

  std::string text_;
  bool needs_comma_ = false;
};

}  // namespace osteon::cli
