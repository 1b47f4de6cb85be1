// The memory in which an animator evaluates its operations. Nothing in it outlives a call, so a
// small skeleton's is on the stack: that is in the cache already, and is each thread's own.
#pragma once

#include <cstddef>
#include <span>

#include "animator/hints.hpp"
#include "osteon/animator.hpp"
#include "runtime/core/access.hpp"

namespace osteon::animation {

class Scratch {
 public:
  /// Beside what `evaluate` needs, for the fades that store a pose.
  static constexpr std::size_t kSparePoses = 3;

  static bool fits_on_stack(const Skeleton& skeleton) noexcept {
    return Animator::scratch_bytes(skeleton) <= kStackBytes;
  }

  /// Returns `work(scratch)`. `given` has `Animator::scratch_bytes`, and then little stack is
  /// needed, or is empty if that fits on the stack.
  template <class Work>
  static auto use(const Skeleton& skeleton, std::span<std::byte> given, const Work& work) noexcept {
    return given.empty() ? use_stack(skeleton, work) : work(Scratch(skeleton, given));
  }

  /// Its contents are undefined.
  [[nodiscard]] PoseView spare(std::size_t index) const noexcept {
    float* pose =
        floats(evaluate_scratch_bytes(skeleton_) + index * PoseView::size_bytes(skeleton_));
    layout::set_stamp(shape(), 0, pose);
    return Access::view(skeleton_, pose);
  }

  Status evaluate(std::span<const PoseOp> ops, const PoseView& pose, Simd simd) const noexcept {
    return osteon::evaluate(skeleton_, ops, bytes_, pose, simd);
  }

 private:
  /// Enough for 72 joints.
  static constexpr std::size_t kStackBytes = std::size_t{40} * 1024;

  Scratch(const Skeleton& skeleton, std::span<std::byte> bytes) noexcept
      : skeleton_(skeleton), bytes_(bytes) {}

  template <class Work>
  OSTEON_OUT_OF_LINE static auto use_stack(const Skeleton& skeleton, const Work& work) noexcept {
    alignas(64) std::byte stack[kStackBytes];
    const Scratch scratch(skeleton, stack);
    // The scratch starts with poses. A stamp that an earlier call left on the stack would vouch for
    // joints that have since been overwritten.
    const layout::Shape own = scratch.shape();
    for (std::size_t pose = 0; pose <= kMaxPoseStack; ++pose) {
      layout::set_stamp(own, 0,
                        scratch.floats(0) + pose * layout::float_count(own.joints, own.channels));
    }
    return work(scratch);
  }

  [[nodiscard]] layout::Shape shape() const noexcept {
    return {skeleton_.joint_count(), skeleton_.channel_count()};
  }
  [[nodiscard]] float* floats(std::size_t offset) const noexcept {
    return reinterpret_cast<float*>(bytes_.data() + offset);
  }

  Skeleton skeleton_;
  std::span<std::byte> bytes_;
};

}  // namespace osteon::animation
