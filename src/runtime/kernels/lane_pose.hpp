// Transforms and quaternions, with a joint in each lane.
#pragma once

#include <cstddef>

#include "runtime/kernels/vectors.hpp"
#include "runtime/pose/pose_layout.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

struct LaneQuat {
  Vector x, y, z, w;
};

/// `rows` points at the first of four rows of a pose.
HWY_INLINE LaneQuat load_quat(const float* rows) {
  return {load(rows), load(rows + layout::kRowFloats), load(rows + 2 * layout::kRowFloats),
          load(rows + 3 * layout::kRowFloats)};
}

HWY_INLINE void store_quat(const LaneQuat& q, float* rows) {
  store(q.x, rows);
  store(q.y, rows + layout::kRowFloats);
  store(q.z, rows + 2 * layout::kRowFloats);
  store(q.w, rows + 3 * layout::kRowFloats);
}

HWY_INLINE Vector dot(const LaneQuat& a, const LaneQuat& b) {
  return mul_add(a.x, b.x, a.y * b.y) + mul_add(a.z, b.z, a.w * b.w);
}

HWY_INLINE LaneQuat scaled(const LaneQuat& q, Vector factor) {
  return {q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

HWY_INLINE LaneQuat normalized(const LaneQuat& q) { return scaled(q, inverse_sqrt(dot(q, q))); }

/// `value`, negated where `sign` is negative.
HWY_INLINE Vector flip_by(Vector value, Vector sign) {
  return hn::Xor(value, hn::And(sign, splat(-0.0F)));
}

/// `sum + q * factor`
HWY_INLINE LaneQuat add_scaled(const LaneQuat& sum, const LaneQuat& q, Vector factor) {
  return {mul_add(q.x, factor, sum.x), mul_add(q.y, factor, sum.y), mul_add(q.z, factor, sum.z),
          mul_add(q.w, factor, sum.w)};
}

HWY_INLINE LaneQuat conjugate(const LaneQuat& q) {
  return {hn::Neg(q.x), hn::Neg(q.y), hn::Neg(q.z), q.w};
}

HWY_INLINE LaneQuat multiply(const LaneQuat& a, const LaneQuat& b) {
  return {neg_mul_add(a.z, b.y, mul_add(a.y, b.z, mul_add(a.x, b.w, a.w * b.x))),
          neg_mul_add(a.x, b.z, mul_add(a.z, b.x, mul_add(a.y, b.w, a.w * b.y))),
          neg_mul_add(a.y, b.x, mul_add(a.x, b.y, mul_add(a.z, b.w, a.w * b.z))),
          neg_mul_add(a.z, b.z, neg_mul_add(a.y, b.y, neg_mul_add(a.x, b.x, a.w * b.w)))};
}

HWY_INLINE LaneQuat select(hn::Mask<Floats> where, const LaneQuat& yes, const LaneQuat& no) {
  return {hn::IfThenElse(where, yes.x, no.x), hn::IfThenElse(where, yes.y, no.y),
          hn::IfThenElse(where, yes.z, no.z), hn::IfThenElse(where, yes.w, no.w)};
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
