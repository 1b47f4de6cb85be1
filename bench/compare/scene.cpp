#include "compare/scene.hpp"

#include <algorithm>

#include "harness/named_clip.hpp"
#include "harness/textbook.hpp"
#include "osteon/bake.hpp"
#include "osteon/import.hpp"
#include "osteon/vector_math.hpp"

namespace osteon::bench {
namespace {

RawCharacter import_common_part(const std::string& path, const std::array<std::string, 2>& names) {
  RawCharacter raw = import_model(path);
  raw.clips = {named_clip(raw, path, names[0]), named_clip(raw, path, names[1])};
  raw.channels.clear();
  raw.expressions.clear();
  raw.materials.clear();
  raw.images.clear();
  for (RawClip& clip : raw.clips) {
    clip.channels.clear();
  }
  std::erase_if(raw.meshes, [](const RawMesh& mesh) { return mesh.normals.empty(); });
  if (raw.meshes.empty()) {
    throw Error(path + ": no mesh with normals to skin");
  }
  for (RawMesh& mesh : raw.meshes) {
    mesh.morph_targets.clear();
    mesh.material = kNoMaterial;
  }
  for (const RawJoint& joint : raw.joints) {
    if (joint.inherit != Inherit::kNormal) {
      throw Error(path + ": joint '" + joint.name + "' has an inherit mode that ozz lacks");
    }
  }
  return raw;
}

/// Tangents and UVs cost the same whatever their values, so any will do for a mesh that has none.
RawCharacter for_a_game(RawCharacter raw) {
  for (RawMesh& mesh : raw.meshes) {
    mesh.color_sets.clear();
    mesh.uv_sets.resize(1);
    for (std::size_t vertex = mesh.uv_sets[0].size(); vertex < mesh.positions.size(); ++vertex) {
      mesh.uv_sets[0].push_back({mesh.positions[vertex].x, mesh.positions[vertex].y});
    }
    for (std::size_t vertex = mesh.tangents.size(); vertex < mesh.normals.size(); ++vertex) {
      const Vec3& normal = mesh.normals[vertex];
      const Vec3 along =
          normalize(cross(normal, std::abs(normal.y) < 0.7F ? Vec3{0, 1, 0} : Vec3{1, 0, 0}));
      mesh.tangents.push_back({along.x, along.y, along.z, vertex % 2 == 0 ? 1.0F : -1.0F});
    }
  }
  raw.clips[0].name = "a";
  raw.clips[1].name = "b";
  const RawState state{.name = "move", .blend = {.x = "mix", .points = {{"a", 0}, {"b", 1}}}};
  raw.graph = {.parameters = {{"mix"}}, .layers = {{.name = "body", .states = {state}}}};
  return raw;
}

/// A linear track keeps its own times. A step gets a key just before it, and a curve 30 a second.
template <class T>
std::vector<float> linear_times(const RawTrack<T>& track, float duration) {
  std::vector<float> times = track.times;
  for (std::size_t key = 1; key < track.times.size(); ++key) {
    const bool jumps =
        track.interpolation == Interpolation::kStep || track.times[key] == track.times[key - 1];
    if (jumps && track.values[key] != track.values[key - 1]) {
      times.push_back(track.times[key] - 1e-4F);
    }
  }
  if (track.interpolation == Interpolation::kCubic) {
    for (int frame = 0; frame < duration * 30; ++frame) {
      times.push_back(frame / 30.0F);
    }
  }
  times.push_back(0);
  for (float& time : times) {
    time = std::clamp(time, 0.0F, duration);
  }
  std::sort(times.begin(), times.end());
  const auto same = [](float a, float b) { return b - a < 1e-5F; };
  times.erase(std::unique(times.begin(), times.end(), same), times.end());
  return times;
}

textbook::Pose rest_pose(const Asset& asset) {
  return textbook::to_glm(value_or_throw(Pose::create(asset.skeleton())));
}

}  // namespace

Scene::Scene(const std::string& path, const std::array<std::string, 2>& clip_names)
    : raw(import_common_part(path, clip_names)),
      file(bake(raw)),
      asset(value_or_throw(Asset::open(file.bytes()))),
      game_file(bake(for_a_game(raw))),
      game_asset(value_or_throw(Asset::open(game_file.bytes()))),
      durations{raw.clips[0].duration_seconds, raw.clips[1].duration_seconds},
      scale(static_cast<float>(default_max_error(raw) / 1e-4)),
      still(scattered_playheads(1, durations)[0]) {
  for (std::uint32_t mesh = 0; mesh < asset.mesh_count(); ++mesh) {
    vertex_count += asset.mesh(mesh).vertex_count();
  }
  try {
    body_.emplace(raw, asset.skeleton(), exact_model(0, still.seconds[0]));
  } catch (const Error& error) {
    why_no_body = error.what();
  }
}

RawClip Scene::linear_clip(std::size_t clip) const {
  const RawClip& source = raw.clips[clip];
  RawClip linear{source.name, source.duration_seconds};
  linear.joints.resize(raw.joints.size());
  for (const RawJointTracks& tracks : source.joints) {
    linear.joints[tracks.joint] = tracks;
  }
  const textbook::Pose rest = rest_pose(asset);
  textbook::Pose pose;
  for (std::size_t joint = 0; joint < linear.joints.size(); ++joint) {
    const auto resample = [&]<class T>(RawTrack<T>& track, T Transform::* part) {
      track = {.times = linear_times(track, source.duration_seconds)};
      for (const float time : track.times) {
        textbook::sample(source, rest, time, pose);
        const auto& [t, r, s] = pose.joints[joint];
        const Transform local{{t.x, t.y, t.z}, {r.x, r.y, r.z, r.w}, {s.x, s.y, s.z}};
        track.values.push_back(local.*part);
      }
    };
    RawJointTracks& tracks = linear.joints[joint];
    tracks.joint = static_cast<JointIndex>(joint);
    resample(tracks.translation, &Transform::translation);
    resample(tracks.rotation, &Transform::rotation);
    resample(tracks.scale, &Transform::scale);
  }
  return linear;
}

std::vector<Mat3x4> Scene::exact_model(std::size_t clip, float time_seconds) const {
  textbook::Pose pose;
  textbook::sample(raw.clips[clip], rest_pose(asset), time_seconds, pose);
  std::vector<glm::mat4> matrices(raw.joints.size());
  textbook::local_to_model(asset.skeleton().parents(), pose, matrices);
  std::vector<Mat3x4> model(matrices.size());
  for (std::size_t joint = 0; joint < model.size(); ++joint) {
    for (int i = 0; i < 12; ++i) {
      model[joint].rows[i / 4][i % 4] = matrices[joint][i % 4][i / 4];
    }
  }
  return model;
}

}  // namespace osteon::bench
