// One character, as the Rig of a solver.
#pragma once

#include "runtime/core/access.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/ik/inherit.hpp"
#include "runtime/kernels/ik/ik_rig.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// Turns the rotation whose x is at `rows` in a pose. The product has its four parts side by side.
HWY_INLINE void add_turn(const Turn<Point>& turn, float* rows) {
  alignas(16) static constexpr float kSigns[3][4] = {
      {1, 1, -1, -1}, {-1, 1, 1, -1}, {1, -1, 1, -1}};
  const auto part = [rows](std::size_t axis) HWY_ATTR {
    return splat(rows[axis * layout::kRowFloats]) * hn::LoadDup128(kFloats, kSigns[axis]);
  };
  alignas(16) static constexpr float kLast[4] = {0, 0, 0, 1};
  const Vector xyzw = select(hn::LoadDup128(kFloats, kLast) > splat(0), turn.w, turn.v.xyz);
  const Vector product =
      mul_add(hn::Shuffle0123(xyzw), part(0), xyzw * splat(rows[3 * layout::kRowFloats])) +
      mul_add(hn::Shuffle1032(xyzw), part(1), hn::Shuffle2301(xyzw) * part(2));
  Vector square = product * product;
  square = square + hn::Shuffle2301(square);
  alignas(16) float parts[4];
  hn::Store(low_quad(product * inverse_length(square + hn::Shuffle1032(square))), kQuads, parts);
  for (std::size_t row = 0; row < 4; ++row) {
    rows[row * layout::kRowFloats] = parts[row];
  }
}

/// A turn changes both the pose and the matrices.
template <class Settings>
struct PosedRig {
  using P = Point;

  HWY_INLINE Vector number(auto get) const { return splat(setting(get, settings)); }
  HWY_INLINE P point(auto get) const { return splat_point<P>(setting(get, settings)); }
  HWY_INLINE bool is_any(auto get) const { return setting(get, settings); }
  HWY_INLINE Condition where(auto get) const { return splat(is_any(get) ? 1.0F : 0.0F) > splat(0); }

  [[nodiscard]] HWY_INLINE const Skeleton& skeleton() const { return posed.skeleton; }
  [[nodiscard]] HWY_INLINE Axes<P> axes(JointIndex joint) const {
    return transposed(rows_of<P>(posed.model[joint]));
  }
  [[nodiscard]] HWY_INLINE P position(JointIndex joint) const {
    return splat_point<P>(posed.model[joint].translation());
  }
  [[nodiscard]] HWY_INLINE Axes<P> pivot_rows(JointIndex joint) const {
    const format::Skeleton& data = Access::data(posed.skeleton);
    const JointIndex parent = data.parents[joint];
    if (HWY_LIKELY(parent != kNoJoint && data.inherit_modes[joint] == Inherit::kNormal)) {
      return rows_of<P>(posed.model[parent]);
    }
    return rows_of<P>(ik::pivot_space(posed, joint));
  }

  /// Adds a turn, which was found in the space of `pivot`, for the characters that `asks` names.
  HWY_INLINE void turn(JointIndex joint, const auto& pivot, const Turn<P>& extra,
                       Condition asks) const {
    if (!any(hn::And(asks, is_sound(extra)))) {
      return;
    }
    add_turn(pivot.own(extra),
             Access::values(posed.pose) + layout::joint_float(joint, layout::kRotation));
    const Motion<P> motion = motion_about(position(joint), pivot.change(extra));
    Vector rows[4] = {motion.axes.x.xyz, motion.axes.y.xyz, motion.axes.z.xyz,
                      motion.translation.xyz};
    transpose(rows[0], rows[1], rows[2], rows[3]);
    const RowMatrix matrix = from_rows(rows[0], rows[1], rows[2]);
    Mat3x4* model = posed.model.data();
    for_each_run(Access::data(posed.skeleton).parents.span(), joint,
                 [matrix, model](std::size_t first, std::size_t end) HWY_ATTR {
                   for (Mat3x4& below : std::span(model + first, model + end)) {
                     store_matrix(multiply(matrix, below.rows[0], 4), below);
                   }
                 });
  }

  const PosedSkeleton& posed;
  const Settings& settings;
};

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
