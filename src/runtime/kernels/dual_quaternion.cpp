// Blends dual quaternions into a matrix for each vertex, as osteon/dual_quaternion.hpp defines it.
// The loops of skin.cpp do the rest.
//
// Every kind of run does the same arithmetic on a vertex's bones, in increasing order, and a weight
// of zero neither adds anything nor becomes the pivot. So no crack opens along a seam.
#include "osteon/dual_quaternion.hpp"

#include <cstddef>
#include <cstdint>

#include "runtime/format/mesh_format.hpp"
#include "runtime/kernels/bone_blends.hpp"
#include "runtime/kernels/vectors.hpp"
#include "runtime/kernels/vertex_math.hpp"
#include "runtime/skin/skin_job.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {
namespace {

static_assert(!kPairsBlocks);

/// The quaternions of a DualQuaternionBone, by their place in it.
enum BonePart : std::uint8_t { kReal = 0, kDual = 1, kAxes = 2, kPartCount = kAxes + 3 };
static_assert(sizeof(DualQuaternionBone) == kPartCount * sizeof(Vec4));

/// A quaternion for each lane.
struct LaneQuaternion {
  Vector at[4];
};

HWY_INLINE Vector dot4(const LaneQuaternion& a, const LaneQuaternion& b) {
  return mul_add(a.at[3], b.at[3], dot(a.at, b.at));
}

/// The bones of a block whose vertices all have the same list.
struct SharedSlots {
  const DualQuaternionBone* palette;
  const std::uint32_t* bones;

  [[nodiscard]] HWY_INLINE LaneQuaternion load(std::size_t slot, std::size_t part) const {
    const float* q = reinterpret_cast<const float*>(palette + bones[slot]) + 4 * part;
    return {{splat(q[0]), splat(q[1]), splat(q[2]), splat(q[3])}};
  }
};

/// Each vertex's own bones.
struct ScatteredSlots {
  const DualQuaternionBone* palette;
  const std::uint32_t* bones;

  [[nodiscard]] HWY_INLINE LaneQuaternion load(std::size_t slot, std::size_t part) const {
    LaneQuaternion q;
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < 4; ++i) {
      q.at[i] = load_rows(kFloats, palette, bones + slot * format::kBlockSize + i, part, 0);
    }
    transpose(q.at[0], q.at[1], q.at[2], q.at[3]);
    return q;
  }
};

/// The rotation of each vertex's heaviest bone.
template <class Slots>
HWY_INLINE LaneQuaternion find_pivot(const Slots& slots, const format::Row* weights,
                                     std::size_t slot_count, Step step) {
  LaneQuaternion pivot = slots.load(0, kReal);
  // With two bones, the other pivot could only negate the whole sum, which gives the same matrix.
  if (slot_count <= 2) {
    return pivot;
  }
  Vector heaviest = step.load(weights, slot_count);
  for (std::size_t slot = 1; slot < slot_count; ++slot) {
    const Vector weight = step.load(weights + slot, slot_count);
    const auto is_heavier = hn::Gt(weight, heaviest);
    heaviest = hn::Max(weight, heaviest);
    const LaneQuaternion real = slots.load(slot, kReal);
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < 4; ++i) {
      pivot.at[i] = hn::IfThenElse(is_heavier, real.at[i], pivot.at[i]);
    }
  }
  return pivot;
}

HWY_INLINE Vector weight_towards(const LaneQuaternion& pivot, const LaneQuaternion& real,
                                 Vector weight) {
  const auto is_opposite = hn::Lt(dot4(real, pivot), hn::Zero(kFloats));
  return hn::Xor(weight, hn::IfThenElseZero(is_opposite, splat(-0.0F)));
}

HWY_INLINE LaneMatrix matrix_of(const LaneQuaternion* sum) {
  const Vector factor = splat(2) / dot4(sum[kReal], sum[kReal]);
  const Vector* real = sum[kReal].at;
  const Vector r[] = {real[0] * factor, real[1] * factor, real[2] * factor, real[3] * factor};
  LaneMatrix matrix;
  HWY_UNROLL(4)
  for (std::size_t column = 0; column < 4; ++column) {
    const Vector* q = sum[column < 3 ? kAxes + column : std::size_t{kDual}].at;
    Vector crossed[3];
    cross(r, q, crossed);
    HWY_UNROLL(3)
    for (std::size_t row = 0; row < 3; ++row) {
      matrix.at[4 * row + column] = mul_add(r[3], q[row], neg_mul_add(q[3], r[row], crossed[row]));
    }
  }
  return matrix;
}

template <class Slots>
HWY_INLINE LaneMatrix blend_slots(Slots slots, const format::Row* weights, std::size_t slot_count,
                                  Step step) {
  const LaneQuaternion pivot = find_pivot(slots, weights, slot_count, step);
  LaneQuaternion sum[kPartCount];
  HWY_UNROLL(20)
  for (std::size_t i = 0; i < 4 * std::size_t{kPartCount}; ++i) {
    sum[i / 4].at[i % 4] = hn::Zero(kFloats);
  }
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    const Vector weight =
        weight_towards(pivot, slots.load(slot, kReal), step.load(weights + slot, slot_count));
    HWY_UNROLL(5)
    for (std::size_t part = 0; part < kPartCount; ++part) {
      const LaneQuaternion q = slots.load(slot, part);
      HWY_UNROLL(4)
      for (std::size_t i = 0; i < 4; ++i) {
        sum[part].at[i] = mul_add(q.at[i], weight, sum[part].at[i]);
      }
    }
  }
  return matrix_of(sum);
}

void blend_dual_quaternions(const SkinJob& job, const format::Run& run, std::size_t first,
                            std::size_t block_count, LaneMatrix* out) {
  static constexpr format::Row kWhole = {{1, 1, 1, 1, 1, 1, 1, 1}};
  const auto* palette = static_cast<const DualQuaternionBone*>(job.palette);
  for (std::size_t i = 0; i < block_count * kStepsPerBlock; ++i) {
    const auto [bones, weights] = BlockSlots(*job.mesh, run, first + i / kStepsPerBlock);
    const Step step{i % kStepsPerBlock * kLanes, 0};
    if (run.kind == format::RunKind::kScattered) {
      out[i] =
          blend_slots(ScatteredSlots{palette, bones + step.lane}, weights, run.slot_count, step);
    } else {
      out[i] = blend_slots(SharedSlots{palette, bones},
                           run.kind == format::RunKind::kRigid ? &kWhole : weights, run.slot_count,
                           step);
    }
  }
}

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): skin/dual_skin.cpp declares and calls it.
void skin_dual_quaternion(const SkinJob& job) noexcept { skin_with(job, blend_dual_quaternions); }

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
