#include "compare/with_osteon/jobs.hpp"

namespace osteon::bench {
namespace with_osteon {

Pose Rig::sampled(std::size_t clip, float time_seconds) const {
  Pose pose = value_or_throw(Pose::create(skeleton));
  throw_if_failed(sample(clips[clip], time_seconds, pose, simd));
  return pose;
}

std::vector<Mat3x4> Rig::model_of(const ConstPoseView& pose) const {
  std::vector<Mat3x4> model(skeleton.joint_count());
  throw_if_failed(local_to_model(skeleton, pose, model, simd));
  return model;
}

namespace {

class OsteonSide final : public Side {
 public:
  OsteonSide(const Scene& scene, Simd simd) : rig_(scene, simd) {}

  [[nodiscard]] std::unique_ptr<Work> start(const Task& task) const override {
    // In the order of Job.
    constexpr Start* kJobs[] = {start_sample, start_blend,  start_layers, start_palette,
                                start_solver, start_solver, start_skin,   start_animators,
                                start_crowd,  start_open};
    return kJobs[static_cast<std::size_t>(task.job)](rig_, task);
  }

  [[nodiscard]] std::vector<Mat3x4> sampled_model(std::size_t clip,
                                                  float time_seconds) const override {
    return rig_.model_of(rig_.sampled(clip, time_seconds));
  }

  [[nodiscard]] std::size_t clip_bytes(std::size_t clip) const override {
    return rig_.clips[clip].size_bytes();
  }

 private:
  Rig rig_;
};

}  // namespace
}  // namespace with_osteon

std::unique_ptr<Side> make_osteon_side(const Scene& scene, Simd simd) {
  return std::make_unique<with_osteon::OsteonSide>(scene, simd);
}

}  // namespace osteon::bench
