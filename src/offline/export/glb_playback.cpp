// What a clip holds besides its pose.
#include <algorithm>
#include <cmath>

#include "offline/export/glb_writer.hpp"
#include "osteon/bake.hpp"
#include "osteon/visibility.hpp"
#include "runtime/format/clip_file.hpp"

namespace osteon::glb {
namespace {

void add_channel(Json sampler, Json target, Json& animation) {
  animation["channels"].push_back(
      {{"sampler", animation["samplers"].size()}, {"target", std::move(target)}});
  animation["samplers"].push_back(std::move(sampler));
}

void write_root_motion(const Clip& clip, std::uint32_t node, File& file, Json& animation) {
  std::vector<float> times;
  std::vector<float> translations;
  std::vector<float> rotations;
  for (const auto& [time, transform] : Access::data(clip).root_keys) {
    // glTF allows no time twice, so a jump takes one step of a float.
    times.push_back(times.empty() || time > times.back() ? time
                                                         : std::nextafter(times.back(), INFINITY));
    const auto& [t, r] = transform;
    translations.insert(translations.end(), {t.x, t.y, t.z});
    rotations.insert(rotations.end(), {r.x, r.y, r.z, r.w});
  }
  const std::uint32_t input = file.add_floats(times, 1);
  add_channel({{"input", input}, {"output", file.add_floats(translations, 3)}},
              {{"node", node}, {"path", "translation"}}, animation);
  add_channel({{"input", input}, {"output", file.add_floats(rotations, 4)}},
              {{"node", node}, {"path", "rotation"}}, animation);
}

void write_visibility(const Clip& clip, Export& glb, Json& animation) {
  const ClipFile file(Access::data(clip), Access::offset(clip));
  std::set<float> toggles{0};
  for (const format::VisibilityTrack& track : file.visibility_tracks()) {
    const float* first = file.visibility()->toggles.data() + track.first_toggle;
    toggles.insert(first, first + track.toggle_count);
  }
  const std::vector<float> times(toggles.begin(), toggles.end());
  for (std::uint32_t node = 0; node < glb.nodes.size(); ++node) {
    const std::optional<std::uint32_t> mesh = glb.nodes[node].asset_mesh;
    if (!mesh) {
      continue;
    }
    std::vector<std::uint8_t> flags(times.size());
    std::ranges::transform(times, flags.begin(), [&](float time) {
      const PoseOp op = PoseOp::sample(clip, time);
      return shows(glb.asset, *mesh, {&op, 1});
    });
    if (std::ranges::count(flags, shows(glb.asset, *mesh) ? 0 : 1) == 0) {
      continue;
    }
    glb.nodes[node].has_visibility = true;
    glb.extensions.insert("KHR_animation_pointer");
    const std::string pointer =
        "/nodes/" + std::to_string(node) + "/extensions/KHR_node_visibility/visible";
    add_channel(
        {{"input", glb.file.add_floats(times, 1)},
         {"output", glb.file.add_flags(flags)},
         {"interpolation", "STEP"}},
        {{"path", "pointer"}, {"extensions", {{"KHR_animation_pointer", {{"pointer", pointer}}}}}},
        animation);
  }
}

}  // namespace

bool shows(const Asset& asset, std::uint32_t mesh, std::span<const PoseOp> ops) {
  return is_visible(asset, mesh, ops, asset.mesh_detail(mesh).level);
}

void add_root_motion_node(Export& glb) {
  for (std::uint32_t index = 0; index < glb.asset.clip_count() && !glb.root_motion_node; ++index) {
    if (glb.asset.clip(index).has_root_motion()) {
      for (Node& node : glb.nodes) {
        node.parent = node.parent.value_or(static_cast<std::uint32_t>(glb.nodes.size()));
      }
      glb.root_motion_node = glb.add_node({.name = "root_motion"});
    }
  }
}

void write_playback(const Clip& clip, Export& glb, Json& animation) {
  if (glb.root_motion_node && clip.has_root_motion()) {
    write_root_motion(clip, *glb.root_motion_node, glb.file, animation);
  }
  write_visibility(clip, glb, animation);
  for (const auto& [name, time, payload, end] : unbake_events(clip)) {
    auto& events = animation["extras"]["osteon"]["events"];
    events.push_back({{"name", name}, {"time", time}, {"payload", payload}});
    if (end) {
      events.back()["to"] = *end;
    }
  }
  for (const auto& [time, foot] : clip.foot_markers()) {
    animation["extras"]["osteon"]["foot_markers"].push_back(
        {{"time", time}, {"foot", foot == Foot::kLeft ? "left" : "right"}});
  }
}

}  // namespace osteon::glb
