#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "viewer/render/picture.hpp"

namespace osteon::viewer {

/// A few colours that stand for all those of some pictures. It does not dither: noise that changes
/// from frame to frame would shimmer, and would not compress.
class Palette {
 public:
  using Color = std::array<std::uint8_t, 3>;

  /// `most_colors` is at most 256.
  Palette(std::span<const Picture> pictures, std::size_t most_colors);

  [[nodiscard]] std::span<const Color> colors() const { return colors_; }
  /// For each pixel of one of those pictures, the index of the nearest colour.
  [[nodiscard]] std::vector<std::uint8_t> indices_of(const Picture& picture) const;

 private:
  std::vector<Color> colors_;
  std::vector<std::uint8_t> nearest_;  ///< By a colour's 24 bits.
};

}  // namespace osteon::viewer
