#include <algorithm>
#include <map>

#include "offline/export/glb_writer.hpp"

namespace osteon::glb {
namespace {

struct ImageFormat {
  std::string_view mime_type;
  std::size_t magic_offset;
  std::string_view magic;
  std::string_view extension;  ///< Empty if every reader knows the format.
};

constexpr ImageFormat kImageFormats[] = {
    {"image/png", 0, "\x89PNG", ""},
    {"image/jpeg", 0, "\xff\xd8\xff", ""},
    {"image/webp", 8, "WEBP", "EXT_texture_webp"},
    {"image/ktx2", 0, "\xabKTX 20", "KHR_texture_basisu"},
};

const ImageFormat* find_format(const Image& image) {
  const std::string_view bytes(reinterpret_cast<const char*>(image.bytes.data()),
                               image.bytes.size());
  for (const ImageFormat& format : kImageFormats) {
    if (bytes.substr(std::min(format.magic_offset, bytes.size())).starts_with(format.magic)) {
      return &format;
    }
  }
  return nullptr;
}

float fraction(float number) { return std::clamp(number, 0.0F, 1.0F); }

int wrap_code(Wrap wrap) {
  constexpr int kRepeatClampMirror[] = {10497, 33071, 33648};
  return kRepeatClampMirror[static_cast<std::size_t>(wrap)];
}

Json describe_sampler(const Texture& texture) {
  constexpr int kNearest = 9728;
  Json json = {{"wrapS", wrap_code(texture.wrap_u)}, {"wrapT", wrap_code(texture.wrap_v)}};
  if (texture.filter == Filter::kNearest) {
    json["magFilter"] = json["minFilter"] = kNearest;
  }
  return json;
}

class MaterialWriter {
 public:
  explicit MaterialWriter(Export& glb) : glb_(glb) {}

  void write() && {
    for (std::uint32_t index = 0; index < glb_.asset.image_count(); ++index) {
      write_image(index);
    }
    for (std::uint32_t index = 0; index < glb_.asset.material_count(); ++index) {
      glb_.file.add("materials", describe(glb_.asset.material(index)));
    }
  }

 private:
  struct WrittenImage {
    std::uint32_t index;
    std::string extension;
  };

  void write_image(std::uint32_t index) {
    const Image image = glb_.asset.image(index);
    const ImageFormat* format = find_format(image);
    if (format == nullptr) {
      glb_.warn("image '" + std::string(image.name) + "' is left out: " +
                (image.bytes.empty() ? "it was missing" : "glTF cannot hold its format"));
      return;
    }
    const Json json = {{"name", image.name},
                       {"mimeType", format->mime_type},
                       {"bufferView", glb_.file.add_view(image.bytes)}};
    images_[index] = {glb_.file.add("images", json), std::string(format->extension)};
  }

  Json describe(const Material& material) {
    const Surface& surface = material.surface;
    const auto [r, g, b, a] = surface.base_color;
    Json json = {{"name", material.name}, {"doubleSided", surface.double_sided}};
    Json& metal = json["pbrMetallicRoughness"];
    metal["baseColorFactor"] = {fraction(r), fraction(g), fraction(b), fraction(a)};
    metal["metallicFactor"] = fraction(surface.metallic);
    metal["roughnessFactor"] = fraction(surface.roughness);
    use("baseColorTexture", surface.base_color_texture, metal);
    use("metallicRoughnessTexture", surface.metallic_roughness_texture, metal);
    use("normalTexture", surface.normal_texture, json, {{"scale", surface.normal_scale}});
    use("occlusionTexture", surface.occlusion_texture, json,
        {{"strength", fraction(surface.occlusion_strength)}});
    use("emissiveTexture", surface.emissive_texture, json);

    const Vec3& glow = surface.emissive;
    const float strength = std::max({1.0F, glow.x, glow.y, glow.z});
    json["emissiveFactor"] = {fraction(glow.x / strength), fraction(glow.y / strength),
                              fraction(glow.z / strength)};
    if (strength > 1) {
      extend("KHR_materials_emissive_strength", json)["emissiveStrength"] = strength;
    }
    if (surface.alpha_mode != AlphaMode::kOpaque) {
      json["alphaMode"] = surface.alpha_mode == AlphaMode::kMask ? "MASK" : "BLEND";
    }
    if (surface.alpha_mode == AlphaMode::kMask) {
      json["alphaCutoff"] = std::max(surface.alpha_cutoff, 0.0F);
    }
    return json;
  }

  /// Gives `owner` the member `key`, with `info` in it, if the file holds the texture's image.
  void use(const char* key, const Texture& texture, Json& owner, Json info = {}) {
    const auto image = images_.find(texture.image);
    if (image == images_.end()) {
      return;
    }
    info["index"] = add_texture(texture, image->second);
    info["texCoord"] = texture.uv_set;
    if (texture.offset != Vec2{} || texture.scale != Vec2{1, 1} || texture.rotation_radians != 0) {
      extend("KHR_texture_transform", info) = {{"offset", {texture.offset.x, texture.offset.y}},
                                               {"scale", {texture.scale.x, texture.scale.y}},
                                               {"rotation", texture.rotation_radians}};
    }
    owner[key] = std::move(info);
  }

  std::uint32_t add_texture(const Texture& texture, const WrittenImage& image) {
    Json json = {{"sampler", glb_.file.add("samplers", describe_sampler(texture))}};
    if (image.extension.empty()) {
      json["source"] = image.index;
    } else {
      glb_.required_extensions.insert(image.extension);
      extend(image.extension, json)["source"] = image.index;
    }
    return glb_.file.add("textures", std::move(json));
  }

  Json& extend(const std::string& extension, Json& owner) {
    glb_.extensions.insert(extension);
    return owner["extensions"][extension];
  }

  Export& glb_;
  std::map<std::uint32_t, WrittenImage> images_;  ///< By the asset's index.
};

}  // namespace

void write_materials(Export& glb) { MaterialWriter(glb).write(); }

}  // namespace osteon::glb
