// What every command that imports a model lets the user set.
#pragma once

#include <filesystem>
#include <vector>

#include "common/command.hpp"
#include "osteon/convert.hpp"

namespace osteon::cli {

/// A recipe without its model.
struct ImportSettings : Recipe {
  /// The settings files that were read.
  std::vector<std::filesystem::path> settings_files;

  /// A command's `own` options, followed by the ones that store into this object.
  std::vector<Option> options_after(std::vector<Option> own);

  /// The same, but a source becomes right-handed, Y up and in metres, whatever an engine's settings
  /// file says.
  [[nodiscard]] ImportSettings in_default_space() const;

  /// Throws a UsageError if the options do not fit together.
  [[nodiscard]] Recipe recipe_for(InputFile file) const;
};

}  // namespace osteon::cli
