#include "offline/import/fbx/materials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <set>

#include "offline/import/fbx/exporter.hpp"
#include "offline/raw/maths.hpp"

namespace osteon::fbx {
namespace {

using Names = std::initializer_list<std::string_view>;

/// What one family of physically based materials calls its properties, after `prefix`.
struct PbrNames {
  std::string_view prefix;
  std::string_view color, color_weight, metallic, roughness, emission, emission_weight;
};

constexpr std::array<PbrNames, 7> kPbrFamilies{{
    // Stingray
    {"Maya|", "base_color", "", "metallic", "roughness", "emissive", "emissive_intensity"},
    // Standard Surface and Arnold, then OpenPBR
    {"Maya|", "baseColor", "base", "metalness", "specularRoughness", "emissionColor", "emission"},
    {"Maya|", "baseColor", "baseWeight", "baseMetalness", "specularRoughness", "emissionColor",
     "emissionLuminance"},
    // Physical Material, then OpenPBR
    {"3dsMax|Parameters|", "base_color", "base_weight", "metalness", "roughness", "emit_color",
     "emission"},
    {"3dsMax|Parameters|", "base_color", "base_weight", "base_metalness", "specular_roughness",
     "emission_color", "emission_weight"},
    // glTF Material, then PBR Material
    {"3dsMax|main|", "baseColor", "", "metalness", "roughness", "emissionColor", ""},
    {"3dsMax|main|", "baseColor", "", "metalness", "roughness", "emit_color", ""},
}};

constexpr std::array<Texture Surface::*, kRoles> kSurfaceTextures{
    &Surface::base_color_texture, &Surface::emissive_texture, &Surface::normal_texture,
    &Surface::occlusion_texture, &Surface::metallic_roughness_texture};

float fraction(double value) { return from_glm(std::clamp(value, 0.0, 1.0)); }

/// Stingray and 3ds Max keep a texture connected while it is switched off.
bool is_switched_on(const Object& material, std::string_view property) {
  constexpr std::string_view kStingray = "Maya|TEX_";
  const std::string flag = property.starts_with(kStingray)
                               ? "Maya|use_" + std::string(property.substr(kStingray.size()))
                               : std::string(property) + "_on";
  return material.number(flag, 1) != 0;
}

/// The texture on the first of some properties, each named without its prefix.
const Object* texture_on(const Object& material, Names properties) {
  for (const std::string_view wanted : properties) {
    for (const Link& link : material.children) {
      if (link.property.substr(link.property.rfind('|') + 1) == wanted &&
          is_switched_on(material, link.property)) {
        if (const Object* texture = file_texture(*link.object)) {
          return texture;
        }
      }
    }
  }
  return nullptr;
}

const Object* opacity_texture(const Object& material) {
  return texture_on(material, {"TransparentColor", "TransparencyFactor", "opacity", "opacity_map",
                               "AlphaMap", "cutout_map", "geometry_opacity_map"});
}

bool same_image(const Object* a, const Object* b) {
  return a != nullptr && b != nullptr && image_path(*a) == image_path(*b);
}

TextureSet find_textures(const Object& material) {
  TextureSet set{};
  set[kBaseColor] = texture_on(
      material, {"TEX_color_map", "baseColor", "base_color_map", "baseColorMap", "DiffuseColor"});
  set[kEmissive] = texture_on(
      material, {"TEX_emissive_map", "emissionColor", "emit_color_map", "emission_color_map",
                 "emissionMap", "EmissiveColor", "EmissiveFactor"});
  set[kNormal] = texture_on(material, {"TEX_normal_map", "normalCamera", "norm_map", "normalMap",
                                       "geometry_normal_map", "NormalMap"});
  set[kOcclusion] = texture_on(material, {"TEX_ao_map", "ao_map", "ambientOcclusionMap"});
  // Separate images cannot be packed into one without decoding them.
  const Object* metal = texture_on(material, {"TEX_metallic_map", "metalness", "metalness_map",
                                              "metalnessMap", "ReflectionFactor"});
  const Object* rough =
      texture_on(material, {"TEX_roughness_map", "specularRoughness", "roughness_map",
                            "Roughness_Map", "roughnessMap", "ShininessExponent"});
  set[kMetalRough] = same_image(metal, rough) ? rough : nullptr;
  return set;
}

/// A colour and its weight, kept apart because a texture replaces only the colour.
struct Tint {
  glm::dvec3 color;
  double weight;

  [[nodiscard]] Vec3 factor(const Object* texture) const {
    return from_glm(glm::max((texture ? glm::dvec3(1) : color) * weight, 0.0));
  }
};

struct Factors {
  Tint base{glm::dvec3(1), 1};
  Tint emission{glm::dvec3(0), 1};
  double metallic = 0;
  double roughness = 1;
  double opacity = 1;
};

Factors classic_factors(const Object& material, bool from_blender) {
  const glm::dvec3 clear =
      material.vector("TransparentColor", glm::dvec3(0)) * material.number("TransparencyFactor", 0);
  const double shininess = material.number("ShininessExponent", material.number("Shininess", 0));
  return {.base = {material.vector("DiffuseColor", material.vector("Diffuse", glm::dvec3(0.8))),
                   material.number("DiffuseFactor", 1)},
          .emission = {material.vector("EmissiveColor", glm::dvec3(0)),
                       material.number("EmissiveFactor", 1)},
          .metallic = from_blender ? material.number("ReflectionFactor", 0) : 0,
          // The inverse of what Blender writes, and a fair match for Phong's exponent.
          .roughness = 1 - std::sqrt(std::max(shininess, 0.0)) / 10,
          .opacity = material.number("Opacity", 1 - (clear.x + clear.y + clear.z) / 3)};
}

void apply_pbr_factors(const Object& material, Factors& factors) {
  for (const PbrNames& names : kPbrFamilies) {
    const auto full = [&](std::string_view name) { return std::string(names.prefix).append(name); };
    const auto has = [&](std::string_view name) { return material.find(full(name)) != nullptr; };
    const auto number = [&](std::string_view name, double fallback) {
      return name.empty() ? fallback : material.number(full(name), fallback);
    };
    if (has(names.color) && has(names.metallic) && has(names.emission)) {
      factors.base = {material.vector(full(names.color), glm::dvec3(1)),
                      number(names.color_weight, 1)};
      factors.emission = {material.vector(full(names.emission), glm::dvec3(0)),
                          number(names.emission_weight, 1)};
      factors.metallic = number(names.metallic, 0);
      const double roughness = number(names.roughness, 1);
      const bool is_gloss = number("roughness_inv", 0) != 0 || number("useGlossiness", 0) == 1;
      factors.roughness = is_gloss ? 1 - roughness : roughness;
      return;
    }
  }
}

Surface surface_of(const Object* material, const TextureSet& textures, bool from_blender) {
  Factors factors;
  Surface surface;
  if (material) {
    factors = classic_factors(*material, from_blender);
    apply_pbr_factors(*material, factors);
    if (factors.opacity < 1 || same_image(opacity_texture(*material), textures[kBaseColor])) {
      surface.alpha_mode = AlphaMode::kBlend;
    }
    if (opacity_texture(*material)) {
      factors.opacity = 1;
    }
    surface.double_sided = material->number("3dsMax|main|DoubleSided", 0) != 0;
  }
  const Vec3 base = factors.base.factor(textures[kBaseColor]);
  surface.base_color = {base.x, base.y, base.z, fraction(factors.opacity)};
  surface.emissive = factors.emission.factor(textures[kEmissive]);
  surface.metallic = textures[kMetalRough] ? 1 : fraction(factors.metallic);
  surface.roughness = textures[kMetalRough] ? 1 : fraction(factors.roughness);
  return surface;
}

std::uint8_t uv_set_of(const Object& texture, std::span<const std::string_view> names) {
  names = names.first(std::min<std::size_t>(names.size(), 256));
  const auto found = std::ranges::find(names, texture.text("UVSet"));
  return static_cast<std::uint8_t>(found == names.end() ? 0 : found - names.begin());
}

}  // namespace

MaterialReader::MaterialReader(const ModelFile& file, const ObjectGraph& graph,
                               RawCharacter& character)
    : file_(file),
      from_blender_(is_from_blender(graph.document)),
      materials_(character.materials),
      texture_reader_(file, graph, character.images) {}

const TextureSet& MaterialReader::textures_of(const Object& material) {
  const auto [entry, is_new] = textures_.try_emplace(&material);
  if (!is_new) {
    return entry->second;
  }
  entry->second = find_textures(material);
  std::set<std::string_view> left_out;
  for (const Link& link : material.children) {
    const Object* texture = file_texture(*link.object);
    const auto shows_it = [&](const Object* kept) { return same_image(kept, texture); };
    if (link.object->type.ends_with("Texture") && is_switched_on(material, link.property) &&
        (link.object->children_of("Texture").size() > 1 ||
         std::ranges::none_of(entry->second, shows_it))) {
      left_out.insert(link.property.substr(link.property.rfind('|') + 1));
    }
  }
  std::string list;
  for (const std::string_view property : left_out) {
    list.append(list.empty() ? "" : ", ").append(property);
  }
  if (!list.empty()) {
    file_.warn(fmt::format("material '{}': textures or texture layers are left out: {}",
                           material.name, list));
  }
  return entry->second;
}

std::uint32_t MaterialReader::index_of(const Object* material, TextureSet mesh_textures,
                                       std::span<const std::string_view> uv_set_names) {
  if (material == nullptr && mesh_textures == TextureSet{}) {
    return kNoMaterial;
  }
  TextureSet textures = material ? textures_of(*material) : TextureSet{};
  std::array<std::uint8_t, kRoles> uv_sets{};
  for (std::size_t role = 0; role < kRoles; ++role) {
    textures[role] = textures[role] ? textures[role] : mesh_textures[role];
    uv_sets[role] = textures[role] ? uv_set_of(*textures[role], uv_set_names) : 0;
  }
  const auto [entry, is_new] = variants_.try_emplace({material, textures, uv_sets},
                                                     static_cast<std::uint32_t>(materials_.size()));
  if (is_new) {
    Surface surface = surface_of(material, textures, from_blender_);
    for (std::size_t role = 0; role < kRoles; ++role) {
      if (textures[role]) {
        surface.*kSurfaceTextures[role] = texture_reader_.read(*textures[role]);
        (surface.*kSurfaceTextures[role]).uv_set = uv_sets[role];
      }
    }
    materials_.push_back({material ? material->name : "", surface});
  }
  return entry->second;
}

}  // namespace osteon::fbx
