// Bakes all of a character's clips, and shares the threads among them.
#pragma once

#include <vector>

#include "offline/bake/clip/clip_baker.hpp"
#include "osteon/bake.hpp"

namespace osteon {

/// In the order of the character's clips. The bound and the unit replace those of `options`.
/// Calls its handlers on this thread, between batches of clips.
std::vector<BakedClip> bake_clips(const Rig& rig, double max_error, double units_per_metre,
                                  const BakeOptions& options);

}  // namespace osteon
