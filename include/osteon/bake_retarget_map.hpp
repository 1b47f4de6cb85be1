#pragma once

#include "osteon/export.hpp"
#include "osteon/memory.hpp"
#include "osteon/raw.hpp"
#include "osteon/rig_map.hpp"

namespace osteon {

/// The bytes for `RetargetMap::open`. They fit the skeletons that `bake` makes of these two
/// characters. Throws an Error if a character is invalid or `map` does not fit them.
OSTEON_API Buffer bake_retarget_map(const RawCharacter& source, const RawCharacter& target,
                                    const RigMap& map);

}  // namespace osteon
