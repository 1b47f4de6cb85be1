#include "compare/with_ozz/jobs.hpp"

namespace osteon::bench::with_ozz {
namespace {

struct Sample {
  Sample(const Rig& from, const Task& task)
      : rig(from),
        playheads(scattered_playheads(task.characters, rig.scene.durations)),
        contexts(rig.new_contexts(task.characters)),
        poses(task.characters, rig.new_pose()) {}

  void frame() {
    for (std::size_t character = 0; character < playheads.size(); ++character) {
      rig.play(0, playheads[character], contexts[character], poses[character]);
    }
  }

  Outputs outputs(std::size_t character) { return rig.outputs(poses[character]); }

  const Rig& rig;
  std::vector<Playhead> playheads;
  std::unique_ptr<Context[]> contexts;
  std::vector<LocalPose> poses;
};

/// A pose of each clip, and one for the result.
struct Mix {
  const Rig& rig;
  Playhead at = rig.scene.still;
  LocalPose a = rig.sampled(0, at.seconds[0]);
  LocalPose b = rig.sampled(1, at.seconds[1]);
  LocalPose pose = rig.new_pose();
};

struct Blend : Mix {
  Blend(const Rig& from, const Task& /*task*/) : Mix{from} {}

  void frame() {
    const Layer layers[] = {{1 - at.weight, make_span(a), {}}, {at.weight, make_span(b), {}}};
    rig.blend(layers, {}, pose);
  }

  Outputs outputs(std::size_t /*character*/) { return rig.outputs(pose); }
};

struct Layers : Mix {
  Layers(const Rig& from, const Task& /*task*/) : Mix{from} {
    const LocalPose reference = rig.sampled(0, 0);
    for (std::size_t index = 0; index < delta.size(); ++index) {
      const auto& [translation, rotation, scale] = reference[index];
      delta[index] = {delta[index].translation - translation,
                      Conjugate(rotation) * delta[index].rotation, delta[index].scale / scale};
    }
  }

  void frame() {
    const Layer layers[] = {{1 - at.weight, make_span(a), {}},
                            {at.weight, make_span(b), {}},
                            {kUpperBodyWeight, make_span(upper), make_span(mask)}};
    const Layer additive[] = {{kAdditiveWeight, make_span(delta), {}}};
    rig.blend(layers, additive, pose);
  }

  Outputs outputs(std::size_t /*character*/) { return rig.outputs(pose); }

  JointWeights mask = rig.body_weights(0, 1);
  LocalPose upper = rig.sampled(1, 0);
  LocalPose delta = rig.sampled(0, kAdditiveSeconds);
};

struct Palette : Mix {
  Palette(const Rig& from, const Task& /*task*/) : Mix{from} {}

  void frame() {
    rig.fill_model(a, model);
    rig.fill_palette(model, palette.data());
  }

  Outputs outputs(std::size_t /*character*/) { return {.palette = from_ozz(palette)}; }

  Matrices model = rig.new_model();
  Matrices palette = Matrices(rig.offsets.size());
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

}  // namespace osteon::bench::with_ozz
