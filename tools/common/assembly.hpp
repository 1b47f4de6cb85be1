// Makes one character of a model and the other files that the settings name.
#pragma once

#include <filesystem>
#include <functional>

#include "common/model.hpp"
#include "osteon/rig_map.hpp"

namespace osteon::cli {

using ReadModel = std::function<RawCharacter(const std::filesystem::path&)>;

/// Reads the text form of a map. Every Error names the file.
RigMap read_map(const std::filesystem::path& path, const RawCharacter& source,
                const RawCharacter& target);

/// Adds outfits and clips to the model at `path`, applies the edits, and converts to the target's
/// axes and unit. Lists what it retargets in `retargeted`, if given. Every Error names a file.
RawCharacter assemble(const std::filesystem::path& path, const ImportSettings& settings,
                      const ReadModel& read, std::vector<Retargeted>* retargeted);

}  // namespace osteon::cli
