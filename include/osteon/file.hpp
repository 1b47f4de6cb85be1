// Files, for tools. A game, which does not link osteon::bake, has `Buffer::load`.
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
/// content or all of `bytes`. Throws an Error that names the file.
OSTEON_API void write_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

}  // namespace osteon
