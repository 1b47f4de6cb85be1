#pragma once

#include <string_view>

namespace osteon::cli {

/// Writes to standard output. Throws an Error if that fails, as on a full disk.
void print_result(std::string_view text);

/// These write one line to standard error.
void print_warning(std::string_view message);
void print_error(std::string_view message);

/// Draws a bar on standard error if that is a terminal, below any messages, and removes it once
/// `done` reaches `total`. Threads may share it and the two above.
void show_progress(std::size_t done, std::size_t total);

}  // namespace osteon::cli
