#include "common/command.hpp"

#include <charconv>
#include <cmath>

namespace osteon::cli {
namespace {

template <class T>
bool parse_all(const std::string& text, T& value) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc() && stop == end;
}

}  // namespace

double parse_number(const std::string& text) {
  double value = 0;
  if (!parse_all(text, value) || !std::isfinite(static_cast<float>(value))) {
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
  if (!parse_all(text, value)) {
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

void refuse_to_overwrite(const std::filesystem::path& input, const std::filesystem::path& output) {
  std::error_code either_is_missing;
  if (std::filesystem::equivalent(input, output, either_is_missing)) {
    throw UsageError("the output would replace the input " + input.string());
  }
}

}  // namespace osteon::cli
