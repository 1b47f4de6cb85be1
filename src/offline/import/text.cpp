#include "offline/import/text.hpp"

#include <fast_float/fast_float.h>

namespace osteon {

std::optional<double> parse_number(std::string_view word) {
  word.remove_prefix(word.starts_with('+') ? 1 : 0);
  double value = 0;
  const char* const first = word.data();
  const char* const end = first + word.size();
  const auto read = [&](char point) {
    return fast_float::from_chars_advanced(
        first, end, value, fast_float::parse_options(fast_float::chars_format::general, point));
  };
  auto result = read('.');
  if (result.ptr != end) {
    result = read(',');
  }
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

}  // namespace osteon
