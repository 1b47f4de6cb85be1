#include <ozz/animation/runtime/ik_aim_job.h>
#include <ozz/animation/runtime/ik_two_bone_job.h>
#include <ozz/base/maths/simd_quaternion.h>

#include "compare/with_ozz/jobs.hpp"

namespace osteon::bench::with_ozz {
namespace {

namespace math = ozz::math;
using math::SimdFloat4;
using math::SimdQuaternion;

SimdFloat4 load(const Vec3& v) { return math::simd_float4::Load3PtrU(&v.x); }

void turn_joint(int joint, const SimdQuaternion& turn, LocalPose& pose) {
  SimdFloat4* lanes = &pose[joint / 4].rotation.x;
  SimdFloat4 rotations[4];
  math::Transpose4x4(lanes, rotations);
  rotations[joint % 4] = (SimdQuaternion{rotations[joint % 4]} * turn).xyzw;
  math::Transpose4x4(rotations, lanes);
}

/// Takes vectors from model space to a joint's. It is cheaper than an inverse, and needs even
/// scale.
Float4x4 to_joint_space(const Float4x4& joint) {
  Float4x4 inverse = math::Transpose(joint);
  const SimdFloat4 scale = math::SplatX(math::RcpEstNR(math::Length3Sqr(joint.cols[0])));
  for (int column = 0; column < 3; ++column) {
    inverse.cols[column] = inverse.cols[column] * scale;
  }
  return inverse;
}

struct Solver {
  Solver(const Rig& from, const Task& task) : rig(from), is_leg(task.job == Job::kTwoBone) {
    rig.fill_model(first_pose, first_model);
  }

  void frame() {
    const std::size_t goal = solves++ % kSolvesInARow;
    if (goal == 0) {
      pose = first_pose;
      model = first_model;
    }
    if (is_leg) {
      solve_leg(rig, body.goals[goal], 0, pose, model);
    } else {
      solve_gaze(rig, body.goals[goal], pose, model);
    }
  }

  Outputs outputs(std::size_t /*character*/) { return {rig.in_asset_order(model)}; }

  const Rig& rig;
  bool is_leg;
  const Body& body = rig.scene.body();
  LocalPose first_pose = rig.sampled(0, rig.scene.still.seconds[0]);
  Matrices first_model = rig.new_model();
  LocalPose pose;
  Matrices model;
  std::size_t solves = 0;
};

}  // namespace

void solve_leg(const Rig& rig, const Goals& goals, std::size_t side, LocalPose& pose,
               Matrices& model) {
  const Body& body = rig.scene.body();
  const int hip = rig.places[body.legs[side].upper];
  const int knee = rig.places[body.legs[side].middle];
  SimdQuaternion hip_turn;
  SimdQuaternion knee_turn;
  const animation::IKTwoBoneJob job{.target = load(goals.feet[side]),
                                    .mid_axis = load(body.knee_axes[side]),
                                    .pole_vector = load(body.poles[side]) - model[hip].cols[3],
                                    .start_joint = &model[hip],
                                    .mid_joint = &model[knee],
                                    .end_joint = &model[rig.places[body.legs[side].end]],
                                    .start_joint_correction = &hip_turn,
                                    .mid_joint_correction = &knee_turn};
  require(job.Run(), "solve a leg");
  turn_joint(hip, hip_turn, pose);
  turn_joint(knee, knee_turn, pose);
  rig.fill_model(pose, model, hip);
}

void solve_gaze(const Rig& rig, const Goals& goals, LocalPose& pose, Matrices& model) {
  const Body& body = rig.scene.body();
  const int head = rig.places[body.links.back().joint];
  for (const LookAtLink& link : body.links) {
    const int joint = rig.places[link.joint];
    const Float4x4 to_joint = to_joint_space(model[joint]);
    const SimdFloat4 sight = TransformVector(model[head], load(body.sight));
    SimdQuaternion turn;
    const animation::IKAimJob job{
        .target = load(goals.gaze),
        .forward = math::Normalize3(TransformVector(to_joint, sight)),
        .offset = TransformVector(to_joint, model[head].cols[3] - model[joint].cols[3]),
        .up = to_joint.cols[1],
        .weight = link.share,
        .joint = &model[joint],
        .joint_correction = &turn};
    require(job.Run(), "aim");
    turn_joint(joint, turn, pose);
    // Until the last link, only the few joints on the way to the head are needed.
    if (joint != head) {
      rig.fill_model(pose, model, joint, head);
    }
  }
  rig.fill_model(pose, model, rig.places[body.links[0].joint]);
}

std::unique_ptr<Work> start_solver(const Rig& rig, const Task& task) {
  return std::make_unique<Frames<Solver>>(rig, task);
}

}  // namespace osteon::bench::with_ozz
