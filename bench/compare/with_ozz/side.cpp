#include "compare/with_ozz/jobs.hpp"

namespace osteon::bench {
namespace with_ozz {
namespace {

class OzzSide final : public Side {
 public:
  explicit OzzSide(const Scene& scene) : rig_(scene) {}

  [[nodiscard]] std::unique_ptr<Work> start(const Task& task) const override {
    // In the order of Job.
    constexpr Start* kJobs[] = {start_sample, start_blend,  start_layers, start_palette,
                                start_solver, start_solver, start_skin,   start_animators,
                                start_crowd,  start_open};
    return kJobs[static_cast<std::size_t>(task.job)](rig_, task);
  }

  [[nodiscard]] std::vector<Mat3x4> sampled_model(std::size_t clip,
                                                  float time_seconds) const override {
    return rig_.outputs(rig_.sampled(clip, time_seconds)).model;
  }

  [[nodiscard]] std::size_t clip_bytes(std::size_t clip) const override {
    return rig_.clips[clip]->size();
  }

 private:
  Rig rig_;
};

}  // namespace
}  // namespace with_ozz

std::unique_ptr<Side> make_ozz_side(const Scene& scene) {
  return std::make_unique<with_ozz::OzzSide>(scene);
}

}  // namespace osteon::bench
