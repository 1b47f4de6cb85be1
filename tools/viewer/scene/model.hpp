// The character on show, from any file that the command reads.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "common/settings.hpp"
#include "osteon/asset.hpp"

namespace osteon::viewer {

struct ModelSource {
  std::filesystem::path file;  ///< Empty for the sample character.
  cli::ImportSettings settings;

  /// FILE, a command's `own` options, and the import options. They store into this object.
  std::vector<cli::Option> options_around(std::vector<cli::Option> own);
};

struct Model {
  std::string name;  ///< For titles and messages.
  Buffer bytes;
  Asset asset;
  std::vector<std::filesystem::path> files;  ///< All that it was read from.
};

/// Runs on any thread, and prints warnings to standard error. Throws an Error that names the file.
std::shared_ptr<const Model> load_model(const ModelSource& source);

}  // namespace osteon::viewer
