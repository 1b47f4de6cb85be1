// What every format's reader is given. A reader returns a RawCharacter in osteon's axes and unit,
// or throws an Error that gives the cause; `import_model` adds the file's name and finishes the
// meshes.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

#include "osteon/error.hpp"
#include "osteon/raw.hpp"

namespace osteon {

struct ModelFile {
  std::filesystem::path path;
  std::span<const std::byte> bytes;  ///< Never empty.
  WarningHandler warn;               ///< Never empty.
};

RawCharacter read_gltf(const ModelFile& file);
RawCharacter read_with_assimp(const ModelFile& file);

}  // namespace osteon
