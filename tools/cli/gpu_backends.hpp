#pragma once

#include <cstdint>
#include <memory>

#include "headless/backend.hpp"

namespace osteon::cli {

/// What `--backend` names.
enum class BackendChoice : std::uint8_t { kCpu, kScalar, kGl, kGlVertex, kVulkan };

/// Null for the CPU. Throws Error if this build or this machine lacks the back end.
std::unique_ptr<headless::Backend> open_gpu(BackendChoice choice);

}  // namespace osteon::cli
