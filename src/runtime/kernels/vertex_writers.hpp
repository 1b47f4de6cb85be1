// The ways to transform a step's vertices and put them in the caller's buffer. A writer is given
// the steps in order. All give the same bits.
#pragma once

#include <cstddef>
#include <utility>

#include "runtime/kernels/vectors.hpp"
#include "runtime/kernels/vertex_layouts.hpp"
#include "runtime/kernels/vertex_math.hpp"
#include "runtime/skin/skin_job.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// A step's vertices, transformed but not yet normalised.
using StagedStep = Vector[kStarts[3]];

/// What a job's writers keep from one call of a loop to the next.
struct WriterState {
  VertexCursor cursor;
  std::size_t attribute_count;
  bool exact;
  VertexLayout layout;
  std::size_t staged_count;  ///< The vertices in each step of `staged`.
  StagedStep* staged;        ///< The steps of the block that an ExactWriter holds back.
  StagedStep* spare;         ///< Room for those of the next.
};

/// Saves only what `append` changes, which spares the loops registers.
template <std::size_t kAttributes, VertexLayout kLayout>
HWY_INLINE void save_cursor(const VertexCursor& cursor, WriterState& state) {
  constexpr bool kIsApart = kLayout == VertexLayout::kArrays || kLayout == VertexLayout::kAny;
  HWY_UNROLL(3)
  for (std::size_t i = 0; i < (kIsApart ? kAttributes : 1); ++i) {
    state.cursor.outputs[i].first = cursor.outputs[i].first;
  }
  if constexpr (kLayout == VertexLayout::kWhole) {
    state.cursor.uvs = cursor.uvs;
  }
}

/// Keeps a vertex in registers from its rows to the output, which suits work with no normalising.
template <std::size_t kAttributes, VertexLayout kLayout>
class FastWriter {
 public:
  /// Whether blending is enough of the work to pay for a loop of its own for two shared bones.
  static constexpr bool kUnrollsPairs =
      kLanes >= format::kBlockSize &&
      (kLayout == VertexLayout::kArrays || kLayout == VertexLayout::kInterleaved);

  HWY_INLINE explicit FastWriter(const WriterState& state) : cursor_(state.cursor) {}
  HWY_INLINE void save(WriterState& state) const {
    save_cursor<kAttributes, kLayout>(cursor_, state);
  }
  [[nodiscard]] HWY_INLINE std::size_t attribute_count() const { return kAttributes; }

  template <class Blend>
  HWY_INLINE void write(const Blend& blend, const Source& source, Step step) {
    const LaneMatrix& matrix = blend.matrix(step);
    Vector in[3];
    LaneVertex vertex;
    source.load_xyz(0, step, in);
    transform_point(matrix, in, vertex);
    append<0, kAttributes, kLayout>(vertex, step.vertex_count(), cursor_);
    if constexpr (kAttributes > 1) {
      source.load_xyz(1, step, in);
      transform_direction(matrix, in, vertex + kStarts[1]);
      append<1, kAttributes, kLayout>(vertex, step.vertex_count(), cursor_);
    }
    if constexpr (kAttributes > 2) {
      source.load_xyz(2, step, in);
      transform_direction(matrix, in, vertex + kStarts[2]);
      vertex[kStarts[2] + 3] = step.load(source.rows[2] + 3, kWidths[2]);
      append<2, kAttributes, kLayout>(vertex, step.vertex_count(), cursor_);
    }
  }

 private:
  VertexCursor cursor_;
};

/// Transforms a step's vertices into `staged`, and leaves exact directions at any length.
HWY_INLINE void stage_vertices(const LaneMatrix& matrix, const Source& source, Step step,
                               std::size_t attribute_count, bool exact, Vector* staged) {
  Vector in[3];
  source.load_xyz(0, step, in);
  transform_point(matrix, in, staged);
  if (attribute_count == 1) {
    return;
  }
  if (attribute_count == 3) {
    source.load_xyz(2, step, in);
    transform_direction(matrix, in, staged + kStarts[2]);
  }
  source.load_xyz(1, step, in);
  Vector mirror_sign = hn::Zero(kFloats);
  if (exact) {
    mirror_sign = transform_normal(matrix, in, staged + kStarts[1]);
  } else {
    transform_direction(matrix, in, staged + kStarts[1]);
  }
  if (attribute_count == 3) {
    staged[kStarts[2] + 3] = hn::Xor(step.load(source.rows[2] + 3, kWidths[2]), mirror_sign);
  }
}

/// What makes a staged normal and tangent unit length.
struct Scales {
  Vector of[2];
};

template <std::size_t kAttributes>
HWY_INLINE Scales find_scales(const Vector* staged) {
  return {{kAttributes > 1 ? inverse_length(staged + kStarts[1]) : splat(1),
           kAttributes > 2 ? inverse_length(staged + kStarts[2]) : splat(1)}};
}

template <std::size_t kAttributes, VertexLayout kLayout>
HWY_INLINE void append_staged(const Vector* staged, const Scales& scales, std::size_t count,
                              VertexCursor& cursor) {
  LaneVertex vertex;
  HWY_UNROLL(10)
  for (std::size_t i = 0; i < kStarts[kAttributes]; ++i) {
    const bool is_direction = i >= kStarts[1] && i < kStarts[2] + 3;
    vertex[i] = is_direction ? staged[i] * scales.of[i / 3 - 1] : staged[i];
  }
  const std::size_t known_count = kPairsBlocks ? count : kLanes;
  append<0, kAttributes, kLayout>(vertex, known_count, cursor);
  append<1, kAttributes, kLayout>(vertex, known_count, cursor);
  append<2, kAttributes, kLayout>(vertex, known_count, cursor);
}

/// Writes exact normals, each block's while it transforms the next, so it must be given one block
/// too many. Normalising is a long chain of results that wait for each other, which that hides.
template <std::size_t kAttributes, VertexLayout kLayout>
class ExactWriter {
 public:
  static constexpr bool kUnrollsPairs = false;

  HWY_INLINE explicit ExactWriter(WriterState& state)
      : cursor_(state.cursor),
        staged_count_(state.staged_count),
        staged_(state.staged),
        spare_(state.spare) {}
  HWY_INLINE void save(WriterState& state) const {
    save_cursor<kAttributes, kLayout>(cursor_, state);
    state.staged_count = staged_count_;
    state.staged = staged_;
    state.spare = spare_;
  }
  [[nodiscard]] HWY_INLINE std::size_t attribute_count() const { return kAttributes; }

  template <class Blend>
  HWY_INLINE void write(const Blend& blend, const Source& source, Step step) {
    const std::size_t part = step.lane / kLanes;
    const Scales scales = find_scales<kAttributes>(staged_[part]);
    stage_vertices(blend.matrix(step), source, step, kAttributes, true, spare_[part]);
    if (HWY_LIKELY(staged_count_ != 0)) {
      append_staged<kAttributes, kLayout>(staged_[part], scales, staged_count_, cursor_);
    }
    if (part + 1 == kStepsPerBlock) {
      staged_count_ = step.vertex_count();
      std::swap(staged_, spare_);
    }
  }

 private:
  VertexCursor cursor_;
  std::size_t staged_count_;
  StagedStep* staged_;
  StagedStep* spare_;
};

#if HWY_TARGET != HWY_AVX3

/// Serves every job, by branches. It streams only whole vertices.
class AnyWriter {
 public:
  static constexpr bool kUnrollsPairs = false;

  HWY_INLINE explicit AnyWriter(WriterState& state) : state_(state) {}
  HWY_INLINE void save(WriterState& /*state*/) const {}
  [[nodiscard]] HWY_INLINE std::size_t attribute_count() const { return state_.attribute_count; }

  template <class Blend>
  HWY_INLINE void write(const Blend& blend, const Source& source, Step step) {
    write_any(blend.matrix(step), source, step, state_);
  }

 private:
  template <std::size_t kAttributes>
  static HWY_INLINE void write_as(const LaneMatrix& matrix, const Source& source, Step step,
                                  WriterState& state) {
    StagedStep staged;
    stage_vertices(matrix, source, step, kAttributes, state.exact, staged);
    const Scales scales =
        state.exact ? find_scales<kAttributes>(staged) : Scales{{splat(1), splat(1)}};
    if (kAttributes > 1 && state.layout == VertexLayout::kWhole) {
      append_staged<HWY_MAX(kAttributes, 2), VertexLayout::kWhole>(staged, scales, kLanes,
                                                                   state.cursor);
    } else {
      append_staged<kAttributes, VertexLayout::kAny>(staged, scales, kLanes, state.cursor);
    }
  }

  static HWY_NOINLINE void write_any(const LaneMatrix& matrix, const Source& source, Step step,
                                     WriterState& state) {
    if (state.attribute_count == 1) {
      write_as<1>(matrix, source, step, state);
    } else if (state.attribute_count == 2) {
      write_as<2>(matrix, source, step, state);
    } else {
      write_as<3>(matrix, source, step, state);
    }
  }

  WriterState& state_;
};

#endif

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
