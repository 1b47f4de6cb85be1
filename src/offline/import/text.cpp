#include "offline/import/text.hpp"

#include <fast_float/fast_float.h>

namespace osteon {

std::optional<double> parse_number(std::string_view word) {
  std::string plain(word.substr(word.starts_with('+') ? 1 : 0));
  std::ranges::replace(plain, ',', '.');
  double value = 0;
  const char* const end = plain.data() + plain.size();
  const auto [stop, error] = fast_float::from_chars(plain.data(), end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

}  // namespace osteon
