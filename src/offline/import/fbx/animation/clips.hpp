#pragma once

#include "offline/import/fbx/animation/takes.hpp"
#include "offline/import/fbx/parts.hpp"

namespace osteon::fbx {

/// Flattens a take's layers into tracks that start at 0.
RawClip make_clip(const Take& take, const Hierarchy& hierarchy,
                  std::span<const ChannelDriver> drivers, KeyBudget& budget);

}  // namespace osteon::fbx
