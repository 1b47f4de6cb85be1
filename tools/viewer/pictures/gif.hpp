#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "viewer/render/picture.hpp"

namespace osteon::viewer {

/// A GIF that loops for ever. The frames have one size, and each shows for its entry of `seconds`.
std::vector<std::byte> encode_gif(std::span<const Picture> frames, std::span<const double> seconds);

}  // namespace osteon::viewer
