// Morphs and skins runs of blocks. One loop is compiled for each kind of output.
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/kernels/bone_blends.hpp"
#include "runtime/kernels/entry_points.hpp"
#include "runtime/kernels/skin_loop.hpp"
#include "runtime/kernels/vectors.hpp"
#include "runtime/mesh_format.hpp"
#include "runtime/skin_job.hpp"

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
  static constexpr std::size_t attribute_count = kAttributes;
  static constexpr bool exact = kExact;
  static constexpr bool interleaved = kInterleaved;
  static constexpr bool packed = kPacked;
  bool streaming;
};

struct LinearMethod {
  explicit LinearMethod(const SkinJob& job)
      : palette(static_cast<const Mat3x4*>(job.palette)),
        all_bones(job.mesh->bones.data()),
        all_weights(job.mesh->weights.data()) {}

  template <class Shape>
  HWY_INLINE void skin_run(const Run& run, const Source& source, Writer<Shape>& out) const {
    // Whether blending is enough of the work to pay for one more copy of the loop.
    constexpr bool kUnrollsPairs = kLanes >= kBlockSize && Shape::packed && !Shape::exact;
    const std::uint32_t* bones = all_bones + run.first_bone;
    const Row* weights = all_weights + run.first_weight;
    if (run.kind == RunKind::kRigid) {
      skin_blocks(RigidBlend{splat(palette[bones[0]])}, source, run.block_count, out);
    } else if (run.kind == RunKind::kScattered) {
      skin_blocks(ScatteredBlend{palette, bones, weights, run.slot_count}, source, run.block_count,
                  out);
    } else if (kUnrollsPairs && run.slot_count == 2) {
      skin_blocks(PairBlend{&palette[bones[0]], &palette[bones[1]], weights}, source,
                  run.block_count, out);
    } else {
      skin_blocks(SharedBlend{palette, bones, weights, run.slot_count}, source, run.block_count,
                  out);
    }
  }

  const Mat3x4* palette;
  const std::uint32_t* all_bones;
  const Row* all_weights;
};

bool is_interleaved(const SkinJob& job) {
  const auto address = [](const Destination& out) {
    return reinterpret_cast<std::uintptr_t>(out.first);
  };
  for (std::size_t attribute = 1; attribute < job.attribute_count; ++attribute) {
    const Destination& out = job.outputs[attribute];
    if (out.stride != job.outputs[0].stride ||
        address(out) != address(job.outputs[0]) + kStarts[attribute] * sizeof(float)) {
      return false;
    }
  }
  return job.attribute_count > 1;
}

template <std::size_t kAttributes, bool kExact, bool kInterleaved>
void choose_stores(const SkinJob& job, const OutputShape& shape) {
  if (shape.packed) {
    skin_runs<LinearMethod>(job,
                            FixedShape<kAttributes, kExact, kInterleaved, true>{shape.streaming});
  } else {
#if HWY_TARGET == HWY_AVX3
    avx2::skin(job);  // A store for each vertex is no faster from a wider register.
#else
    skin_runs<LinearMethod>(job, FixedShape<kAttributes, kExact, kInterleaved, false>{false});
#endif
  }
}

template <std::size_t kAttributes, bool kExact>
void choose_layout(const SkinJob& job) {
  if constexpr (!kHasVectorStores) {
    skin_runs<LinearMethod>(job, FixedShape<kAttributes, kExact, false, false>{false});
  } else if (const OutputShape shape = shape_of(job); shape.interleaved) {
    choose_stores<kAttributes, kExact, (kAttributes > 1)>(job, shape);
  } else {
    choose_stores<kAttributes, kExact, false>(job, shape);
  }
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

OutputShape shape_of(const SkinJob& job) {
  OutputShape shape = {job.attribute_count, job.exact, is_interleaved(job), true, job.streaming};
  for (std::size_t i = 0; i < (shape.interleaved ? 1 : job.attribute_count); ++i) {
    const auto [first, stride] = job.outputs[i];
    const std::size_t width = shape.interleaved ? kStarts[job.attribute_count] : kWidths[i];
    shape.packed = shape.packed && stride == width * sizeof(float);
    shape.streaming =
        shape.streaming && reinterpret_cast<std::uintptr_t>(first) % sizeof(Quad) == 0;
  }
  return shape;
}

void skin(const SkinJob& job) noexcept {
  if (job.attribute_count == 1) {
    choose_layout<1, false>(job);
  } else if (job.attribute_count == 2) {
    job.exact ? choose_layout<2, true>(job) : choose_layout<2, false>(job);
  } else {
    job.exact ? choose_layout<3, true>(job) : choose_layout<3, false>(job);
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
