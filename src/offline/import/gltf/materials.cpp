#include <fmt/format.h>

#include "offline/import/gltf/parts.hpp"
#include "offline/import/resources.hpp"

namespace osteon::gltf {
namespace {

constexpr std::uint32_t kNearest = 9728;
constexpr std::uint32_t kClampToEdge = 33071;
constexpr std::uint32_t kMirroredRepeat = 33648;
constexpr std::size_t kUvSetLimit = 256;

RawImage read_image(Json json, Document& document) {
  RawImage image;
  if (const Json view = json["bufferView"]) {
    const Bytes bytes = document.view(view);
    image.bytes.assign(bytes.begin(), bytes.end());
    image.mime_type = image_mime_type(bytes);
  } else if (const Json uri = json["uri"]) {
    image = load_image(document.file(), uri.text());
  } else {
    document.warn("a texture is left out: its image has no data");
  }
  document.spend(image.bytes.size());
  if (image.name.empty()) {
    image.name = json["name"].text();
  }
  if (image.mime_type.empty()) {
    image.mime_type = json["mimeType"].text();
  }
  return image;
}

Wrap to_wrap(Json mode) {
  switch (mode.integer()) {
    case kClampToEdge:
      return Wrap::kClamp;
    case kMirroredRepeat:
      return Wrap::kMirror;
    default:
      return Wrap::kRepeat;
  }
}

// The core image comes first, since more programs can decode it.
std::uint32_t find_image(Json texture, const Document& document) {
  for (const Json owner :
       {texture, texture.extension("EXT_texture_webp"), texture.extension("EXT_texture_avif"),
        texture.extension("KHR_texture_basisu"), texture.extension("MSFT_texture_dds")}) {
    if (const Json source = owner["source"]) {
      return source.index(document["images"].size());
    }
  }
  return kNoImage;
}

Texture read_texture(Json info, const Document& document) {
  if (!info) {
    return {};
  }
  const Json texture = document.follow("textures", info.required("index"));
  const Json sampler = document.follow("samplers", texture["sampler"]);
  const Json transform = info.extension("KHR_texture_transform");
  const Json uv_set = transform["texCoord"] ? transform["texCoord"] : info["texCoord"];
  return {.image = find_image(texture, document),
          .uv_set = static_cast<std::uint8_t>(uv_set.index(kUvSetLimit)),
          .wrap_u = to_wrap(sampler["wrapS"]),
          .wrap_v = to_wrap(sampler["wrapT"]),
          .filter = sampler["magFilter"].integer() == kNearest ? Filter::kNearest : Filter::kLinear,
          .offset = transform["offset"].numbers(Vec2{}),
          .scale = transform["scale"].numbers(Vec2{1, 1}),
          .rotation_radians = transform["rotation"].number()};
}

AlphaMode read_alpha_mode(Json json) {
  const std::string_view name = json.text("OPAQUE");
  if (name == "MASK") {
    return AlphaMode::kMask;
  }
  if (name == "BLEND") {
    return AlphaMode::kBlend;
  }
  if (name != "OPAQUE") {
    json.fail("is not OPAQUE, MASK or BLEND");
  }
  return AlphaMode::kOpaque;
}

Surface read_surface(Json material, const Document& document) {
  const Json pbr = material["pbrMetallicRoughness"];
  const Vec3 emissive = material["emissiveFactor"].numbers(Vec3{});
  const float strength =
      material.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1);
  Surface surface{
      .base_color = pbr["baseColorFactor"].numbers(Vec4{1, 1, 1, 1}),
      .emissive = {emissive.x * strength, emissive.y * strength, emissive.z * strength},
      .metallic = pbr["metallicFactor"].number(1),
      .roughness = pbr["roughnessFactor"].number(1),
      .normal_scale = material["normalTexture"]["scale"].number(1),
      .occlusion_strength = material["occlusionTexture"]["strength"].number(1),
      .alpha_cutoff = material["alphaCutoff"].number(0.5F),
      .base_color_texture = read_texture(pbr["baseColorTexture"], document),
      .metallic_roughness_texture = read_texture(pbr["metallicRoughnessTexture"], document),
      .normal_texture = read_texture(material["normalTexture"], document),
      .occlusion_texture = read_texture(material["occlusionTexture"], document),
      .emissive_texture = read_texture(material["emissiveTexture"], document),
      .alpha_mode = read_alpha_mode(material["alphaMode"]),
      .double_sided = material["doubleSided"].flag()};

  // The older specular-glossiness model, approximated as a non-metal.
  if (const Json old = material.extension("KHR_materials_pbrSpecularGlossiness"); old && !pbr) {
    surface.base_color = old["diffuseFactor"].numbers(Vec4{1, 1, 1, 1});
    surface.base_color_texture = read_texture(old["diffuseTexture"], document);
    surface.metallic = 0;
    surface.roughness = 1 - old["glossinessFactor"].number(1);
  }
  return surface;
}

}  // namespace

void read_materials(Document& document, RawCharacter& character) {
  for (const Json image : document["images"].elements()) {
    character.images.push_back(read_image(image, document));
  }
  for (const Json material : document["materials"].elements()) {
    character.materials.push_back(
        {std::string(material["name"].text()), read_surface(material, document)});
    for (const std::string_view name : material["extensions"].keys()) {
      if (name != "KHR_materials_emissive_strength") {
        document.warn(fmt::format(kAppearanceWarning, name));
      }
    }
  }
}

}  // namespace osteon::gltf
