// Morphs and skins runs of blocks. Each common kind of output has loops of its own.
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "runtime/format/mesh_format.hpp"
#include "runtime/kernels/bone_blends.hpp"
#include "runtime/kernels/entry_points.hpp"
#include "runtime/kernels/skin_loop.hpp"
#include "runtime/kernels/vectors.hpp"
#include "runtime/skin/skin_job.hpp"

#if HWY_TARGET == HWY_AVX3
namespace osteon::avx2 {
// NOLINTNEXTLINE(misc-use-internal-linkage): the AVX2 build of this file defines it.
void skin(const SkinJob& job) noexcept;
}  // namespace osteon::avx2
#endif

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {
namespace {

using format::kBlockSize;
using format::Row;
using format::Run;
using format::RunKind;

void add_patch(const SkinJob& job, const format::Patch& patch, float weight, MorphedRun& morphed) {
  const std::size_t attribute_count = HWY_MIN(job.attribute_count, patch.attribute_count);
  const hn::CappedTag<float, kBlockSize> tag;
  const Row* deltas = &job.mesh->deltas[patch.first_delta];
  for (unsigned blocks = patch.blocks; blocks != 0; blocks &= blocks - 1) {
    const auto block = static_cast<std::size_t>(std::countr_zero(blocks));
    for (std::size_t attribute = 0; attribute < attribute_count; ++attribute) {
      const float* delta = deltas[3 * attribute].lanes;
      float* value = morphed.rows[attribute][block * kWidths[attribute]].lanes;
      HWY_UNROLL(6)
      for (std::size_t i = 0; i < 3 * kBlockSize; i += hn::MaxLanes(tag)) {
        const auto sum =
            mul_add(hn::LoadU(tag, delta + i), hn::Set(tag, weight), hn::LoadU(tag, value + i));
        hn::StoreU(sum, tag, value + i);
      }
    }
    deltas += 3 * patch.attribute_count;
  }
}

template <std::size_t kAttributes, bool kExact, bool kInterleaved, bool kPacked>
struct FixedShape {
  // NOLINTBEGIN(readability-identifier-naming): these stand in for OutputShape's members.
  static constexpr std::size_t attribute_count = kAttributes;
  static constexpr bool exact = kExact;
  static constexpr bool interleaved = kInterleaved;
  static constexpr bool packed = kPacked;
  // NOLINTEND(readability-identifier-naming)
  bool streaming;
};

/// The one loop for rare kinds of run and of output.
HWY_NOINLINE void skin_any(const AnyBlend& blend, const Source& source, std::size_t block_count,
                           Writer<OutputShape>& out) {
  Writer<OutputShape> in_registers = out;
  skin_blocks(blend, source, block_count, in_registers);
  out = in_registers;
}

/// Passes copies, so that the caller's loops can keep the originals in registers.
template <class Shape>
HWY_INLINE void skin_any(const AnyBlend& blend, Source source, std::size_t block_count,
                         Writer<Shape>& out) {
  Writer<OutputShape> any{{Shape::attribute_count, Shape::exact, Shape::interleaved, Shape::packed,
                           out.shape.streaming},
                          {out.outputs[0], out.outputs[1], out.outputs[2]}};
  skin_any(blend, source, block_count, any);
  HWY_UNROLL(3)
  for (std::size_t i = 0; i < 3; ++i) {
    out.outputs[i].first = any.outputs[i].first;
  }
}

struct LinearMethod {
  explicit LinearMethod(const SkinJob& job)
      : palette(static_cast<const Mat3x4*>(job.palette)),
        all_bones(job.mesh->bones.data()),
        all_weights(job.mesh->weights.data()) {}

  template <class Shape>
  HWY_INLINE void skin_run(const Run& run, const Source& source, Writer<Shape>& out) const {
    const std::uint32_t* bones = all_bones + run.first_bone;
    const Row* weights = all_weights + run.first_weight;
    if constexpr (!std::is_same_v<Shape, OutputShape>) {
      // Whether blending is enough of the work to pay for one more copy of the loop.
      constexpr bool kUnrollsPairs = kLanes >= kBlockSize && Shape::packed && !Shape::exact;
      if (run.kind == RunKind::kRigid) {
        skin_blocks(RigidBlend{splat(palette[bones[0]])}, source, run.block_count, out);
        return;
      }
      if (HWY_LIKELY(run.kind == RunKind::kShared)) {
        if (kUnrollsPairs && run.slot_count == 2) {
          skin_blocks(PairBlend{&palette[bones[0]], &palette[bones[1]], weights}, source,
                      run.block_count, out);
        } else {
          skin_blocks(SharedBlend{palette, bones, weights, run.slot_count}, source, run.block_count,
                      out);
        }
        return;
      }
    }
    skin_any({palette, bones, weights, run.slot_count, run.kind}, source, run.block_count, out);
  }

  const Mat3x4* palette;
  const std::uint32_t* all_bones;
  const Row* all_weights;
};

/// Loops take kilobytes, so a shape gets its own only where that makes it much faster.
template <std::size_t kAttributes, bool kExact>
void choose_loop(const SkinJob& job, const OutputShape& shape) {
#if HWY_TARGET == HWY_EMU128 || HWY_TARGET == HWY_SSE4
  // Arithmetic takes the time here, so strided stores serve every layout about as well.
  if constexpr (!kExact && kAttributes < 3) {
    if (!kHasVectorStores || !shape.streaming) {
      skin_runs<LinearMethod>(job, FixedShape<kAttributes, kExact, false, false>{});
      return;
    }
  }
  skin_runs<LinearMethod>(job, shape);
#else
  constexpr bool kSeveral = kAttributes > 1;
  if (shape.packed && shape.interleaved) {
    skin_runs<LinearMethod>(job, FixedShape<kAttributes, kExact, kSeveral, true>{shape.streaming});
  } else if (shape.packed) {
    skin_runs<LinearMethod>(job, FixedShape<kAttributes, kExact, false, true>{shape.streaming});
  } else {
#if HWY_TARGET == HWY_AVX3
    avx2::skin(job);  // A store for each vertex is no faster from a wider register.
#else
    if (shape.interleaved || !kSeveral) {
      skin_runs<LinearMethod>(job, FixedShape<kAttributes, kExact, kSeveral, false>{});
    } else if constexpr (kAttributes == 2) {
      skin_runs<LinearMethod>(job, FixedShape<kAttributes, kExact, false, false>{});
    } else {
      skin_runs<LinearMethod>(job, shape);
    }
#endif
  }
#endif
}

}  // namespace

HWY_NOINLINE bool morph(const SkinJob& job, const Run& run, MorphedRun& morphed) {
  if (job.channels == nullptr) {
    return false;
  }
  const format::Mesh& mesh = *job.mesh;
  const Source source = source_of(mesh).from_block(run.first_block, job.attribute_count);
  bool is_filled = false;
  for (const format::Patch& patch : mesh.patches.span().subspan(run.first_patch, run.patch_count)) {
    const float weight = job.channels[mesh.target_channels[patch.target]];
    if (weight == 0) {
      continue;
    }
    for (std::size_t attribute = 0; !is_filled && attribute < job.attribute_count; ++attribute) {
      std::memcpy(morphed.rows[attribute], source.rows[attribute],
                  run.block_count * kWidths[attribute] * sizeof(Row));
    }
    is_filled = true;
    add_patch(job, patch, weight, morphed);
  }
  return is_filled;
}

void skin(const SkinJob& job) noexcept {
  const OutputShape shape = shape_of(job);
  if (job.attribute_count == 1) {
    choose_loop<1, false>(job, shape);
  } else if (job.attribute_count == 2) {
    job.exact ? choose_loop<2, true>(job, shape) : choose_loop<2, false>(job, shape);
  } else {
    job.exact ? choose_loop<3, true>(job, shape) : choose_loop<3, false>(job, shape);
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
