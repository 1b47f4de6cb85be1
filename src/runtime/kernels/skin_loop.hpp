// The loop over a mesh's runs, which every way of blending bones shares.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/format/mesh_format.hpp"
#include "runtime/kernels/vectors.hpp"
#include "runtime/kernels/vertex_math.hpp"
#include "runtime/kernels/vertex_stores.hpp"
#include "runtime/skin/skin_job.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// Without vector stores, packed and interleaved output gain nothing from code of their own.
inline constexpr bool kHasVectorStores = HWY_TARGET != HWY_EMU128;

/// The floats of a position, a normal and a tangent, and where each starts in a whole vertex.
inline constexpr std::size_t kWidths[] = {3, 3, 4};
inline constexpr std::size_t kStarts[] = {0, 3, 6, 10};

/// Each attribute's rows, from some block on.
struct Source {
  const format::Row* rows[3];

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
  alignas(sizeof(format::Row)) format::Row rows[3][4 * format::kMaxMorphedBlocks];
};

/// Fills `morphed`, unless all the targets of `run` weigh zero. Returns whether it did.
bool morph(const SkinJob& job, const format::Run& run, MorphedRun& morphed);

/// What a job writes, and how that lies in memory.
struct OutputShape {
  std::size_t attribute_count;
  bool exact;
  bool interleaved;  ///< A vertex's attributes follow one another.
  bool packed;       ///< There are no gaps.
  bool streaming;    ///< It was asked for, and the addresses allow it.
};

HWY_INLINE bool is_interleaved(const SkinJob& job) {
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

HWY_INLINE OutputShape shape_of(const SkinJob& job) {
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

/// Transforms vertices and writes them one after another. `Shape` is OutputShape, or a type in
/// which some of its members are constants.
template <class Shape>
struct Writer {
  Shape shape;
  Destination outputs[3];

  HWY_INLINE void write(const LaneMatrix& matrix, const Source& source, Step step) {
    const std::size_t count = kPairsBlocks ? format::kBlockSize * (1 + step.extra) : kLanes;
    Vector in[3];
    Vector vertex[kStarts[3]];
    source.load_xyz(0, step, in);
    transform_point(matrix, in, vertex);
    finish<0>(vertex, count);
    if (shape.attribute_count == 1) {
      return;
    }
    source.load_xyz(1, step, in);
    Vector mirror_sign = hn::Zero(kFloats);
    if (shape.exact) {
      mirror_sign = transform_normal(matrix, in, vertex + kStarts[1]);
    } else {
      transform_direction(matrix, in, vertex + kStarts[1]);
    }
    finish<1>(vertex, count);
    if (shape.attribute_count == 2) {
      return;
    }
    Vector* tangent = vertex + kStarts[2];
    source.load_xyz(2, step, in);
    transform_direction(matrix, in, tangent);
    tangent[3] = step.load(source.rows[2] + 3, kWidths[2]);
    if (shape.exact) {
      normalize(tangent, hn::Zero(kFloats));
      tangent[3] = hn::Xor(tangent[3], mirror_sign);
    }
    finish<2>(vertex, count);
  }

  /// Stores an attribute as soon as the layout allows, which frees its registers.
  template <std::size_t kAttribute>
  HWY_INLINE void finish(const Vector* vertex, std::size_t count) {
    if (!kHasVectorStores || !shape.interleaved) {
      append<kWidths[kAttribute]>(vertex + kStarts[kAttribute], count, outputs[kAttribute]);
    } else if (kAttribute > 0 && kAttribute + 1 == shape.attribute_count) {
      append<kStarts[kAttribute + 1]>(vertex, count, outputs[0]);
    }
  }

  template <std::size_t kCount>
  HWY_INLINE void append(const Vector* components, std::size_t count, Destination& out) const {
    if (kPairsBlocks || (kHasVectorStores && shape.packed)) {
      store_packed<kCount>(components, count, out.first, shape.streaming);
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
    HWY_UNROLL(1)
    for (std::size_t lane = 0; lane < format::kBlockSize; lane += kLanes) {
      out.write(blend.matrix({lane, extra}), source, {lane, extra});
    }
    blend.advance(1 + extra);
    source = source.from_block(1 + extra, out.shape.attribute_count);
    block_count -= 1 + extra;
  } while (block_count > 0);
}

/// Morphs each of the job's runs and gives it to `method.skin_run`.
template <class Method, class Shape>
HWY_NOINLINE void skin_runs(const SkinJob& job, Shape shape) {
  Writer<Shape> out{shape, {job.outputs[0], job.outputs[1], job.outputs[2]}};
  const Method method{job};
  const Source stored = source_of(*job.mesh);
  MorphedRun morphed;
  for (const format::Run& run : job.runs) {
    Source source = stored.from_block(run.first_block, shape.attribute_count);
    if (HWY_UNLIKELY(run.patch_count != 0) && morph(job, run, morphed)) {
      source = {{morphed.rows[0], morphed.rows[1], morphed.rows[2]}};
    }
    method.skin_run(run, source, out);
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
