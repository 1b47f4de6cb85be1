// A list of pose operations is a recipe for a pose, which runs on a small stack of poses. Deciding
// what to play is then separate from computing it, which one character or a whole Crowd can do
// later or never. An operation only points to its clip, pose or mask, so those must last until the
// list has been evaluated.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "osteon/blend.hpp"
#include "osteon/clip.hpp"
#include "osteon/export.hpp"
#include "osteon/ik.hpp"
#include "osteon/pose.hpp"
#include "osteon/retarget_map.hpp"

namespace osteon {

/// The most poses that a list may have on its stack at once.
inline constexpr std::size_t kMaxPoseStack = 8;

class PoseOp;

/// Edits a pose in model space, as IK and springs do. It runs on the thread that evaluates.
struct PoseSolver {
  void (*solve)(void* context, const PosedSkeleton& posed) = nullptr;
  void* context = nullptr;
};

/// A list for one skeleton, whose pose another shows.
struct Retargeting {
  RetargetMap map;
  Skeleton source;
  std::span<const PoseOp> ops{};   ///< They may not retarget in turn.
  PoseView pose{};                 ///< Of `source`. It gets their result.
  std::span<std::byte> scratch{};  ///< As for `evaluate`, and shared with no other thread.
};

/// One step of a list, which must leave exactly one pose. It refers to its clip, pose or mask, and
/// does not copy it. A walk that is 30% run is `{sample(walk, t), sample(run, u), overlay(0.3F)}`.
class OSTEON_API PoseOp {
 public:
  /// A placeholder, which fails if it is evaluated.
  PoseOp() noexcept = default;

  /// Pushes a clip's pose. The clip may be for any skeleton with no `first_difference`.
  static PoseOp sample(const Clip& clip, float time_seconds) noexcept {
    return {Kind::kSample, clip.data_, clip.offset_, time_seconds};
  }
  /// Pushes the skeleton's rest pose.
  static PoseOp rest() noexcept { return {Kind::kRest, nullptr, 0, 0}; }
  /// Pushes the caller's pose.
  static PoseOp load(const ConstPoseView& pose) noexcept;
  /// Copies the top pose to the caller's, and leaves it on the stack.
  static PoseOp store(const PoseView& pose) noexcept;

  // Each of these pops a pose and applies it to the one below, as blend.hpp's function does.
  static PoseOp overlay(float weight, Mask mask = {}) noexcept {
    return {Kind::kOverlay, mask.data(), mask.size(), weight};
  }
  static PoseOp overlay_in_model_space(float weight, Mask mask = {}) noexcept {
    return {Kind::kModelOverlay, mask.data(), mask.size(), weight};
  }
  static PoseOp add(float weight, Mask mask = {}) noexcept {
    return {Kind::kAdd, mask.data(), mask.size(), weight};
  }
  static PoseOp subtract() noexcept { return {Kind::kSubtract, nullptr, 0, 0}; }
  /// As `subtract` and `add`, but the turns are in model space, so an aim offset lifts a gun
  /// whichever way the hips face. Joints outside the mask follow their parents.
  static PoseOp subtract_in_model_space() noexcept { return {Kind::kModelSubtract, nullptr, 0, 0}; }
  static PoseOp add_in_model_space(float weight, Mask mask = {}) noexcept {
    return {Kind::kModelAdd, mask.data(), mask.size(), weight};
  }

  /// Pushes a pose that is made on another skeleton.
  static PoseOp retarget(const Retargeting& from) noexcept {
    return {Kind::kRetarget, &from, 0, 0};
  }
  /// These edit the top pose as `solve_two_bone` and `solve_look_at` do, and refer to `ik`. A Crowd
  /// solves several members at once if their lists end in such operations on the same joints.
  static PoseOp two_bone(const TwoBoneIk& ik) noexcept;
  static PoseOp look_at(const LookAtIk& ik) noexcept;
  /// Hands the top pose to a solver of the game's own.
  static PoseOp solve(const PoseSolver& solver) noexcept { return {Kind::kSolve, &solver, 0, 0}; }

 private:
  friend struct FadeOps;
  friend struct IkOp;
  friend class PoseMachine;
  friend class VisibilityMixer;
  enum class Kind : std::uint8_t {
    kNone,
    kSample,
    kRest,
    kLoad,
    kRetarget,
    kStore,  // These four leave the stack as deep as it is.
    kIk,
    kSolve,
    kGuide,
    kOverlay,
    kModelOverlay,
    kAdd,
    kModelAdd,
    kOffset,
    kSubtract,
    kModelSubtract
  };

  PoseOp(Kind kind, const void* data, std::uint64_t shape, float amount) noexcept
      : data_(data), shape_(shape), amount_(amount), kind_(kind) {}

  [[nodiscard]] bool pushes() const noexcept { return kind_ < Kind::kStore; }
  [[nodiscard]] bool pops() const noexcept { return kind_ >= Kind::kOverlay; }

  const void* data_ = nullptr;
  // A mask's size, a clip's offset, what tells a pose's skeleton, or the address of a solver.
  std::uint64_t shape_ = 0;
  float amount_ = 0;
  Kind kind_ = Kind::kNone;
};

/// The scratch memory that `evaluate` needs for this skeleton.
OSTEON_API std::size_t evaluate_scratch_bytes(const Skeleton& skeleton) noexcept;

/// Runs `ops` into `pose`, which they must not load or store. `scratch` is aligned to 16 bytes.
///
/// Fails, writing nothing, as the function behind an operation would, with kBufferTooSmall, or with
/// kInvalidArgument if the list does not fit the stack or leave one pose.
OSTEON_API Status evaluate(const Skeleton& skeleton, std::span<const PoseOp> ops,
                           std::span<std::byte> scratch, const PoseView& pose,
                           Simd simd = Simd::kBest) noexcept;

}  // namespace osteon
