// Model matrices and palettes with a character in each lane: no joint waits for its parent's
// result, and no shuffle is needed but to get in and out.
#include <hwy/cache_control.h>

#include <algorithm>

#include "runtime/crowd/batch.hpp"
#include "runtime/kernels/affine.hpp"
#include "runtime/kernels/entry_points.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {
namespace {

using layout::kBlockRows;
using layout::kRowFloats;

/// Four floats of one character, and in a wide register those of the fourth character on.
template <class Tag = Floats>
HWY_INLINE Vector load_characters(const float* values, std::size_t pose_floats) {
  if constexpr (kLanes == 4) {
    return load(values);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(Tag(), hn::LoadU(half, values + 4 * pose_floats), hn::LoadU(half, values));
  }
}

template <class Tag = Floats>
HWY_INLINE void store_characters(Vector rows, float* low, float* high) {
  hn::StoreU(low_quad(rows), kQuads, low);
  if constexpr (kLanes == 8) {
    const hn::Half<Tag> half;
    hn::StoreU(hn::UpperHalf(half, rows), half, high);
  }
}

/// Four joints, each as a pose's block would hold it if its lanes were characters.
struct JointQuartet {
  alignas(64) float joints[4][layout::kBlockFloats];

  bool is_scaled;

  HWY_INLINE void gather(const float* first_row, std::size_t pose_floats) {
    gather_rows<0, layout::kScale>(first_row, pose_floats);
    Vector differences = hn::Zero(kFloats);
    HWY_UNROLL(12)
    for (std::size_t part = 0; part < 12; ++part) {
      const float* scales = first_row + (layout::kScale + part / 4) * kRowFloats;
      differences |= load_characters(scales + part % 4 * pose_floats, pose_floats) ^ splat(1);
    }
    const hn::RebindToUnsigned<Floats> words;
    is_scaled = !hn::AllTrue(words, hn::BitCast(words, differences) == hn::Zero(words));
    if (is_scaled) {
      gather_rows<layout::kScale, kBlockRows>(first_row, pose_floats);
    }
  }

  template <std::size_t First, std::size_t End>
  HWY_INLINE void gather_rows(const float* first_row, std::size_t pose_floats) {
    HWY_UNROLL(10)
    for (std::size_t row = First; row < End; ++row) {
      Vector parts[4];
      HWY_UNROLL(4)
      for (std::size_t part = 0; part < 4; ++part) {
        parts[part] =
            load_characters(first_row + row * kRowFloats + part * pose_floats, pose_floats);
      }
      transpose(parts[0], parts[1], parts[2], parts[3]);
      HWY_UNROLL(4)
      for (std::size_t part = 0; part < 4; ++part) {
        store(parts[part], joints[part] + row * kRowFloats);
      }
    }
  }
};

/// One row of `left * right`, where `left` points at that row's four registers.
HWY_INLINE void multiply_row(const float* left, const LaneMatrices& right, Vector (&out)[4]) {
  const Vector x = load(left);
  const Vector y = load(left + kLanes);
  const Vector z = load(left + 2 * kLanes);
  HWY_UNROLL(4)
  for (std::size_t column = 0; column < 4; ++column) {
    const Vector first = column < 3 ? x * right.rows[0][column]
                                    : mul_add(x, right.rows[0][3], load(left + 3 * kLanes));
    out[column] = mul_add(z, right.rows[2][column], mul_add(y, right.rows[1][column], first));
  }
}

HWY_INLINE void store_row(const Vector (&row)[4], float* out) {
  HWY_UNROLL(4)
  for (std::size_t column = 0; column < 4; ++column) {
    store(row[column], out + column * kLanes);
  }
}

void find_model_matrices(const Batch& batch, const float* poses) {
  const std::span<const JointIndex> parents = batch.parents;
  const bool* moves = batch.plan->moves.data();
  float* model = batch.scratch;
  JointQuartet quartet;
  std::size_t gathered_end = 0;
  for (std::size_t joint = 0; joint < parents.size(); ++joint) {
    if (!moves[joint]) {
      continue;
    }
    if (joint >= gathered_end) {
      quartet.gather(poses + layout::joint_float(joint - joint % 4, 0), batch.pose_floats);
      gathered_end = joint - joint % 4 + 4;
    }
    const float* block = quartet.joints[joint % 4];
    const LaneMatrices local = quartet.is_scaled ? local_matrices(block) : rigid_matrices(block);
    float* out = model + joint * kMatrixFloats;
    if (parents[joint] == kNoJoint) {
      HWY_UNROLL(3)
      for (std::size_t row = 0; row < 3; ++row) {
        store_row(local.rows[row], out + row * 4 * kLanes);
      }
      continue;
    }
    const float* parent = model + parents[joint] * kMatrixFloats;
    HWY_UNROLL(3)
    for (std::size_t row = 0; row < 3; ++row) {
      Vector product[4];
      multiply_row(parent + row * 4 * kLanes, local, product);
      store_row(product, out + row * 4 * kLanes);
    }
  }
}

void write_products(const float* model, std::span<const Product> products,
                    Mat3x4* const* destinations) {
  Mat3x4* out[kLanes];
  std::copy_n(destinations, kLanes, out);
  // The next batch usually follows this one in memory, and is seldom in the cache.
  auto upcoming =
      reinterpret_cast<std::uintptr_t>(out[0]) + kBatchSize * products.size() * sizeof(Mat3x4);
  for (std::size_t index = 0; index < products.size(); ++index) {
    HWY_UNROLL(6)
    for (std::size_t byte = 0; byte < kLanes * sizeof(Mat3x4); byte += 64, upcoming += 64) {
      hwy::Prefetch(reinterpret_cast<const char*>(upcoming));  // NOLINT(performance-no-int-to-ptr)
    }
    const Product& product = products[index];
    if (product.repeats) {
      for (Mat3x4* matrices : out) {
        matrices[index] = matrices[index - 1];
      }
      continue;
    }
    LaneMatrices offset;
    HWY_UNROLL(12)
    for (std::size_t cell = 0; cell < 12; ++cell) {
      offset.rows[cell / 4][cell % 4] = splat(product.offset.rows[cell / 4][cell % 4]);
    }
    HWY_UNROLL(3)
    for (std::size_t row = 0; row < 3; ++row) {
      Vector rows[4];
      multiply_row(model + product.joint * kMatrixFloats + row * 4 * kLanes, offset, rows);
      transpose(rows[0], rows[1], rows[2], rows[3]);
      HWY_UNROLL(4)
      for (std::size_t lane = 0; lane < 4; ++lane) {
        store_characters(rows[lane], out[lane][index].rows[row],
                         out[lane + kLanes - 4][index].rows[row]);
      }
    }
  }
}

}  // namespace

void pose_batch(const Batch& batch) noexcept {
  for (std::size_t first = 0; first < kBatchSize; first += kLanes) {
    find_model_matrices(batch, batch.poses + first * batch.pose_floats);
    if (batch.solve_ik != nullptr) {
      batch.solve_ik(batch, first);
    }
    write_products(batch.scratch, batch.plan->palette, batch.palettes + first);
    if (batch.models[0] != nullptr) {
      write_products(batch.scratch, batch.plan->model, batch.models + first);
    }
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
