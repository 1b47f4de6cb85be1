#include "common/text.hpp"

#include <fmt/format.h>

#include <bit>

namespace osteon::cli {
namespace {

struct CodePoint {
  char32_t value;
  std::string_view utf8;
};

/// Removes the first character from `bytes`, which must not be empty.
CodePoint take_code_point(std::string_view& bytes) {
  constexpr CodePoint kReplacement{0xfffd, "\xef\xbf\xbd"};
  constexpr char32_t kSmallestOfLength[] = {0, 0, 0x80, 0x800, 0x10000};

  const std::string_view start = bytes;
  bytes.remove_prefix(1);
  const auto lead = static_cast<unsigned char>(start[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) {
    return {lead, start.substr(0, 1)};
  }
  if (length == 1 || length > 4 || length > start.size()) {
    return kReplacement;
  }
  char32_t value = lead & (0x7fU >> length);
  for (const unsigned char next : start.substr(1, length - 1)) {
    if (std::countl_one(next) != 1) {
      return kReplacement;
    }
    value = value << 6 | (next & 0x3fU);
  }
  const bool is_surrogate = value >= 0xd800 && value <= 0xdfff;
  if (value < kSmallestOfLength[length] || value > 0x10ffff || is_surrogate) {
    return kReplacement;
  }
  bytes = start.substr(length);
  return {value, start.substr(0, length)};
}

}  // namespace

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    text += take_code_point(bytes).utf8;
  }
  return text;
}

std::string printable(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const auto [value, utf8] = take_code_point(bytes);
    const bool is_control = value < 0x20 || (value >= 0x7f && value < 0xa0);
    text += is_control ? " " : utf8;
  }
  return text;
}

std::string display_name(std::string_view name) {
  return name.empty() ? "(unnamed)" : printable(name);
}

std::string format_size(std::uintmax_t bytes) {
  if (bytes < 1000) {
    return fmt::format("{} B", bytes);
  }
  const auto size = static_cast<double>(bytes);
  return size < 1e6 ? fmt::format("{:.1f} kB", size / 1e3) : fmt::format("{:.1f} MB", size / 1e6);
}

std::string format_millimetres(double metres) {
  const double millimetres = metres * 1000;
  const bool rounds_to_zero = millimetres > 0 && millimetres < 1e-4;
  return fmt::format(fmt::runtime(rounds_to_zero ? "{:.1e} mm" : "{:.4f} mm"), millimetres);
}

}  // namespace osteon::cli
