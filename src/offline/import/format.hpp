#pragma once

#include <string>

#include "offline/import/reader.hpp"

namespace osteon {

/// The file's format as a lower-case extension, such as ".dae"; every kind of glTF is ".gltf".
/// The content decides where it can, and otherwise the name.
/// Throws an Error for an empty file, a Git LFS pointer or an .osteon file.
std::string identify_format(const ModelFile& file);

}  // namespace osteon
