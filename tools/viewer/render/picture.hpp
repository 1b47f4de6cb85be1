#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "osteon/asset.hpp"

namespace osteon::viewer {

/// Four bytes a pixel (RGBA), from the top row down.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgba;
};

/// A material's textures, in the order of shaders/mesh.glsl.
enum Map : std::uint8_t { kBaseColorMap, kMetalMap, kNormalMap, kOcclusionMap, kEmissiveMap };
inline constexpr std::uint32_t kMapCount = 5;

inline std::array<Texture, kMapCount> maps_of(const Surface& surface) {
  return {surface.base_color_texture, surface.metallic_roughness_texture, surface.normal_texture,
          surface.occlusion_texture, surface.emissive_texture};
}

struct DecodedImages {
  std::vector<Picture> pictures;  ///< One for each image. Empty if it is unused or unreadable.
  std::vector<std::string> warnings;
};

/// Decodes the images that the asset's materials use. Needs no context, so any thread may call it.
DecodedImages decode_images(const Asset& asset);

}  // namespace osteon::viewer
