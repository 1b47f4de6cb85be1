#include "console.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "osteon/error.hpp"
#include "text.hpp"

namespace osteon::cli {

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    const std::string cause = std::generic_category().message(errno);
    throw Error("cannot write to standard output: " + cause);
  }
}

void print_warning(std::string_view message) {
  std::fprintf(stderr, "osteon: warning: %s\n", printable(message).c_str());
}

void print_error(std::string_view message) {
  std::fprintf(stderr, "osteon: error: %s\n", printable(message).c_str());
}

}  // namespace osteon::cli
