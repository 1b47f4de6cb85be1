// The RMAP section: a short program that turns a pose of one skeleton into a pose of another.
#pragma once

#include <algorithm>
#include <cstdint>

#include "osteon/skeleton.hpp"
#include "runtime/format/format.hpp"

namespace osteon::format {

/// Each step's result has a place on the stack.
inline constexpr std::uint32_t kMaxRetargetSteps = 1024;

/// A quaternion (xyzw), or a vector and a spare float.
struct alignas(16) Four {
  float at[4];
};

/// `a` and `b` are the results of earlier steps, unless said otherwise. `terms` are the step's
/// five constants: mostly the columns of a matrix, and a shift.
enum class Operation : std::uint16_t {
  kConstant,  ///< The first term.
  kRead,      ///< The matrix times the rotation of the source's joint `a`.
  kAffine,    ///< The matrix times `a`, plus the shift.
  kMultiply,  ///< The quaternion product.
  kSlerp,     ///< The terms are series in (cosine - 1): first the weight of `a`, then that of `b`.
  kRotate,    ///< The vector `b`, turned by `a`.
  kAdd,       ///< The sum.
  kCarry,     ///< The point `b`, from the space of the source's joint `a` to its parent's.
  kTwist,     ///< A share, the second term's x, of the turn of `a` about the first term.
};

/// What multiplies kTwist's share, for a twist of 0 to 1 half turns. It falls smoothly to 0,
/// because at half a turn the angle changes sign.
template <class Real>
constexpr Real twist_fade(Real half_turns) noexcept {
  const Real late = std::max(half_turns - static_cast<Real>(0.7), Real{0}) / static_cast<Real>(0.3);
  return 1 - late * late * (3 - 2 * late);
}

struct Terms {
  Four at[5];
};

struct RetargetStep {
  Operation operation;
  std::uint16_t a, b;
  std::uint16_t terms;
};

/// Copies a step's result, or a source's channel, to a joint or channel of the target.
struct RetargetCopy {
  std::uint16_t from, to;
};

/// The target joint's rotation is a matrix times the source joint's: a constant rotation on each
/// side, and any mirroring.
struct RetargetLink {
  Four columns[4];
  std::uint32_t source, target;  ///< Where each pose keeps the rotation's first float.
  std::uint32_t reserved[2];
};

struct PoseKind {
  std::uint64_t skeleton_id;
  std::uint32_t joints, channels;
};

struct RetargetMap {
  PoseKind source, target;
  std::uint64_t constants_id;  ///< The stamp of a pose that holds `constants`; not zero.
  Array<float> constants;      ///< The values of a target pose.
  Array<RetargetLink> links;
  Array<Terms> terms;
  Array<RetargetStep> steps;
  Array<RetargetCopy> rotations, translations, channels;
};

/// The RFIT section: what an animator needs to carry root motion and solvers over.
struct RetargetFit {
  Quat turn;                ///< From the source's up axis and facing to the target's.
  float scale;              ///< The ratio of the legs' lengths.
  Array<JointIndex> twins;  ///< For each joint of the source, the target's or kNoJoint.
};

}  // namespace osteon::format
