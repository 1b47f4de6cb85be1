// How large a character is at rest, in its own unit.
#pragma once

#include "osteon/raw.hpp"

namespace osteon {

/// The longest side of the box around the meshes, or without them around the joints.
double rest_size(const RawCharacter& character);

/// The length of the longest chain of bones, or 1 if it has none. Meshes play no part.
double skeleton_size(const RawCharacter& character);

/// The two bones above an ankle; or, for a foot that hangs from the root, half the joints' height.
double leg_length(const RawCharacter& character, JointIndex ankle);

}  // namespace osteon
