#include "runtime/format/material_format.hpp"

namespace osteon::format {

Status check(const Material& material, const Bounds& bounds, std::uint32_t image_count) noexcept {
  if (!bounds.holds(material.name) ||
      material.alpha_mode > static_cast<std::uint16_t>(AlphaMode::kBlend)) {
    return corrupt("a material is damaged");
  }
  for (const Texture& texture : material.textures) {
    if ((texture.image != kNoImage && texture.image >= image_count) ||
        texture.wrap_u > Wrap::kMirror || texture.wrap_v > Wrap::kMirror ||
        texture.filter > Filter::kNearest) {
      return corrupt("a material's texture is damaged");
    }
  }
  return {};
}

Status check(const Image& image, const Bounds& bounds) noexcept {
  if (!bounds.holds_all(image.name, image.mime_type, image.bytes)) {
    return corrupt("an image lies outside its section");
  }
  return {};
}

}  // namespace osteon::format
