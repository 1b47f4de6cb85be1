#include "common/text.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <cctype>

namespace osteon::cli {

std::string printable(std::string_view bytes) {
  std::u32string text = utf8::utf8to32(utf8::replace_invalid(bytes));
  std::ranges::replace_if(text, [](char32_t c) { return c < ' ' || (c >= 0x7f && c < 0xa0); }, ' ');
  return utf8::utf32to8(text);
}

std::string display_name(std::string_view name) {
  return name.empty() ? "(unnamed)" : printable(name);
}

std::string lower_case(const std::filesystem::path& path) {
  std::string text = path.string();
  std::ranges::transform(text, text.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return text;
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
