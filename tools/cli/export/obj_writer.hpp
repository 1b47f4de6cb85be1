#pragma once

#include <filesystem>

#include "cli/posed_model.hpp"

namespace osteon::cli {

/// Writes a Wavefront OBJ file with an object for each mesh, or the bones as lines if there is
/// none.
void write_obj(const std::filesystem::path& path, const PosedModel& posed);

}  // namespace osteon::cli
