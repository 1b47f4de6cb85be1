#include "offline/export/glb_writer.hpp"

#include <cmath>

#include "osteon/bake.hpp"
#include "osteon/exporters.hpp"
#include "osteon/spring.hpp"
#include "osteon/version.hpp"

namespace osteon::glb {
namespace {

Json describe_node(const Node& node, Export& glb) {
  const Skeleton skeleton = glb.asset.skeleton();
  Json json = Json::object();
  if (!node.name.empty()) {
    json["name"] = node.name;
  }
  const auto [translation, rotation, scale] = node.rest;
  if (translation != Vec3{}) {
    json["translation"] = xyz(translation);
  }
  if (rotation != Quat{}) {
    json["rotation"] = unit_length({rotation.x, rotation.y, rotation.z, rotation.w});
  }
  if (scale != Vec3{1, 1, 1}) {
    json["scale"] = xyz(scale);
  }
  if (node.mesh) {
    json["mesh"] = json["skin"] = *node.mesh;
  }
  for (const ChannelIndex channel : node.morph_channels) {
    json["weights"].push_back(skeleton.rest_channels()[channel]);
  }
  if (node.asset_mesh && node.has_visibility) {
    glb.extensions.insert("KHR_node_visibility");
    json["extensions"]["KHR_node_visibility"]["visible"] = shows(glb.asset, *node.asset_mesh);
  }
  return json;
}

/// The members of the document that are not lists of the file's.
Json describe_scene(Export& glb) {
  Json json = {{"asset", {{"version", "2.0"}, {"generator", std::string("osteon ") + version()}}},
               {"scene", 0}};
  for (const Node& node : glb.nodes) {
    json["nodes"].push_back(describe_node(node, glb));
  }
  if (glb.root_motion_node) {
    json["nodes"][*glb.root_motion_node]["extras"]["osteon"]["root_motion"] = true;
  }
  for (std::size_t node = 0; node < glb.nodes.size(); ++node) {
    const std::optional<std::uint32_t> parent = glb.nodes[node].parent;
    (parent ? json["nodes"][*parent]["children"] : json["scenes"][0]["nodes"]).push_back(node);
  }
  if (!glb.extensions.empty()) {
    json["extensionsUsed"] = glb.extensions;
  }
  if (!glb.required_extensions.empty()) {
    json["extensionsRequired"] = glb.required_extensions;
  }
  return json;
}

void warn_of_lost_meshes(const Export& glb) {
  for (std::uint32_t mesh = 0; mesh < glb.asset.mesh_count(); ++mesh) {
    if (glb.asset.skin_method(mesh) != SkinMethod::kLinear) {
      glb.warn("mesh '" + std::string(glb.asset.mesh(mesh).name()) +
               "' is skinned linearly: glTF has no dual quaternions");
    }
    if (glb.asset.mesh_detail(mesh).level > 0) {
      glb.warn("mesh '" + std::string(glb.asset.mesh(mesh).name()) +
               "' is written as any other: glTF has no levels of detail");
    }
  }
  if (glb.asset.expression_count() > 0) {
    glb.warn("the expressions are left out: glTF has none");
  }
  if (spring_state_floats(glb.asset) > 0) {
    glb.warn("the spring bones are left out: glTF has none");
  }
}

void warn_of_lost_channels(const Export& glb) {
  const Skeleton skeleton = glb.asset.skeleton();
  std::set<ChannelIndex> kept;
  for (const Node& node : glb.nodes) {
    kept.insert(node.morph_channels.begin(), node.morph_channels.end());
  }
  for (std::uint32_t index = 0; index < skeleton.channel_count(); ++index) {
    if (const auto channel = static_cast<ChannelIndex>(index); !kept.contains(channel)) {
      glb.warn("channel '" + std::string(skeleton.channel_name(channel)) +
               "' moves no morph target and is left out");
    }
  }
}

std::vector<std::byte> write(const Asset& asset, File::Form form,
                             const WarningHandler& on_warning) {
  if (asset.skeleton().space() != Space{}) {
    const Buffer upright = rebake_in_default_space(asset);
    return write(value_or_throw(Asset::open(upright.bytes())), form, on_warning);
  }
  Export glb{.asset = asset,
             .warn = on_warning ? on_warning : [](const std::string& /*message*/) {}};
  add_root_motion_node(glb);
  write_materials(glb);
  write_meshes(glb);
  write_animations(glb);
  warn_of_lost_channels(glb);
  warn_of_lost_meshes(glb);
  const Json scene = describe_scene(glb);
  return std::move(glb.file).finish(scene, form);
}

}  // namespace

std::vector<float> unit_length(std::vector<float> numbers) {
  double squares = 0;
  for (const double number : numbers) {
    squares += number * number;
  }
  if (squares == 0) {
    numbers.back() = 1;
    return numbers;
  }
  for (float& number : numbers) {
    number = static_cast<float>(number / std::sqrt(squares));
  }
  return numbers;
}

}  // namespace osteon::glb

std::vector<std::byte> osteon::export_glb(const Asset& asset, const WarningHandler& on_warning) {
  return glb::write(asset, glb::File::Form::kBinary, on_warning);
}

std::vector<std::byte> osteon::export_gltf(const Asset& asset, const WarningHandler& on_warning) {
  return glb::write(asset, glb::File::Form::kText, on_warning);
}
