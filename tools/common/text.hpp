// Names come from files and may hold any bytes. These make text of them, and of quantities.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace osteon::cli {

/// `bytes` with U+FFFD in place of each byte that is not part of valid UTF-8.
std::string valid_utf8(std::string_view bytes);

/// Valid UTF-8 on one line: a space stands for each control character.
std::string printable(std::string_view bytes);

/// `printable`, or "(unnamed)".
std::string display_name(std::string_view name);

/// "512 B", "3.4 kB", "1.2 MB".
std::string format_size(std::uintmax_t bytes);

std::string format_millimetres(double metres);

}  // namespace osteon::cli
