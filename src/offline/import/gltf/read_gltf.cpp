#include <fmt/format.h>

#include <algorithm>

#include "offline/import/gltf/parts.hpp"
#include "offline/import/reader.hpp"

namespace osteon {
namespace gltf {
namespace {

constexpr std::string_view kSupportedExtensions[] = {"EXT_mesh_gpu_instancing",
                                                     "EXT_meshopt_compression",
                                                     "EXT_texture_avif",
                                                     "EXT_texture_webp",
                                                     "KHR_animation_pointer",
                                                     "KHR_draco_mesh_compression",
                                                     "KHR_materials_emissive_strength",
                                                     "KHR_mesh_quantization",
                                                     "KHR_meshopt_compression",
                                                     "KHR_node_visibility",
                                                     "KHR_texture_basisu",
                                                     "KHR_texture_transform",
                                                     "MSFT_lod",
                                                     "MSFT_texture_dds",
                                                     "VRM",
                                                     "VRMC_node_constraint",
                                                     "VRMC_springBone",
                                                     "VRMC_springBone_extended_collider",
                                                     "VRMC_vrm",
                                                     "VRMC_vrm_animation"};

/// Families of extensions that change neither shape nor motion.
constexpr std::string_view kAppearancePrefixes[] = {
    "EXT_lights_",   "EXT_materials_", "EXT_texture_", "KHR_lights_",    "KHR_materials_",
    "KHR_technique", "KHR_texture_",   "KHR_xmp",      "VRMC_materials_"};

void check_version(const Document& document) {
  const Json asset = document["asset"];
  if (!asset) {
    throw Error("it is JSON but not glTF: it has no 'asset'");
  }
  const std::string_view version = asset.required("version").text();
  if (version != "2" && !version.starts_with("2.")) {
    throw Error(fmt::format("it is glTF {}, and only glTF 2 is read", version));
  }
  if (const std::string_view least = asset["minVersion"].text("2.0"); least != "2.0") {
    throw Error(fmt::format("it needs glTF {}, and only glTF 2.0 is read", least));
  }
}

void check_extensions(Document& document) {
  const auto is_appearance = [](std::string_view name) {
    return std::ranges::any_of(kAppearancePrefixes,
                               [&](std::string_view prefix) { return name.starts_with(prefix); });
  };
  for (const Json extension : document["extensionsRequired"].elements()) {
    const std::string_view name = extension.text();
    if (std::ranges::count(kSupportedExtensions, name) > 0) {
      continue;
    }
    if (!is_appearance(name)) {
      throw Error(fmt::format("it requires the glTF extension {}, which is not supported", name));
    }
    document.warn(fmt::format(kAppearanceWarning, name));
  }
  for (const Json extension : document["extensionsUsed"].elements()) {
    if (const std::string_view name = extension.text();
        std::ranges::count(kSupportedExtensions, name) == 0 && !is_appearance(name)) {
      document.warn(fmt::format("the extension {} is not read", name));
    }
  }
}

}  // namespace
}  // namespace gltf

RawCharacter read_gltf(const ModelFile& file) {
  gltf::Document document(file);
  gltf::check_version(document);
  gltf::check_extensions(document);
  RawCharacter character;
  const std::vector<gltf::Node> nodes = gltf::read_scene(document, character);
  gltf::read_meshes(nodes, document, character);
  gltf::read_animations(nodes, document, character);
  gltf::read_materials(document, character);
  gltf::read_vrm(nodes, document, character);
  return character;
}

}  // namespace osteon
