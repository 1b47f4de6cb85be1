// Morphs and skins runs of blocks. One loop is compiled for each kind of output.
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/kernels/bone_blends.hpp"
#include "runtime/kernels/entry_points.hpp"
#include "runtime/kernels/vectors.hpp"
#include "runtime/kernels/vertex_math.hpp"
#include "runtime/kernels/vertex_stores.hpp"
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

/// The floats of a position, a normal and a tangent, and where each starts in a whole vertex.
constexpr std::size_t kWidths[] = {3, 3, 4};
constexpr std::size_t kStarts[] = {0, 3, 6, 10};

/// Each attribute's rows, from some block on.
struct Source {
  const Row* rows[3];

  [[nodiscard]] HWY_INLINE Source from_block(std::size_t block, std::size_t attribute_count) const {
    return {{rows[0] + block * kWidths[0],
             attribute_count > 1 ? rows[1] + block * kWidths[1] : nullptr,
             attribute_count > 2 ? rows[2] + block * kWidths[2] : nullptr}};
  }

  HWY_INLINE void load_xyz(std::size_t attribute, Step step, Vector* out) const {
    out[0] = step.load(rows[attribute], kWidths[attribute]);
    out[1] = step.load(rows[attribute] + 1, kWidths[attribute]);
    out[2] = step.load(rows[attribute] + 2, kWidths[attribute]);
  }
};

HWY_INLINE Source source_of(const format::Mesh& mesh) {
  return {{mesh.positions.data(), mesh.normals.data(), mesh.tangents.data()}};
}

/// A copy of a run's attributes, to which deltas are added.
struct MorphedRun {
  alignas(sizeof(Row)) Row rows[3][4 * format::kMaxMorphedBlocks];
};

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

/// Fills `morphed`, unless all the targets of `run` weigh zero. Returns whether it did.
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

/// Transforms vertices and writes them one after another. With `kInterleaved`, a vertex's
/// attributes follow one another in memory. With `kPacked`, the output has no gaps.
template <std::size_t kAttributes, bool kExact, bool kInterleaved, bool kPacked>
struct Writer {
  static constexpr std::size_t kAttributeCount = kAttributes;
  /// Whether blending is enough of the work to pay for one more copy of the loop.
  static constexpr bool kUnrollsPairs = kLanes >= kBlockSize && kPacked && !kExact;

  Destination outputs[3];
  bool streaming;

  HWY_INLINE void write(const LaneMatrix& matrix, const Source& source, Step step) {
    const std::size_t count = kPairsBlocks ? kBlockSize * (1 + step.extra) : kLanes;
    Vector in[3];
    Vector vertex[kStarts[kAttributes]];
    source.load_xyz(0, step, in);
    transform_point(matrix, in, vertex);
    finish<0>(vertex, count);
    if constexpr (kAttributes > 1) {
      source.load_xyz(1, step, in);
      [[maybe_unused]] Vector mirror_sign;
      if constexpr (kExact) {
        mirror_sign = transform_normal(matrix, in, vertex + kStarts[1]);
      } else {
        transform_direction(matrix, in, vertex + kStarts[1]);
      }
      finish<1>(vertex, count);
      if constexpr (kAttributes > 2) {
        Vector* tangent = vertex + kStarts[2];
        source.load_xyz(2, step, in);
        transform_direction(matrix, in, tangent);
        tangent[3] = step.load(source.rows[2] + 3, kWidths[2]);
        if constexpr (kExact) {
          normalize(tangent, hn::Zero(kFloats));
          tangent[3] = hn::Xor(tangent[3], mirror_sign);
        }
        finish<2>(vertex, count);
      }
    }
  }

  /// Stores an attribute as soon as the layout allows, which frees its registers.
  template <std::size_t kAttribute>
  HWY_INLINE void finish(const Vector* vertex, std::size_t count) {
    if constexpr (!kInterleaved) {
      append<kWidths[kAttribute]>(vertex + kStarts[kAttribute], count, outputs[kAttribute]);
    } else if constexpr (kAttribute + 1 == kAttributes) {
      append<kStarts[kAttributes]>(vertex, count, outputs[0]);
    }
  }

  template <std::size_t kCount>
  HWY_INLINE void append(const Vector* components, std::size_t count, Destination& out) const {
    if constexpr (kPacked) {
      store_packed<kCount>(components, count, out.first, streaming);
      out.first += count * kCount * sizeof(float);
    } else {
      store_strided<kCount>(components, out.first, out.stride);
      out.first += count * out.stride;
    }
  }
};

/// Skins `block_count` blocks with the matrices that `blend` gives.
template <class Blend, class Out>
HWY_INLINE void skin_blocks(Blend blend, Source source, std::size_t block_count, Out& out) {
  do {
    const std::size_t extra = kPairsBlocks && block_count > 1 ? 1 : 0;
    for (std::size_t lane = 0; lane < kBlockSize; lane += kLanes) {
      out.write(blend.matrix({lane, extra}), source, {lane, extra});
    }
    blend.advance(1 + extra);
    source = source.from_block(1 + extra, Out::kAttributeCount);
    block_count -= 1 + extra;
  } while (block_count > 0);
}

template <class Out>
HWY_NOINLINE void skin_runs(const SkinJob& job, bool streaming) {
  Out out{{job.outputs[0], job.outputs[1], job.outputs[2]}, streaming};
  const format::Mesh& mesh = *job.mesh;
  const Source stored = source_of(mesh);
  const Mat3x4* palette = job.palette;
  const std::uint32_t* all_bones = mesh.bones.data();
  const Row* all_weights = mesh.weights.data();
  MorphedRun morphed;
  for (const Run& run : job.runs) {
    Source source = stored.from_block(run.first_block, Out::kAttributeCount);
    if (HWY_UNLIKELY(run.patch_count != 0) && morph(job, run, morphed)) {
      source = {{morphed.rows[0], morphed.rows[1], morphed.rows[2]}};
    }
    const std::uint32_t* bones = all_bones + run.first_bone;
    const Row* weights = all_weights + run.first_weight;
    if (run.kind == RunKind::kRigid) {
      skin_blocks(RigidBlend{splat(palette[bones[0]])}, source, run.block_count, out);
    } else if (run.kind == RunKind::kScattered) {
      skin_blocks(ScatteredBlend{palette, bones, weights, run.slot_count}, source, run.block_count,
                  out);
    } else if (Out::kUnrollsPairs && run.slot_count == 2) {
      skin_blocks(PairBlend{&palette[bones[0]], &palette[bones[1]], weights}, source,
                  run.block_count, out);
    } else {
      skin_blocks(SharedBlend{palette, bones, weights, run.slot_count}, source, run.block_count,
                  out);
    }
  }
}

[[maybe_unused]] bool is_interleaved(const SkinJob& job) {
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
  return true;
}

template <std::size_t kAttributes, bool kExact, bool kInterleaved>
void choose_stores(const SkinJob& job) {
  bool packed = true;
  bool streaming = job.streaming;
  for (std::size_t i = 0; i < (kInterleaved ? 1 : kAttributes); ++i) {
    const auto [first, stride] = job.outputs[i];
    packed = packed && stride == (kInterleaved ? kStarts[kAttributes] : kWidths[i]) * sizeof(float);
    streaming = streaming && reinterpret_cast<std::uintptr_t>(first) % sizeof(Quad) == 0;
  }
  if (!packed) {
#if HWY_TARGET == HWY_AVX3
    avx2::skin(job);  // A store for each vertex is no faster from a wider register.
#else
    skin_runs<Writer<kAttributes, kExact, kInterleaved, false>>(job, false);
#endif
    return;
  }
  skin_runs<Writer<kAttributes, kExact, kInterleaved, true>>(job, streaming);
}

template <std::size_t kAttributes, bool kExact>
void choose_layout(const SkinJob& job) {
  if constexpr (HWY_TARGET == HWY_EMU128) {
    // Without vector stores, the special layouts gain nothing.
    skin_runs<Writer<kAttributes, kExact, false, false>>(job, false);
  } else if (kAttributes > 1 && is_interleaved(job)) {
    choose_stores<kAttributes, kExact, (kAttributes > 1)>(job);
  } else {
    choose_stores<kAttributes, kExact, false>(job);
  }
}

}  // namespace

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
