// The IK kernels: each solver for one character, and for a character in each lane.
#include <algorithm>

#include "runtime/kernels/ik_rigs.hpp"
#include "runtime/kernels/look_at.hpp"
#include "runtime/kernels/model_matrices.hpp"
#include "runtime/kernels/two_bone.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {
namespace {

void update_joints(std::span<const JointIndex> parents, std::size_t first, const float* pose,
                   Mat3x4* model) noexcept {
  inherit_normally(parents, first, pose, model);
}

void two_bone(const PosedSkeleton& posed, const TwoBoneIk& ik) noexcept {
  solve_two_bone(PosedRig<TwoBoneIk>{posed, ik});
}

void look_at(const PosedSkeleton& posed, const LookAtIk& ik) noexcept {
  solve_look_at(PosedRig<LookAtIk>{posed, ik}, posed.skeleton.space());
}

std::span<const IkLane> register_from(std::span<const IkLane> lanes, std::size_t first) {
  return lanes.subspan(first, std::min(kLanes, lanes.size() - first));
}

void two_bone_lanes(const Skeleton& skeleton, std::span<const IkLane> lanes) noexcept {
  for (std::size_t first = 0; first < lanes.size(); first += kLanes) {
    solve_two_bone(LaneRig<TwoBoneIk>(Access::data(skeleton), register_from(lanes, first)));
  }
}

void look_at_lanes(const Skeleton& skeleton, std::span<const IkLane> lanes) noexcept {
  for (std::size_t first = 0; first < lanes.size(); first += kLanes) {
    solve_look_at(LaneRig<LookAtIk>(Access::data(skeleton), register_from(lanes, first)),
                  skeleton.space());
  }
}

}  // namespace

extern const IkKernels kIkKernels;
const IkKernels kIkKernels = {update_joints, two_bone, look_at, two_bone_lanes, look_at_lanes};

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
