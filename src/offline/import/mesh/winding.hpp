#pragma once

#include "osteon/raw.hpp"

namespace osteon {

/// Reverses each triangle whose weight is mostly on bones that mirror at rest, as in a left boot
/// made from the right one, so that it is counter-clockwise once posed.
void reverse_mirrored_triangles(RawCharacter& character);

}  // namespace osteon
