// The IK operations of a batch, with a character in each lane.
#include <algorithm>

#include "runtime/kernels/ik/lane_rig.hpp"
#include "runtime/kernels/ik/look_at.hpp"
#include "runtime/kernels/ik/two_bone.hpp"
#include "runtime/pose/ik_op.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {
namespace {

bool has_same_joints(const TwoBoneIk& a, const TwoBoneIk& b) {
  return a.limb.upper == b.limb.upper && a.limb.middle == b.limb.middle && a.limb.end == b.limb.end;
}

bool has_same_joints(const LookAtIk& a, const LookAtIk& b) {
  if (a.links.size() != b.links.size()) {
    return false;
  }
  for (std::size_t index = 0; a.links.data() != b.links.data() && index < a.links.size(); ++index) {
    if (a.links[index].joint != b.links[index].joint) {
      return false;
    }
  }
  return true;
}

/// Takes the next operation from each list where it is like `lead`, and solves them.
template <class Settings>
void solve_alike(const Batch& batch, const PoseOp& lead, std::span<const PoseOp> (&lists)[kLanes]) {
  const auto& shared = *static_cast<const Settings*>(IkOp::settings_of(lead));
  LaneRig<Settings> rig{{hn::FirstN(kFloats, 0), batch}, {}};
  std::uint8_t solved[8] = {};
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    std::span<const PoseOp>& list = lists[lane];
    rig.settings[lane] = &shared;
    if (list.empty() || &IkOp::of(list.front()) != &IkOp::of(lead)) {
      continue;
    }
    if (const auto* own = static_cast<const Settings*>(IkOp::settings_of(list.front()));
        has_same_joints(*own, shared)) {
      list = list.subspan(1);
      rig.settings[lane] = own;
      solved[0] |= static_cast<std::uint8_t>(own->weight > 0 ? 1U << lane : 0U);
    }
  }
  // Each character's own scale chooses its way.
  const Condition wanted = hn::LoadMaskBits(kFloats, solved);
  const Condition even = has_even_pivots(rig, shared);
  rig.is_solved = hn::And(even, wanted);
  if (any(rig.is_solved)) {
    solve<EvenPivot<LanePoint>>(rig, shared);
  }
  rig.is_solved = hn::AndNot(even, wanted);
  if (any(rig.is_solved)) {
    solve<Pivot<LanePoint>>(rig, shared);
  }
}

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): ik/ops.cpp declares and calls it.
void solve_ik_batch(const Batch& batch, std::size_t first_lane) noexcept {
  std::span<const PoseOp> lists[kLanes];
  std::copy_n(batch.ik_ops + first_lane, kLanes, lists);
  for (;;) {
    // The longest list leads, so that a shorter one which ends the same way can join it.
    std::span<const PoseOp> longest;
    for (const std::span<const PoseOp>& list : lists) {
      longest = list.size() > longest.size() ? list : longest;
    }
    if (longest.empty()) {
      return;
    }
    if (IkOp::of(longest.front()).solver == IkOp::Solver::kTwoBone) {
      solve_alike<TwoBoneIk>(batch, longest.front(), lists);
    } else {
      solve_alike<LookAtIk>(batch, longest.front(), lists);
    }
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
