// Pictures with labels, side by side, and as PNG files.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "viewer/render/picture.hpp"

namespace osteon::viewer {

/// Writes a title at the top and a note at the bottom. A question mark stands for each character
/// that is not ASCII.
void label(Picture& picture, std::string_view title, std::string_view note);

/// Lays pictures of one size out in rows.
Picture tile(std::span<const Picture> cells, std::size_t columns);

std::vector<std::byte> encode_png(const Picture& picture);

}  // namespace osteon::viewer
