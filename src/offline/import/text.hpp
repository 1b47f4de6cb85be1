// Looks at a file's bytes as text, whatever the locale.
#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace osteon {

inline constexpr std::string_view kWhitespace = " \t\r\n";

inline std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return lower;
}

inline std::string to_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

/// Removes the next run of non-whitespace from `text` and returns it, or "" at the end.
inline std::string_view take_word(std::string_view& text) {
  const auto is_space = [](char c) { return std::ranges::count(kWhitespace, c) != 0; };
  const auto first = std::ranges::find_if_not(text, is_space);
  const auto end = std::find_if(first, text.end(), is_space);
  const std::string_view word = text.substr(static_cast<std::size_t>(first - text.begin()),
                                            static_cast<std::size_t>(end - first));
  text.remove_prefix(static_cast<std::size_t>(end - text.begin()));
  return word;
}

/// The number that `word` spells, with a decimal point or comma.
std::optional<double> parse_number(std::string_view word);

}  // namespace osteon
