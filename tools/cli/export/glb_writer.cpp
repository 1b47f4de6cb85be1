#include "cli/export/glb_writer.hpp"

#include <cmath>
#include <new>

#include "common/text.hpp"
#include "osteon/playback.hpp"
#include "osteon/version.hpp"

namespace osteon::cli {
namespace {

void write_node(const GlbNode& node, const Skeleton& skeleton, JsonWriter& json) {
  if (!node.name.empty()) {
    json.key("name").value(node.name);
  }
  const auto [translation, rotation, scale] = node.rest;
  if (translation != Vec3{}) {
    json.key("translation").value(translation);
  }
  if (rotation != Quat{}) {
    write_list(unit_length({rotation.x, rotation.y, rotation.z, rotation.w}), json.key("rotation"));
  }
  if (scale != Vec3{1, 1, 1}) {
    json.key("scale").value(scale);
  }
  if (node.mesh) {
    json.key("mesh").value(*node.mesh);
    json.key("skin").value(*node.mesh);
  }
  if (!node.morph_channels.empty()) {
    json.key("weights").array([&] {
      for (const ChannelIndex channel : node.morph_channels) {
        json.value(skeleton.rest_channels()[channel]);
      }
    });
  }
}

void write_scene(GlbExport& glb) {
  std::vector<std::uint32_t> roots;
  std::vector<std::vector<std::uint32_t>> children(glb.nodes.size());
  for (std::uint32_t node = 0; node < glb.nodes.size(); ++node) {
    const std::optional<std::uint32_t> parent = glb.nodes[node].parent;
    (parent ? children[*parent] : roots).push_back(node);
  }
  write_objects("nodes", glb.nodes.size(), glb.json, [&](std::uint32_t node) {
    write_node(glb.nodes[node], glb.asset.skeleton(), glb.json);
    if (!children[node].empty()) {
      write_list(children[node], glb.json.key("children"));
    }
  });
  glb.json.key("scene").value(0);
  write_objects("scenes", 1, glb.json,
                [&](std::uint32_t /*scene*/) { write_list(roots, glb.json.key("nodes")); });
}

void warn_of_lost_playback(const GlbExport& glb) {
  for (std::uint32_t index = 0; index < glb.asset.clip_count(); ++index) {
    const Clip clip = glb.asset.clip(index);
    const std::string name = "clip '" + display_name(clip.name()) + "'";
    if (clip.has_root_motion()) {
      glb.warn(name + " plays in place: glTF has no root motion");
    }
    if (clip.event_count() > 0 || !clip.foot_markers().empty()) {
      glb.warn("the events and foot markers of " + name + " are left out: glTF has none");
    }
  }
}

void warn_of_lost_channels(const GlbExport& glb) {
  const Skeleton skeleton = glb.asset.skeleton();
  std::set<ChannelIndex> kept;
  for (const GlbNode& node : glb.nodes) {
    kept.insert(node.morph_channels.begin(), node.morph_channels.end());
  }
  for (std::uint32_t index = 0; index < skeleton.channel_count(); ++index) {
    if (const auto channel = static_cast<ChannelIndex>(index); !kept.contains(channel)) {
      glb.warn("channel '" + display_name(skeleton.channel_name(channel)) +
               "' moves no morph target and is left out");
    }
  }
}

void write_names(std::string_view key, const std::set<std::string>& names, JsonWriter& json) {
  if (!names.empty()) {
    json.key(key).array([&] {
      for (const std::string& name : names) {
        json.value(name);
      }
    });
  }
}

}  // namespace

Pose make_pose(const Skeleton& skeleton) {
  Result<Pose> pose = Pose::create(skeleton);
  if (!pose.ok()) {
    throw std::bad_alloc();
  }
  return std::move(pose).value();
}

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

std::string to_glb(const Asset& asset, const WarningHandler& warn) {
  GlbExport glb{.asset = asset, .warn = warn};
  JsonWriter& json = glb.json;
  json.object([&] {
    json.key("asset").object([&] {
      json.key("version").value("2.0");
      json.key("generator").value(std::string("osteon ") + version());
    });
    write_materials(glb);
    write_meshes(glb);
    write_animations(glb);
    write_scene(glb);
    write_names("extensionsUsed", glb.extensions, json);
    write_names("extensionsRequired", glb.required_extensions, json);
    glb.file.describe(json);
  });
  warn_of_lost_channels(glb);
  warn_of_lost_playback(glb);
  return glb.file.finish(std::move(json).finish());
}

}  // namespace osteon::cli
