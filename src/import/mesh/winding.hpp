#pragma once

#include "osteon/raw.hpp"

namespace osteon {

/// Reverses the triangles of each mesh that all its bones mirror at rest, such as a left boot made
/// from the right one, so that they are counter-clockwise once posed.
void reverse_mirrored_meshes(RawCharacter& character);

}  // namespace osteon
