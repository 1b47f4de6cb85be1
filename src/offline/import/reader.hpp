// What every format's reader is given. A reader returns a RawCharacter in osteon's axes and unit,
// or throws an Error that gives the cause; `import_model` adds the file's name and finishes the
// meshes.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "osteon/import.hpp"

namespace osteon {

struct ModelFile {
  std::filesystem::path path;
  std::span<const std::byte> bytes;  ///< Never empty.
  WarningHandler warn;               ///< Never empty.
  /// Lets the model refer to files that are not in its folder or below it.
  bool allow_outside_files = false;
  /// Told of each further file that is read. May be empty.
  std::function<void(const std::filesystem::path&)> on_file_read{};
  /// For a model in memory, the only files that it can refer to.
  const std::vector<InputFile>* companions = nullptr;
  bool exact_curves = false;  ///< See ImportOptions.
};

RawCharacter read_bvh(const ModelFile& file);
RawCharacter read_fbx(const ModelFile& file);
RawCharacter read_gltf(const ModelFile& file);
RawCharacter read_iqm(const ModelFile& file);
/// `format` is what `identify_format` gave.
RawCharacter read_with_assimp(const ModelFile& file, std::string_view format);

}  // namespace osteon
