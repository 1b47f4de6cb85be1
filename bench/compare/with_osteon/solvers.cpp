#include <algorithm>

#include "compare/with_osteon/jobs.hpp"

namespace osteon::bench::with_osteon {
namespace {

struct Solver {
  Solver(const Rig& from, const Task& task) : rig(from), is_leg(task.job == Job::kTwoBone) {}

  void frame() {
    const std::size_t goal = solves++ % kSolvesInARow;
    if (goal == 0) {
      throw_if_failed(pose.copy_from(first_pose));
      std::ranges::copy(first_model, model.begin());
    }
    const PosedSkeleton posed{rig.skeleton, pose, model, rig.simd};
    throw_if_failed(is_leg ? solve_two_bone(posed, leg_ik(body, body.goals[goal], 0)).status()
                           : solve_look_at(posed, gaze_ik(body, body.goals[goal])));
  }

  Outputs outputs(std::size_t /*character*/) { return {model}; }

  const Rig& rig;
  bool is_leg;
  const Body& body = rig.scene.body();
  Pose first_pose = rig.sampled(0, rig.scene.still.seconds[0]);
  std::vector<Mat3x4> first_model = rig.model_of(first_pose);
  Pose pose = value_or_throw(Pose::create(rig.skeleton));
  std::vector<Mat3x4> model{first_model.size()};
  std::size_t solves = 0;
};

}  // namespace

std::unique_ptr<Work> start_solver(const Rig& rig, const Task& task) {
  return std::make_unique<Frames<Solver>>(rig, task);
}

}  // namespace osteon::bench::with_osteon
