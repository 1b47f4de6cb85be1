#pragma once

#include <span>

#include "osteon/export.hpp"
#include "osteon/raw.hpp"

namespace osteon {

/// Gives `Inherit::kNormal`, which plays faster, to each joint that moves the same with it at rest
/// and in every clip. Exported for the import library.
OSTEON_API void simplify_inheritance(std::span<const RawClip> clips, std::span<RawJoint> joints);

}  // namespace osteon
