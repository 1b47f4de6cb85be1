// Morphs and skins runs of blocks. One loop is compiled for each kind of output.
#include <hwy/cache_control.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/kernels/entry_points.hpp"
#include "runtime/kernels/vectors.hpp"
#include "runtime/kernels/vertex_math.hpp"
#include "runtime/kernels/vertex_stores.hpp"
#include "runtime/mesh_format.hpp"
#include "runtime/skin_job.hpp"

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
};

/// A copy of a run's attributes, to which deltas are added.
struct MorphedRun {
  alignas(sizeof(Row)) Row rows[3][4 * format::kMaxMorphedBlocks];
};

HWY_INLINE Source source_of(const format::Mesh& mesh, const Run& run, std::size_t attribute_count) {
  const std::size_t block = run.first_block;
  return {{mesh.positions.data() + block * kWidths[0],
           attribute_count > 1 ? mesh.normals.data() + block * kWidths[1] : nullptr,
           attribute_count > 2 ? mesh.tangents.data() + block * kWidths[2] : nullptr}};
}

void add_patch(const SkinJob& job, const format::Patch& patch, float weight, MorphedRun& morphed) {
  const std::size_t attribute_count = HWY_MIN(job.attribute_count, patch.attribute_count);
  const Row* deltas = &job.mesh->deltas[patch.first_delta];
  for (unsigned blocks = patch.blocks; blocks != 0; blocks &= blocks - 1) {
    const auto block = static_cast<std::size_t>(std::countr_zero(blocks));
    for (std::size_t attribute = 0; attribute < attribute_count; ++attribute) {
      const float* delta = deltas[3 * attribute].lanes;
      float* value = morphed.rows[attribute][block * kWidths[attribute]].lanes;
      HWY_UNROLL(6)
      for (std::size_t i = 0; i < 3 * kBlockSize; i += kLanes) {
        store(mul_add(load(delta + i), splat(weight), load(value + i)), value + i);
      }
    }
    deltas += 3 * patch.attribute_count;
  }
}

/// The attributes of `run`: the stored ones if all its targets weigh zero, else in `morphed`.
HWY_NOINLINE Source morph(const SkinJob& job, const Run& run, MorphedRun& morphed) {
  const format::Mesh& mesh = *job.mesh;
  Source source = source_of(mesh, run, job.attribute_count);
  for (const format::Patch& patch : mesh.patches.span().subspan(run.first_patch, run.patch_count)) {
    const float weight = job.channels[mesh.target_channels[patch.target]];
    if (weight == 0) {
      continue;
    }
    if (source.rows[0] != morphed.rows[0]) {
      for (std::size_t attribute = 0; attribute < job.attribute_count; ++attribute) {
        std::memcpy(morphed.rows[attribute], source.rows[attribute],
                    run.block_count * kWidths[attribute] * sizeof(Row));
        source.rows[attribute] = morphed.rows[attribute];
      }
    }
    add_patch(job, patch, weight, morphed);
  }
  return source;
}

/// Transforms blocks and writes them one after another. `kInterleaved` means that a vertex's
/// attributes follow one another in memory.
template <std::size_t kAttributes, bool kExact, bool kInterleaved, Stores kStores>
struct Writer {
  static constexpr std::size_t kAttributeCount = kAttributes;

  Destination outputs[3];

  HWY_INLINE void write(const LaneMatrix& matrix, const Source& source, std::size_t lane) {
    Vector vertex[kStarts[kAttributes]];
    transform_point(matrix, source.rows[0]->lanes + lane, vertex);
    finish<0>(vertex);
    if constexpr (kAttributes > 1) {
      Vector mirror_sign = hn::Zero(kFloats);
      if constexpr (kExact) {
        mirror_sign = transform_normal(matrix, source.rows[1]->lanes + lane, vertex + kStarts[1]);
      } else {
        transform_direction(matrix, source.rows[1]->lanes + lane, vertex + kStarts[1]);
      }
      finish<1>(vertex);
      if constexpr (kAttributes > 2) {
        Vector* tangent = vertex + kStarts[2];
        transform_direction(matrix, source.rows[2]->lanes + lane, tangent);
        tangent[3] = load(source.rows[2][3].lanes + lane);
        if constexpr (kExact) {
          normalize(tangent, hn::Zero(kFloats));
          tangent[3] = hn::Xor(tangent[3], mirror_sign);
        }
        finish<2>(vertex);
      }
    }
  }

  /// Stores an attribute as soon as the layout allows, which frees its registers.
  template <std::size_t kAttribute>
  HWY_INLINE void finish(const Vector* vertex) {
    if constexpr (!kInterleaved) {
      Destination& out = outputs[kAttribute];
      store_vertices<kWidths[kAttribute], kStores>(vertex + kStarts[kAttribute], out.first,
                                                   out.stride);
    } else if constexpr (kAttribute + 1 == kAttributes) {
      store_vertices<kStarts[kAttributes], kStores>(vertex, outputs[0].first, outputs[0].stride);
    }
  }

  HWY_INLINE static void next_block(Source& source) {
    HWY_UNROLL(3)
    for (std::size_t attribute = 0; attribute < kAttributes; ++attribute) {
      source.rows[attribute] += kWidths[attribute];
    }
  }
};

template <RunKind kKind, class Out>
HWY_INLINE void skin_run(const SkinJob& job, const Run& run, Source source, Out& out) {
  const Mat3x4* palette = job.palette;
  const std::uint32_t* bones = job.mesh->bones.data() + run.first_bone;
  const Row* weights = job.mesh->weights.data() + run.first_weight;
  const std::size_t slot_count = run.slot_count;
  const LaneMatrix rigid = splat(palette[bones[0]]);
  for (std::size_t left = run.block_count; left > 0; --left) {
    for (std::size_t lane = 0; lane < kBlockSize; lane += kLanes) {
      if constexpr (kKind == RunKind::kRigid) {
        out.write(rigid, source, lane);
      } else if constexpr (kKind == RunKind::kShared) {
        out.write(blend_shared(palette, bones, weights, slot_count, lane), source, lane);
      } else {
        out.write(blend_scattered(palette, bones, weights, slot_count, lane), source, lane);
      }
    }
    Out::next_block(source);
    weights += kKind == RunKind::kRigid ? 0 : slot_count;
    bones += kKind == RunKind::kScattered ? slot_count * kBlockSize : 0;
  }
}

template <class Out>
HWY_NOINLINE void skin_runs(const SkinJob& job) {
  Out out{{job.outputs[0], job.outputs[1], job.outputs[2]}};
  MorphedRun morphed;
  for (const Run& run : job.runs) {
    const Source source = run.patch_count != 0 && job.channels != nullptr
                              ? morph(job, run, morphed)
                              : source_of(*job.mesh, run, Out::kAttributeCount);
    if (run.kind == RunKind::kRigid) {
      skin_run<RunKind::kRigid>(job, run, source, out);
    } else if (run.kind == RunKind::kShared) {
      skin_run<RunKind::kShared>(job, run, source, out);
    } else {
      skin_run<RunKind::kScattered>(job, run, source, out);
    }
  }
}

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
  return true;
}

Stores best_stores(const SkinJob& job, bool interleaved) {
  bool aligned = true;
  for (std::size_t i = 0; i < (interleaved ? 1 : job.attribute_count); ++i) {
    const std::size_t floats = interleaved ? kStarts[job.attribute_count] : kWidths[i];
    if (job.outputs[i].stride != floats * sizeof(float)) {
      return Stores::kStrided;
    }
    aligned = aligned && reinterpret_cast<std::uintptr_t>(job.outputs[i].first) % sizeof(Quad) == 0;
  }
  return job.streaming && aligned ? Stores::kStreaming : Stores::kPacked;
}

template <std::size_t kAttributes, bool kExact, bool kInterleaved>
void choose_stores(const SkinJob& job) {
  const Stores stores = best_stores(job, kInterleaved);
  if (stores == Stores::kStrided) {
    skin_runs<Writer<kAttributes, kExact, kInterleaved, Stores::kStrided>>(job);
  } else if (stores == Stores::kPacked) {
    skin_runs<Writer<kAttributes, kExact, kInterleaved, Stores::kPacked>>(job);
  } else {
    skin_runs<Writer<kAttributes, kExact, kInterleaved, Stores::kStreaming>>(job);
    hwy::FlushStream();
  }
}

template <std::size_t kAttributes, bool kExact>
void choose_layout(const SkinJob& job) {
  if constexpr (HWY_TARGET == HWY_EMU128) {
    // Without vector stores, the special layouts gain nothing.
    skin_runs<Writer<kAttributes, kExact, false, Stores::kStrided>>(job);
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
