#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "offline/bake/springs.hpp"
#include "offline/raw/limits.hpp"
#include "osteon/bake.hpp"
#include "osteon/edit.hpp"
#include "runtime/format/clip_file.hpp"

namespace osteon {
namespace {

void unbake_skeleton(const Asset& asset, RawCharacter& character) {
  const Skeleton skeleton = asset.skeleton();
  const format::Scene* scene = Access::scene(skeleton);
  const format::Avatar* avatar = Access::avatar(asset);
  for (std::uint32_t joint = 0; joint < skeleton.joint_count(); ++joint) {
    const std::uint8_t flags = scene != nullptr ? scene->joint_flags[joint] : 0;
    character.joints.push_back(
        {.name = std::string(skeleton.joint_name(static_cast<JointIndex>(joint))),
         .parent = skeleton.parents()[joint],
         .rest = skeleton.rest_transforms()[joint],
         .inherit = skeleton.inherit_modes()[joint],
         .role = std::string(avatar != nullptr ? avatar->roles[joint] : ""),
         .is_mesh_node = (flags & format::kMeshNode) != 0,
         .hidden = (flags & format::kHidden) != 0,
         .ignores_hidden_parent = (flags & format::kIgnoresHiddenParent) != 0});
  }
  for (std::uint32_t channel = 0; channel < skeleton.channel_count(); ++channel) {
    character.channels.push_back(
        {std::string(skeleton.channel_name(static_cast<ChannelIndex>(channel))),
         skeleton.rest_channels()[channel],
         std::string(scene != nullptr ? scene->channel_owners[channel] : "")});
  }
  for (std::uint32_t index = 0; index < asset.expression_count(); ++index) {
    const auto [name, parts, is_binary] = asset.expression(index);
    character.expressions.push_back({std::string(name), {parts.begin(), parts.end()}, is_binary});
  }
  if (avatar != nullptr) {
    for (const format::Constraint& own : avatar->constraints) {
      character.constraints.push_back({static_cast<RawConstraint::Kind>(std::min(own.kind, 255U)),
                                       own.joint, own.source, own.axis, own.weight});
    }
  }
  character.space = skeleton.space();
}

/// Keeps only the ends of a run of equal keys.
template <class T>
void add_key(float time, const T& value, RawTrack<T>& track) {
  const std::size_t count = track.values.size();
  if (count >= 2 && track.values[count - 1] == value && track.values[count - 2] == value) {
    track.times.back() = time;
  } else {
    track.times.push_back(time);
    track.values.push_back(value);
  }
}

template <class T>
void drop_if_at_rest(const T& rest, RawTrack<T>& track) {
  if (std::ranges::count(track.values, rest) == std::ssize(track.values)) {
    track = {};
  }
}

void unbake_tracks(const Clip& clip, const Skeleton& skeleton, RawClip& raw) {
  std::vector<float> listed(clip.key_times({}));
  listed.resize(clip.key_times(listed));
  std::set<float> jumps;
  for (std::size_t key = 1; key < listed.size(); ++key) {
    if (listed[key - 1] == listed[key]) {
      jumps.insert(listed[key]);
    }
  }
  std::set<float> times(listed.begin(), listed.end());
  times.insert(0);
  check_key_count(static_cast<double>(times.size()) * skeleton.joint_count());

  raw.joints.resize(skeleton.joint_count());
  raw.channels.resize(skeleton.channel_count());
  const Pose pose = value_or_throw(Pose::create(skeleton));
  const auto add_keys = [&](float time, float sampled_time) {
    throw_if_failed(sample(clip, sampled_time, pose));
    for (JointIndex joint = 0; RawJointTracks & tracks : raw.joints) {
      tracks.joint = joint++;
      const Transform local = pose.get(tracks.joint);
      add_key(time, local.translation, tracks.translation);
      add_key(time, local.rotation, tracks.rotation);
      add_key(time, local.scale, tracks.scale);
    }
    for (ChannelIndex channel = 0; RawChannelTrack & track : raw.channels) {
      track.channel = channel++;
      add_key(time, pose.channels()[track.channel], track.value);
    }
  };
  for (const float time : times) {
    if (jumps.contains(time)) {
      add_keys(time, std::nextafter(time, 0.0F));
    }
    add_keys(time, time);
  }
  for (RawJointTracks& tracks : raw.joints) {
    const Transform& rest = skeleton.rest_transforms()[tracks.joint];
    drop_if_at_rest(rest.translation, tracks.translation);
    drop_if_at_rest(rest.rotation, tracks.rotation);
    drop_if_at_rest(rest.scale, tracks.scale);
  }
  for (RawChannelTrack& track : raw.channels) {
    drop_if_at_rest(skeleton.rest_channels()[track.channel], track.value);
  }
  std::erase_if(raw.joints, [](const RawJointTracks& own) {
    return own.translation.times.empty() && own.rotation.times.empty() && own.scale.times.empty();
  });
  std::erase_if(raw.channels, [](const RawChannelTrack& own) { return own.value.times.empty(); });
}

RawClip unbake_clip(const Clip& clip, const Skeleton& skeleton) {
  RawClip raw{.name = std::string(clip.name()),
              .duration_seconds = clip.duration_seconds(),
              .foot_markers = {clip.foot_markers().begin(), clip.foot_markers().end()}};
  unbake_tracks(clip, skeleton, raw);
  raw.events = unbake_events(clip);
  for (const auto& [time, transform] : Access::data(clip).root_keys) {
    add_key(time, transform.translation, raw.root_motion.translation);
    add_key(time, transform.rotation, raw.root_motion.rotation);
  }
  const ClipFile file(clip);
  for (const format::VisibilityTrack& track : file.visibility_tracks()) {
    RawTrack<float> keys{Interpolation::kStep, {0}, {track.starts_visible != 0 ? 1.0F : 0.0F}};
    for (const float time :
         file.visibility()->toggles.span().subspan(track.first_toggle, track.toggle_count)) {
      keys.times.push_back(time);
      keys.values.push_back(1 - keys.values.back());
    }
    raw.visibility.push_back({track.joint, std::move(keys)});
  }
  return raw;
}

/// `order` lists the baked vertices in the source's order.
void unbake_skin(const Mesh& mesh, const Skin& skin, std::span<const std::uint32_t> order,
                 RawMesh& raw) {
  std::map<std::uint32_t, std::uint32_t> slots;
  std::vector<Influence> influences(std::max(mesh.max_influences(), 1U));
  for (const std::uint32_t vertex : order) {
    mesh.influences(vertex, influences);
    for (const auto [bone, weight] : influences) {
      const std::uint32_t used = weight > 0 ? bone : influences[0].bone;
      const auto [slot, is_new] = slots.try_emplace(used, static_cast<std::uint32_t>(slots.size()));
      if (is_new && used < skin.joints.size()) {
        raw.bones.push_back({skin.joints[used], skin.offsets[used]});
      }
      raw.influences.push_back({slot->second, weight});
    }
  }
  raw.influences_per_vertex = static_cast<std::uint32_t>(influences.size());
  if (raw.bones.size() <= 1) {
    raw.bones.resize(1);
    raw.influences = {};
    raw.influences_per_vertex = 0;
  }
}

RawMorphTarget unbake_target(const Mesh& mesh, std::uint32_t index,
                             std::span<const std::uint32_t> order) {
  const auto [name, channel] = mesh.morph_target(index);
  RawMorphTarget target{.name = std::string(name), .channel = channel};
  for (std::uint32_t vertex = 0; vertex < order.size(); ++vertex) {
    const auto [position, normal, tangent] = mesh.morph_delta(index, order[vertex]);
    if (position != Vec3{} || normal != Vec3{} || tangent != Vec4{}) {
      target.vertices.push_back(vertex);
      target.position_deltas.push_back(position);
      target.normal_deltas.push_back(normal);
      target.tangent_deltas.push_back({tangent.x, tangent.y, tangent.z});
    }
  }
  for (std::vector<Vec3>* deltas : {&target.normal_deltas, &target.tangent_deltas}) {
    if (std::ranges::count(*deltas, Vec3{}) == std::ssize(*deltas)) {
      *deltas = {};
    }
  }
  return target;
}

RawMesh unbake_mesh(const Asset& asset, std::uint32_t index) {
  const Mesh mesh = asset.mesh(index);
  RawMesh raw{.name = std::string(mesh.name()),
              .uv_sets = std::vector<std::vector<Vec2>>(mesh.uv_set_count()),
              .color_sets = std::vector<std::vector<Vec4>>(mesh.color_set_count()),
              .material = mesh.material(),
              .method = asset.skin_method(index),
              .detail = asset.mesh_detail(index)};
  if (const format::Scene* scene = Access::scene(asset.skeleton())) {
    raw.node = scene->meshes[index].node;
    raw.hidden = scene->meshes[index].is_hidden != 0;
  }
  std::vector<std::uint32_t> order(mesh.vertex_count());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::sort(order, {}, [&](std::uint32_t vertex) {
    return std::pair(mesh.source_vertices()[vertex], vertex);
  });
  std::vector<std::uint32_t> places(order.size());
  for (const std::uint32_t vertex : order) {
    places[vertex] = static_cast<std::uint32_t>(raw.positions.size());
    const auto [position, normal, tangent] = mesh.vertex(vertex);
    raw.positions.push_back(position);
    raw.normals.insert(raw.normals.end(), mesh.has_normals() ? 1 : 0, normal);
    raw.tangents.insert(raw.tangents.end(), mesh.has_tangents() ? 1 : 0, tangent);
    for (std::uint32_t set = 0; set < mesh.uv_set_count(); ++set) {
      raw.uv_sets[set].push_back(mesh.uvs(set)[vertex]);
    }
    for (std::uint32_t set = 0; set < mesh.color_set_count(); ++set) {
      raw.color_sets[set].push_back(mesh.colors(set)[vertex]);
    }
  }
  for (const std::uint32_t vertex : mesh.indices()) {
    raw.indices.push_back(places[vertex]);
  }
  unbake_skin(mesh, asset.skin(), order, raw);
  for (std::uint32_t target = 0; target < mesh.morph_target_count(); ++target) {
    raw.morph_targets.push_back(unbake_target(mesh, target, order));
  }
  return raw;
}

}  // namespace

std::vector<RawEvent> unbake_events(const Clip& clip) {
  std::vector<RawEvent> events;
  for (std::uint32_t index = 0; index < clip.event_count(); ++index) {
    const auto [name, payload, time, edge] = clip.event(index);
    if (edge != Edge::kEnd) {
      events.push_back({std::string(name), time, std::string(payload)});
    }
    for (const format::Window& window : ClipFile(clip).windows()) {
      if (edge == Edge::kBegin && window.begin == index) {
        events.back().end_seconds = clip.event(window.end).time_seconds;
      }
    }
  }
  return events;
}

RawCharacter unbake(const Asset& asset) {
  RawCharacter character{.graph = unbake_graph(asset)};
  unbake_skeleton(asset, character);
  unbake_springs(asset, character);
  for (std::uint32_t index = 0; index < asset.clip_count(); ++index) {
    character.clips.push_back(unbake_clip(asset.clip(index), asset.skeleton()));
  }
  for (std::uint32_t index = 0; index < asset.mesh_count(); ++index) {
    character.meshes.push_back(unbake_mesh(asset, index));
  }
  for (std::uint32_t index = 0; index < asset.material_count(); ++index) {
    const auto [name, surface] = asset.material(index);
    character.materials.push_back({std::string(name), surface});
  }
  for (std::uint32_t index = 0; index < asset.image_count(); ++index) {
    const auto [name, mime_type, bytes] = asset.image(index);
    character.images.push_back(
        {std::string(name), std::string(mime_type), {bytes.begin(), bytes.end()}});
  }
  validate(character);
  return character;
}

Buffer rebake_in_default_space(const Asset& asset) {
  RawCharacter character = unbake(asset);
  change_basis(basis_from(character.space), character);
  return bake(
      character,
      {.max_error = default_max_error(character) / 10, .keep_all_influences = true, .quick = true});
}

}  // namespace osteon
