// Reads and writes whole files, for tools that bake characters. A write that fails never leaves
// half a file. These functions throw, and belong to osteon::bake, which a game does not ship. A
// game reads a file with `Buffer::load`, or in its own way.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

#include "osteon/error.hpp"
#include "osteon/export.hpp"
#include "osteon/memory.hpp"

namespace osteon {

/// Reads a whole file, aligned for `Asset::open`. Throws an Error that names the file.
OSTEON_API Buffer read_file(const std::filesystem::path& path);

/// Writes to a temporary name beside `path` and renames it, so that `path` holds either its old
/// content or all of `bytes`. It follows a symbolic link. On POSIX systems, the calling thread
/// holds back signals that would end the program until the temporary file is gone. Throws an Error
/// that names the file.
OSTEON_API void write_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

}  // namespace osteon
