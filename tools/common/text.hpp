// Names come from files and may hold any bytes. These make text of them, and of quantities.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace osteon::cli {

/// Valid UTF-8 on one line: U+FFFD stands for invalid bytes, and a space for a control character.
std::string printable(std::string_view bytes);

/// `printable`, or "(unnamed)".
std::string display_name(std::string_view name);

/// For comparing paths and extensions as a file system that ignores case would.
std::string lower_case(const std::filesystem::path& path);

/// "512 B", "3.4 kB", "1.2 MB".
std::string format_size(std::uintmax_t bytes);

std::string format_millimetres(double metres);

}  // namespace osteon::cli
