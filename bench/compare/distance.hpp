// How far apart the outputs of the two libraries are, in the model's unit.
#pragma once

#include <cstddef>
#include <cstdint>

#include "compare/side.hpp"

namespace osteon::bench {

/// What a job leaves behind to be compared.
enum class Output : std::uint8_t {
  kPose,
  kPalette,
  kVertices,
  kPositions  ///< Vertices whose normals rightly differ.
};

/// The farthest apart that the two sides put a point of the first `characters` characters.
/// Throws an Error if that, or a difference of normals, is more than compression explains.
double checked_distance(const Scene& scene, Output output, std::size_t characters, Side& osteon,
                        Side& ozz);

/// The farthest that a side's clip is from the source, 3 cm from any joint, at 120 Hz.
double clip_error(const Scene& scene, std::size_t clip, Side& side);

}  // namespace osteon::bench
