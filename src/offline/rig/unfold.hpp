#pragma once

#include <optional>

#include "osteon/raw.hpp"

namespace osteon {

/// In much motion capture each joint's x axis runs down its bone, so that zero rotations fold the
/// body into a line. For such a rig, gives a copy that rests in its first frame.
std::optional<RawCharacter> unfolded(const RawCharacter& rig);

}  // namespace osteon
