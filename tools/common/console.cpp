#include "common/console.hpp"

#include <cerrno>
#include <cstdio>
#include <mutex>
#include <string>
#include <system_error>

#if __has_include(<unistd.h>)
#include <unistd.h>
#else
#include <io.h>
#endif

#include "common/text.hpp"
#include "osteon/error.hpp"

namespace osteon::cli {
namespace {

std::mutex error_stream_mutex;
std::string progress_bar;

/// Replaces the bar on the screen with `lines` and then `bar`.
void redraw(const std::string& lines, const std::string& bar) {
  const std::string erasure =
      progress_bar.empty() ? "" : '\r' + std::string(progress_bar.size(), ' ') + '\r';
  std::fputs((erasure + lines + bar).c_str(), stderr);
}

void print_line(const std::string& label, std::string_view message) {
  const std::scoped_lock lock(error_stream_mutex);
  redraw(label + printable(message) + '\n', progress_bar);
}

}  // namespace

void print_result(std::string_view text) {
  show_progress(0, 0);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    const std::string cause = std::generic_category().message(errno);
    throw Error("cannot write to standard output: " + cause);
  }
}

void print_warning(std::string_view message) { print_line("osteon: warning: ", message); }

void print_error(std::string_view message) {
  show_progress(0, 0);
  print_line("osteon: error: ", message);
}

void show_progress(std::size_t done, std::size_t total) {
  constexpr std::size_t kWidth = 40;
  std::string bar;
  if (done < total && isatty(fileno(stderr)) != 0) {
    const std::size_t filled = kWidth * done / total;
    bar = '[' + std::string(filled, '#') + std::string(kWidth - filled, '.') + "] " +
          std::to_string(done) + '/' + std::to_string(total);
  }
  const std::scoped_lock lock(error_stream_mutex);
  redraw("", bar);
  progress_bar = std::move(bar);
}

}  // namespace osteon::cli
