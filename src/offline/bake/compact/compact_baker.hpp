// Bakes a clip in the compact encoding. docs/internals/compact-clips.md gives the method.
#pragma once

#include <optional>

#include "offline/bake/clip/clip_baker.hpp"

namespace osteon::compact {

/// Gives nothing for a clip that the encoding cannot hold within the bound.
std::optional<BakedClip> bake_clip(const Rig& rig, const RawClip& clip, const ClipOptions& options);

}  // namespace osteon::compact
