#include "compare/clips/source.hpp"

#include <algorithm>
#include <cmath>

#include "harness/textbook.hpp"
#include "osteon/bake.hpp"
#include "osteon/edit.hpp"
#include "osteon/import.hpp"

namespace osteon::bench {
namespace {

std::vector<Transform> sample_source(const RawCharacter& raw, const RawClip& clip, float seconds) {
  textbook::Pose rest;
  for (const RawJoint& joint : raw.joints) {
    const auto& [t, r, s] = joint.rest;
    rest.joints.push_back({{t.x, t.y, t.z}, {r.w, r.x, r.y, r.z}, {s.x, s.y, s.z}});
  }
  textbook::Pose pose;
  textbook::sample(clip, rest, seconds, pose);
  std::vector<Transform> joints;
  joints.reserve(pose.joints.size());
  for (const auto& [t, turn, s] : pose.joints) {
    const glm::quat r = glm::normalize(turn);
    joints.push_back({{t.x, t.y, t.z}, {r.x, r.y, r.z, r.w}, {s.x, s.y, s.z}});
  }
  return joints;
}

RawClip in_frames(const RawCharacter& raw, const RawClip& clip, double rate_hz) {
  const int last = std::max(1, static_cast<int>(std::ceil(clip.duration_seconds * rate_hz - 0.01)));
  std::vector<float> times;
  std::vector<std::vector<Transform>> frames;
  for (int frame = 0; frame <= last; ++frame) {
    times.push_back(static_cast<float>(frame / rate_hz));
    frames.push_back(sample_source(raw, clip, std::min(times.back(), clip.duration_seconds)));
  }
  RawClip framed{clip.name, times.back()};
  for (std::size_t joint = 0; joint < raw.joints.size(); ++joint) {
    const auto track = [&]<class T>(T Transform::* part) {
      RawTrack<T> keys{.times = times};
      for (const std::vector<Transform>& frame : frames) {
        keys.values.push_back(frame[joint].*part);
      }
      const bool moves = std::ranges::count(keys.values, keys.values[0]) <= last;
      return moves ? keys : RawTrack<T>{.times = {0}, .values = {keys.values[0]}};
    };
    framed.joints.push_back({static_cast<JointIndex>(joint), track(&Transform::translation),
                             track(&Transform::rotation), track(&Transform::scale)});
  }
  return framed;
}

RawCharacter import_frames(const std::string& path, const SourceOptions& options) {
  RawCharacter model = import_model(path);
  change_basis({.scale = options.scale}, model);
  RawCharacter raw{.joints = model.joints};
  for (RawClip& clip : model.clips) {
    clip.channels.clear();
    if (clip.duration_seconds > 0) {
      raw.clips.push_back(in_frames(raw, clip, options.rate_hz));
    }
  }
  if (raw.clips.empty()) {
    throw Error(path + ": no clip to play");
  }
  return raw;
}

}  // namespace

Source::Source(const std::string& path, const SourceOptions& given)
    : options(given),
      raw(import_frames(path, given)),
      skeleton_file(bake({.joints = raw.joints})),
      skeleton(value_or_throw(Asset::open(skeleton_file.bytes())).skeleton()) {}

std::vector<Transform> Source::exact(std::size_t clip, float time_seconds) const {
  return sample_source(raw, raw.clips[clip], time_seconds);
}

std::vector<Mat3x4> Source::model_of(std::span<const Transform> joints) const {
  const Pose pose = value_or_throw(Pose::create(skeleton));
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    pose.set(static_cast<JointIndex>(joint), joints[joint]);
  }
  std::vector<Mat3x4> model(joints.size());
  throw_if_failed(local_to_model(skeleton, pose, model));
  return model;
}

}  // namespace osteon::bench
