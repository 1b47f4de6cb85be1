#include "runtime/pose/pose_machine.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/core/access.hpp"
#include "runtime/format/clip_file.hpp"
#include "runtime/format/retarget_format.hpp"
#include "runtime/pose/checks.hpp"
#include "runtime/pose/ik_op.hpp"
#include "runtime/pose/model_additive.hpp"
#include "runtime/pose/model_overlay.hpp"
#include "runtime/pose/skeleton_match.hpp"

namespace osteon {
namespace {

/// Tells a pose's skeleton in the one word that a PoseOp has for it. Only the low half of the id
/// fits, but both counts do, so a pose of another size can never pass for this one.
std::uint64_t pose_signature(std::uint64_t skeleton_id, layout::Shape shape) noexcept {
  return skeleton_id << 32 | shape.joints << 16 | shape.channels;
}

Status check_scratch(const Skeleton& skeleton, std::span<const std::byte> scratch) noexcept {
  if (scratch.size() < evaluate_scratch_bytes(skeleton)) {
    return {Code::kBufferTooSmall, "evaluating needs evaluate_scratch_bytes of scratch memory"};
  }
  if (reinterpret_cast<std::uintptr_t>(scratch.data()) % format::kAlignment != 0) {
    return {Code::kInvalidArgument, "scratch memory must be aligned to 16 bytes"};
  }
  return {};
}

}  // namespace

PoseOp PoseOp::load(const ConstPoseView& pose) noexcept {
  return {Kind::kLoad, Access::values(pose),
          pose_signature(Access::skeleton_id(pose), Access::shape(pose)), 0};
}

PoseOp PoseOp::store(const PoseView& pose) noexcept {
  PoseOp op = load(pose);
  op.kind_ = Kind::kStore;
  return op;
}

PoseMachine::PoseMachine(const Skeleton& skeleton, const Kernels& kernels, float* scratch) noexcept
    : skeleton_(skeleton),
      kernels_(&kernels),
      scratch_(scratch),
      skeleton_id_(skeleton.id()),
      shape_{skeleton.joint_count(), skeleton.channel_count()},
      pose_floats_(layout::float_count(shape_.joints, shape_.channels)) {}

inline bool PoseMachine::is_own(const format::Clip& clip) const noexcept {
  return clip.skeleton_id == skeleton_id_ && clip.joint_count == shape_.joints &&
         clip.channel_count == shape_.channels;
}

bool PoseMachine::fits_by_name(const format::Clip& clip, std::size_t offset) const noexcept {
  if (offset == 0) {
    return false;
  }
  const Skeleton own = ClipFile(clip, offset).skeleton();
  return clip.skeleton_id == own.id() && clip.joint_count == own.joint_count() &&
         clip.channel_count == own.channel_count() && !first_difference(own, skeleton_);
}

void PoseMachine::sample_by_name(const PoseOp& op, float* pose) const noexcept {
  const auto& clip = *static_cast<const format::Clip*>(op.data_);
  float* own = scratch_ + kMaxPoseStack * pose_floats_;
  layout::set_stamp({clip.joint_count, clip.channel_count}, 0, own);
  kernels_->sample(clip, op.amount_, own);
  carry_pose(ClipFile(clip, static_cast<std::size_t>(op.shape_)).skeleton(), own, skeleton_, pose);
}

Status PoseMachine::check_retargeting(const Retargeting& from) const noexcept {
  const format::RetargetMap& map = Access::data(from.map);
  if (map.target.skeleton_id != skeleton_id_ || map.target.joints != shape_.joints ||
      map.target.channels != shape_.channels || !is_pose_of(from.source, from.pose) ||
      !Access::matches(from.pose, map.source.skeleton_id, map.source.joints, map.source.channels)) {
    return {Code::kSkeletonMismatch, "a retargeting map was baked for other skeletons"};
  }
  if (std::any_of(from.ops.begin(), from.ops.end(),
                  [](const PoseOp& op) { return op.kind_ == PoseOp::Kind::kRetarget; })) {
    return {Code::kInvalidArgument, "a retargeted list retargets too"};
  }
  const Status status = check_scratch(from.source, from.scratch);
  return status.ok() ? PoseMachine(from.source, *kernels_, nullptr)
                           .check(from.ops, Access::values(from.pose))
                     : status;
}

inline Status PoseMachine::check_operands(const PoseOp& op, const float* result) const noexcept {
  switch (op.kind_) {
    case PoseOp::Kind::kSample: {
      const auto& clip = *static_cast<const format::Clip*>(op.data_);
      if (!is_own(clip) && !fits_by_name(clip, static_cast<std::size_t>(op.shape_))) {
        return {Code::kSkeletonMismatch, "a clip is empty or was baked for another skeleton"};
      }
      return std::isfinite(op.amount_) ? Status{}
                                       : Status{Code::kInvalidArgument, "a time is not finite"};
    }
    case PoseOp::Kind::kLoad:
    case PoseOp::Kind::kStore:
    case PoseOp::Kind::kGuide:
      if (op.shape_ != pose_signature(skeleton_id_, shape_)) {
        return kOtherSkeleton;
      }
      return op.data_ != result
                 ? Status{}
                 : Status{Code::kInvalidArgument, "a list loads or stores its own result"};
    case PoseOp::Kind::kOverlay:
    case PoseOp::Kind::kModelOverlay:
      return check_overlay(op.amount_, op.shape_, shape_);
    case PoseOp::Kind::kRetarget:
      return check_retargeting(*static_cast<const Retargeting*>(op.data_));
    case PoseOp::Kind::kIk:
      return IkOp::of(op).check(skeleton_, op.data_);
    case PoseOp::Kind::kSolve:
      return static_cast<const PoseSolver*>(op.data_)->solve != nullptr
                 ? Status{}
                 : Status{Code::kInvalidArgument, "a solver has no function"};
    case PoseOp::Kind::kAdd:
    case PoseOp::Kind::kModelAdd:
    case PoseOp::Kind::kOffset:
      return check_add(op.amount_, op.shape_, shape_);
    case PoseOp::Kind::kRest:
    case PoseOp::Kind::kSubtract:
    case PoseOp::Kind::kModelSubtract:
      return {};
    case PoseOp::Kind::kNone:
      break;
  }
  return {Code::kInvalidArgument, "a pose operation was never set"};
}

Status PoseMachine::check(std::span<const PoseOp> ops, const float* result) const noexcept {
  std::size_t depth = 0;
  for (const PoseOp& op : ops) {
    if (const Status status = check_operands(op, result); !status.ok()) {
      return status;
    }
    if (op.pushes()) {
      if (++depth > kMaxPoseStack) {
        return {Code::kInvalidArgument, "a list has more than kMaxPoseStack poses at once"};
      }
      continue;
    }
    const std::size_t operands = op.pops() ? 2 : 1;
    if (depth < operands) {
      return {Code::kInvalidArgument, "a pose operation has too few poses before it"};
    }
    depth -= operands - 1;
  }
  if (depth != 1) {
    return {Code::kInvalidArgument, "a list of pose operations must leave exactly one pose"};
  }
  return {};
}

inline float* PoseMachine::copy(const float* from, float* to) const noexcept {
  if (from != to) {
    std::copy_n(from, pose_floats_, to);
  }
  return to;
}

float* PoseMachine::model_scratch() const noexcept {
  static_assert(sizeof(ModelAdditive::Turns) == sizeof(Mat3x4));
  constexpr std::size_t kSpareFloats = kSpareClipBytes / sizeof(float);
  return scratch_ + (kMaxPoseStack + 1) * pose_floats_ + kSpareFloats;
}

void PoseMachine::run_rare(const PoseOp& op, bool follows_ik, const float** stack,
                           std::size_t& depth, float* result) const noexcept {
  using Kind = PoseOp::Kind;
  if (op.kind_ == Kind::kStore) {
    for (std::size_t level = 0; level + 1 < depth; ++level) {
      if (stack[level] == op.data_) {
        stack[level] = copy(stack[level], slot(level, result));  // It was loaded before this store.
      }
    }
    copy(stack[depth - 1], static_cast<float*>(const_cast<void*>(op.data_)));
    return;
  }
  depth = op.pushes() ? depth + 1 : depth - (op.pops() ? 1 : 0);
  float* pose = slot(depth - 1, result);
  const float* base = std::exchange(stack[depth - 1], pose);
  if (op.kind_ == Kind::kRest) {
    static_cast<void>(
        PoseView::create(skeleton_, std::as_writable_bytes(std::span(pose, pose_floats_))));
  } else if (op.kind_ == Kind::kRetarget) {
    const auto& from = *static_cast<const Retargeting*>(op.data_);
    PoseMachine(from.source, *kernels_, reinterpret_cast<float*>(from.scratch.data()))
        .run(from.ops, Access::values(from.pose));
    static_cast<void>(retarget(from.map, from.pose, Access::view(skeleton_, pose)));
  } else if (op.kind_ == Kind::kSolve || op.kind_ == Kind::kIk) {
    const std::span model(reinterpret_cast<Mat3x4*>(model_scratch()), shape_.joints);
    if (!follows_ik) {
      kernels_->local_to_model(Access::data(skeleton_), copy(base, pose), model.data());
    }
    const PosedSkeleton posed{skeleton_, Access::view(skeleton_, pose), model, kernels_->simd};
    if (op.kind_ == Kind::kIk) {
      IkOp::of(op).solve(posed, op.data_);
    } else {
      const auto& solver = *static_cast<const PoseSolver*>(op.data_);
      solver.solve(solver.context, posed);
    }
  } else {
    const PoseLayer layer{
        stack[depth], op.amount_,
        Mask(static_cast<const float*>(op.data_), static_cast<std::size_t>(op.shape_))};
    const ModelAdditive additive{*kernels_, skeleton_.parents(),
                                 reinterpret_cast<ModelAdditive::Turns*>(model_scratch())};
    if (op.kind_ == Kind::kModelOverlay) {
      model_overlay(skeleton_.parents(), shape_, base, layer, pose);
    } else if (op.kind_ == Kind::kModelAdd) {
      additive.add(shape_, base, layer, pose);
    } else {
      additive.subtract(shape_, base, layer, pose);
    }
  }
}

void PoseMachine::run(std::span<const PoseOp> ops, float* result) const noexcept {
  using Kind = PoseOp::Kind;
  const float* stack[kMaxPoseStack] = {};
  std::size_t depth = 0;
  const float* guide = nullptr;
  const auto mix = [&](Kernels::Mix kernel, const PoseOp& op) {
    const float* top = stack[--depth];
    const Mask mask(static_cast<const float*>(op.data_), static_cast<std::size_t>(op.shape_));
    float* pose = slot(depth - 1, result);
    kernel(shape_, stack[depth - 1],
           {top, op.amount_, mask, std::exchange(guide, nullptr), op.kind_ == Kind::kOffset}, pose);
    stack[depth - 1] = pose;
  };
  for (const PoseOp& op : ops) {
    if (op.kind_ == Kind::kSample) {
      // The first clip has a slot that no mix overwrites, so its constants can stay from last time.
      float* pose = slot(depth == 0 && ops.size() > 1 ? kMaxPoseStack : depth, result);
      if (const auto& clip = *static_cast<const format::Clip*>(op.data_); is_own(clip)) {
        kernels_->sample(clip, op.amount_, pose);
      } else {
        sample_by_name(op, pose);
      }
      stack[depth++] = pose;
    } else if (op.kind_ == Kind::kOverlay) {
      mix(kernels_->overlay, op);
    } else if (op.kind_ == Kind::kAdd || op.kind_ == Kind::kOffset) {
      mix(kernels_->add, op);
    } else if (op.kind_ == Kind::kSubtract) {
      mix(kernels_->subtract, op);
    } else if (op.kind_ == Kind::kLoad) {
      stack[depth++] = static_cast<const float*>(op.data_);
    } else if (op.kind_ == Kind::kGuide) {
      guide = static_cast<const float*>(op.data_);
    } else {
      run_rare(op, &op != ops.data() && (&op - 1)->kind_ == Kind::kIk, stack, depth, result);
    }
  }
  copy(stack[0], result);
}

std::size_t evaluate_scratch_bytes(const Skeleton& skeleton) noexcept {
  return (kMaxPoseStack + 1) * PoseView::size_bytes(skeleton) + kSpareClipBytes +
         skeleton.joint_count() * sizeof(Mat3x4);
}

Status evaluate(const Skeleton& skeleton, std::span<const PoseOp> ops, std::span<std::byte> scratch,
                const PoseView& pose, Simd simd) noexcept {
  const Kernels* kernels = kernels_for(simd);
  if (kernels == nullptr) {
    return kUnsupportedSimd;
  }
  if (!is_pose_of(skeleton, pose)) {
    return kOtherSkeleton;
  }
  if (const Status status = check_scratch(skeleton, scratch); !status.ok()) {
    return status;
  }
  const PoseMachine machine(skeleton, *kernels, reinterpret_cast<float*>(scratch.data()));
  const Status status = machine.check(ops, Access::values(pose));
  if (status.ok()) {
    machine.run(ops, Access::values(pose));
  }
  return status;
}

}  // namespace osteon
