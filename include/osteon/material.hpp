// Materials and images are what a renderer needs to shade a mesh, in the terms of glTF's
// metallic-roughness model. osteon carries them from the source file to the game and never uses
// them itself. An image stays the file that it was, such as a PNG, so the game decodes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "osteon/math.hpp"

namespace osteon {

inline constexpr std::uint32_t kNoImage = 0xffffffff;
inline constexpr std::uint32_t kNoMaterial = 0xffffffff;

enum class Wrap : std::uint8_t { kRepeat, kClamp, kMirror };
enum class Filter : std::uint8_t { kLinear, kNearest };
enum class AlphaMode : std::uint8_t { kOpaque, kMask, kBlend };

/// An image and how to look it up. Texture coordinates start at the image's top left corner, and
/// are scaled, rotated and offset in that order, as in glTF's KHR_texture_transform.
struct Texture {
  std::uint32_t image = kNoImage;
  std::uint8_t uv_set = 0;
  Wrap wrap_u = Wrap::kRepeat;
  Wrap wrap_v = Wrap::kRepeat;
  Filter filter = Filter::kLinear;
  Vec2 offset{};
  Vec2 scale{1, 1};
  float rotation_radians = 0;
};

/// glTF's metallic-roughness model. Colours are linear, and factors multiply their textures.
struct Surface {
  Vec4 base_color{1, 1, 1, 1};
  Vec3 emissive{};
  float metallic = 0;
  float roughness = 1;
  float normal_scale = 1;
  float occlusion_strength = 1;
  float alpha_cutoff = 0.5F;
  Texture base_color_texture{};
  Texture metallic_roughness_texture{};  ///< Roughness in green, metalness in blue.
  Texture normal_texture{};
  Texture occlusion_texture{};
  Texture emissive_texture{};
  AlphaMode alpha_mode = AlphaMode::kOpaque;
  bool double_sided = false;
};

struct Material {
  std::string_view name;
  Surface surface;
};

/// An image file as the model held it, not decoded.
struct Image {
  std::string_view name;
  std::string_view mime_type;
  std::span<const std::byte> bytes;  ///< Empty if the file was missing at import.
};

}  // namespace osteon
