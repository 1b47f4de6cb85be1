#include "common/command.hpp"

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>

namespace osteon::cli {
namespace {

bool is_whole(const auto& result, const std::string& text) {
  return result.ec == std::errc() && result.ptr == text.data() + text.size();
}

}  // namespace

double parse_number(const std::string& text) {
  double value = 0;
  if (!is_whole(fast_float::from_chars(text.data(), text.data() + text.size(), value), text) ||
      !std::isfinite(static_cast<float>(value))) {
    throw UsageError("expected a number");
  }
  return value;
}

double parse_positive_number(const std::string& text) {
  const double value = parse_number(text);
  if (static_cast<float>(value) <= 0) {
    throw UsageError("expected a number above 0");
  }
  return value;
}

std::uint32_t parse_whole_number(const std::string& text) {
  std::uint32_t value = 0;
  if (!is_whole(std::from_chars(text.data(), text.data() + text.size(), value), text)) {
    throw UsageError("expected a whole number");
  }
  return value;
}

std::filesystem::path parse_path(const std::string& text) {
  if (text.empty()) {
    throw UsageError("expected a path");
  }
  return text;
}

}  // namespace osteon::cli
