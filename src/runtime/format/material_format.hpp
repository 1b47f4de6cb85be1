// The MATL and IMAG sections.
#pragma once

#include <cstdint>

#include "osteon/material.hpp"
#include "runtime/format/format.hpp"

namespace osteon::format {

/// Surface, with its flags as plain numbers: a damaged `bool` could not even be checked.
struct Material {
  Text name;
  Vec4 base_color;
  Vec3 emissive;
  float metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff;
  Texture textures[5];  ///< In the order of Surface.
  std::uint16_t alpha_mode;
  std::uint16_t double_sided;
};

struct Image {
  Text name;
  Text mime_type;
  Array<std::byte> bytes;
};

Status check(const Material& material, const Bounds& bounds, std::uint32_t image_count) noexcept;
Status check(const Image& image, const Bounds& bounds) noexcept;

}  // namespace osteon::format
