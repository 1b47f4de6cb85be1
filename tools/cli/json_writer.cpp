#include "cli/json_writer.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <utility>

#include "common/text.hpp"

namespace osteon::cli {

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ':';
  needs_comma_ = false;
  return *this;
}

void JsonWriter::value(std::string_view text) {
  next() += '"';
  for (const char byte : valid_utf8(text)) {
    if (byte == '"' || byte == '\\') {
      text_ += {'\\', byte};
    } else if (static_cast<unsigned char>(byte) < 0x20) {
      text_ += fmt::format("\\u{:04x}", static_cast<int>(byte));
    } else {
      text_ += byte;
    }
  }
  text_ += '"';
}

void JsonWriter::value(float number) {
  if (!std::isfinite(number)) {
    next() += "null";
    return;
  }
  char digits[32];
  next().append(digits, std::to_chars(digits, std::end(digits), number).ptr);
}

void JsonWriter::value(const Vec3& vector) {
  array([&] {
    value(vector.x);
    value(vector.y);
    value(vector.z);
  });
}

void JsonWriter::value(std::span<const Vec3> vectors) {
  array([&] {
    for (const Vec3& vector : vectors) {
      value(vector);
    }
  });
}

std::string JsonWriter::finish() && { return std::move(text_) + '\n'; }

std::string& JsonWriter::next() {
  if (std::exchange(needs_comma_, true)) {
    text_ += ',';
  }
  return text_;
}

}  // namespace osteon::cli
