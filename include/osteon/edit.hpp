// Changes to a whole RawCharacter. Each takes one that passes `validate`, and leaves it so.
#pragma once

#include <cstdint>

#include "osteon/export.hpp"
#include "osteon/raw.hpp"

namespace osteon {

enum class Axis : std::uint8_t { kX, kY, kZ, kNegativeX, kNegativeY, kNegativeZ };

/// A change of axes and unit. The new x is the old coordinate along `x`, times `scale`, and so on.
/// From Z-up centimetres to Y-up metres is {kX, kZ, kNegativeY, 0.01}.
struct Basis {
  Axis x = Axis::kX;
  Axis y = Axis::kY;
  Axis z = Axis::kZ;
  double scale = 1;
};

/// Converts vertices, morph deltas, the rest pose, offset matrices and keys together. A change of
/// handedness also reverses each triangle. Throws unless the axes differ and the scale is positive.
OSTEON_API void change_basis(const Basis& basis, RawCharacter& character);

/// Keeps each vertex's `max_influences` heaviest bones and normalises their weights.
/// Returns the farthest that this moves a vertex, at rest and at times spread over the clips.
OSTEON_API double limit_influences(std::uint32_t max_influences, RawCharacter& character);

}  // namespace osteon
