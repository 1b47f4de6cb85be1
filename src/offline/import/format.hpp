#pragma once

#include <string>

#include "offline/import/reader.hpp"

namespace osteon {

/// The file's format as a lower-case extension, such as ".dae"; every kind of glTF is ".gltf".
/// The content decides where it can, and otherwise the name.
/// Throws an Error for an empty file, a Git LFS pointer or an .osteon file.
std::string identify_format(const ModelFile& file);

/// The text as UTF-8 if it starts with UTF-16's byte-order mark, as Windows tools write; else "".
std::string utf16_to_utf8(std::string_view bytes);

}  // namespace osteon
