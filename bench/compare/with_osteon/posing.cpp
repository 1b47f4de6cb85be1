#include "compare/with_osteon/jobs.hpp"

namespace osteon::bench::with_osteon {
namespace {

struct Sample {
  Sample(const Rig& from, const Task& task)
      : rig(from), playheads(scattered_playheads(task.characters, rig.scene.durations)) {
    for (std::size_t character = 0; character < task.characters; ++character) {
      poses.push_back(value_or_throw(Pose::create(rig.skeleton)));
    }
  }

  void frame() {
    for (std::size_t character = 0; character < playheads.size(); ++character) {
      const float time = playheads[character].advance(0, rig.scene.durations[0]);
      throw_if_failed(sample(rig.clips[0], time, poses[character], rig.simd));
    }
  }

  Outputs outputs(std::size_t character) { return {rig.model_of(poses[character])}; }

  const Rig& rig;
  std::vector<Playhead> playheads;
  std::vector<Pose> poses;
};

/// A pose of each clip, and one for the result.
struct Mix {
  const Rig& rig;
  Playhead at = rig.scene.still;
  Pose a = rig.sampled(0, at.seconds[0]);
  Pose b = rig.sampled(1, at.seconds[1]);
  Pose pose = value_or_throw(Pose::create(rig.skeleton));
};

struct Blend : Mix {
  Blend(const Rig& from, const Task& /*task*/) : Mix{from} {}

  void frame() {
    const WeightedPose layers[] = {{a, 1 - at.weight}, {b, at.weight}};
    throw_if_failed(blend(layers, pose, rig.simd));
  }

  Outputs outputs(std::size_t /*character*/) { return {rig.model_of(pose)}; }
};

struct Layers : Mix {
  Layers(const Rig& from, const Task& /*task*/) : Mix{from} {
    throw_if_failed(subtract(rig.sampled(0, 0), delta));
  }

  void frame() {
    const WeightedPose layers[] = {
        {a, 1 - at.weight}, {b, at.weight}, {upper, kUpperBodyWeight, mask}};
    throw_if_failed(blend(layers, pose, rig.simd));
    throw_if_failed(add({delta, kAdditiveWeight}, pose, rig.simd));
  }

  Outputs outputs(std::size_t /*character*/) { return {rig.model_of(pose)}; }

  Mask mask = rig.scene.body().upper_mask;
  Pose upper = rig.sampled(1, 0);
  Pose delta = rig.sampled(0, kAdditiveSeconds);
};

struct Palette : Mix {
  Palette(const Rig& from, const Task& /*task*/) : Mix{from} {}

  void frame() {
    throw_if_failed(local_to_model(rig.skeleton, a, model, rig.simd));
    throw_if_failed(build_palette(bones, model, palette, rig.simd));
  }

  Outputs outputs(std::size_t /*character*/) { return {.palette = palette}; }

  Skin bones = rig.scene.asset.skin();
  std::vector<Mat3x4> model{rig.skeleton.joint_count()};
  std::vector<Mat3x4> palette{bones.joints.size()};
};

}  // namespace

std::unique_ptr<Work> start_sample(const Rig& rig, const Task& task) {
  return std::make_unique<Frames<Sample>>(rig, task);
}

std::unique_ptr<Work> start_blend(const Rig& rig, const Task& task) {
  return std::make_unique<Frames<Blend>>(rig, task);
}

std::unique_ptr<Work> start_layers(const Rig& rig, const Task& task) {
  return std::make_unique<Frames<Layers>>(rig, task);
}

std::unique_ptr<Work> start_palette(const Rig& rig, const Task& task) {
  return std::make_unique<Frames<Palette>>(rig, task);
}

}  // namespace osteon::bench::with_osteon
