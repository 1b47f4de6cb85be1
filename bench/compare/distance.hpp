// How far apart the outputs of the two libraries are, in the model's unit.
#pragma once

#include <cstddef>

#include "compare/side.hpp"

namespace osteon::bench {

/// The farthest apart that the two sides put a point of a task's characters. Throws an Error if
/// that, or any other difference of their outputs, is more than compression explains.
double checked_distance(const Scene& scene, const Task& task, Work& osteon, Work& ozz);

/// The farthest that a side's clip is from the source, 3 cm from any joint, at 120 Hz.
double clip_error(const Scene& scene, std::size_t clip, const Side& side);

}  // namespace osteon::bench
