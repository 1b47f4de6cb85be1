#pragma once

#include <filesystem>

namespace osteon::bench {

/// Times carrying the longest clip of `source` to the rig of `model`, beside sampling that clip's
/// offline conversion and computing model matrices, and says how far apart the two results are.
void print_retargeting(const std::filesystem::path& model, const std::filesystem::path& source);

}  // namespace osteon::bench
