// Picks the loop for a job's output, and feeds it the mesh's runs, morphed and if need be blended.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "runtime/format/mesh_format.hpp"
#include "runtime/kernels/bone_blends.hpp"
#include "runtime/kernels/entry_points.hpp"
#include "runtime/kernels/morph.hpp"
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

using format::Run;
using format::RunKind;
using Loop = std::size_t (*)(const ReadyRuns& ready, WriterState& state);

constexpr bool kIsFallback = HWY_TARGET == HWY_EMU128 || HWY_TARGET == HWY_SSE4;

/// Loops take kilobytes, so an output has its own only where it is common and gains much.
constexpr bool has_loop(std::size_t attribute_count, VertexLayout layout, bool exact) {
  if (kIsFallback) {
    return HWY_TARGET == HWY_SSE4 && layout == VertexLayout::kAny && attribute_count == 2 && !exact;
  }
  const bool is_packed = layout == VertexLayout::kArrays || layout == VertexLayout::kInterleaved;
  const bool is_apart = layout == VertexLayout::kArrays || layout == VertexLayout::kAny;
  const bool is_game_vertex = attribute_count == 3 && exact &&
                              (layout == VertexLayout::kWhole || layout == VertexLayout::kUvGap);
  if (attribute_count == 1 && (exact || !is_apart)) {
    return false;
  }
  if (is_packed || is_game_vertex) {
    return true;
  }
  return !kPairsBlocks && layout != VertexLayout::kUvGap &&
         (layout != VertexLayout::kAny || attribute_count < 3);
}

/// Null if there is none.
template <std::size_t kAttributes, VertexLayout kLayout, bool kExact>
constexpr Loop own_loop() {
  if constexpr (has_loop(kAttributes, kLayout, kExact)) {
    return skin_runs<std::conditional_t<kExact, ExactWriter<kAttributes, kLayout>,
                                        FastWriter<kAttributes, kLayout>>>;
  } else if constexpr (kIsFallback && kLayout != VertexLayout::kAny &&
                       kLayout != VertexLayout::kWhole) {
    // Arithmetic takes the time here, so strided stores serve these layouts about as well.
    return own_loop<kAttributes, VertexLayout::kAny, kExact>();
  } else if constexpr (kLayout == VertexLayout::kUvGap) {
    return own_loop<kAttributes, VertexLayout::kSpaced, kExact>();
  } else {
    return nullptr;
  }
}

template <std::size_t kAttributes, bool kExact>
Loop own_loop(VertexLayout layout) {
  static constexpr Loop kLoops[] = {own_loop<kAttributes, VertexLayout::kArrays, kExact>(),
                                    own_loop<kAttributes, VertexLayout::kInterleaved, kExact>(),
                                    own_loop<kAttributes, VertexLayout::kWhole, kExact>(),
                                    own_loop<kAttributes, VertexLayout::kUvGap, kExact>(),
                                    own_loop<kAttributes, VertexLayout::kSpaced, kExact>(),
                                    own_loop<kAttributes, VertexLayout::kAny, kExact>()};
  return kLoops[static_cast<std::size_t>(layout)];
}

Loop own_loop(const SkinJob& job) {
  if (job.attribute_count == 1) {
    return own_loop<1, false>(job.layout);
  }
  if (job.attribute_count == 2) {
    return job.exact ? own_loop<2, true>(job.layout) : own_loop<2, false>(job.layout);
  }
  return job.exact ? own_loop<3, true>(job.layout) : own_loop<3, false>(job.layout);
}

void blend_scattered(const SkinJob& job, const Run& run, std::size_t first, std::size_t block_count,
                     LaneMatrix* out) {
  const auto* palette = static_cast<const Mat3x4*>(job.palette);
  for (std::size_t block = 0; block < block_count; block += kPairsBlocks ? 2 : 1) {
    const auto [bones, weights] = BlockSlots(*job.mesh, run, first + block);
    const std::size_t extra = kPairsBlocks && block + 1 < block_count ? 1 : 0;
    for (std::size_t lane = 0; lane < format::kBlockSize; lane += kLanes) {
      *out++ = scattered_matrix(palette, bones, weights, run.slot_count, {lane, extra});
    }
  }
}

/// Gives runs to a loop, in the order of their vertices.
class Feeder {
 public:
  Feeder(const SkinJob& job, Loop loop)
      : job_(job),
        loop_(loop),
        state_{job.start, job.attribute_count, job.exact, job.layout, 0, stage_[0], stage_[1]} {
    for (StagedStep& step : stage_[0]) {
      for (Vector& component : step) {
        component = splat(1);
      }
    }
  }

  /// As `skin_runs`, under a palette of matrices.
  std::size_t feed(std::span<const Run> runs, const Source& source) {
    const auto [bones, weights] = BlockSlots(*job_.mesh, runs[0], 0);
    const auto* palette = static_cast<const Mat3x4*>(job_.palette);
    return loop_({runs, job_.channels != nullptr, source, palette, bones, weights, nullptr},
                 state_);
  }

  HWY_NOINLINE void feed(const Run& run, const Source& source, Blender blender) {
    constexpr std::uint32_t kBlocks = 8;
    LaneMatrix blended[kBlocks * format::kBlockSize / kLanes];
    if (run.kind == RunKind::kRigid) {
      blender(job_, run, 0, 1, blended);
      Mat3x4 bone;
      HWY_UNROLL(1)
      for (std::size_t i = 0; i < 12; ++i) {
        bone.rows[i / 4][i % 4] = hn::GetLane(blended[0].at[i]);
      }
      feed_rigid(bone, run.block_count, source);
      return;
    }
    for (std::uint32_t first = 0; first < run.block_count; first += kBlocks) {
      const Run part = {
          RunKind::kShared, 0, 0, std::min(kBlocks, run.block_count - first), 0, 0, 0, 0};
      blender(job_, run, first, part.block_count, blended);
      loop_({{&part, 1},
             false,
             source.from_block(first, job_.attribute_count),
             nullptr,
             nullptr,
             nullptr,
             blended},
            state_);
    }
  }

  /// An ExactWriter holds back a block, which one more pushes out.
  void finish() {
    if (state_.staged_count != 0) {
      feed_rigid({}, 1, source_of(*job_.mesh));
    }
  }

 private:
  HWY_NOINLINE void feed_rigid(const Mat3x4& bone, std::uint32_t block_count,
                               const Source& source) {
    const Run run = {RunKind::kRigid, 1, 0, block_count, 0, 0, 0, 0};
    const std::uint32_t index = 0;
    loop_({{&run, 1}, false, source, &bone, &index, nullptr, nullptr}, state_);
  }

  const SkinJob& job_;
  Loop loop_;
  StagedStep stage_[2][kStepsPerBlock];
  WriterState state_;
};

}  // namespace

HWY_NOINLINE void skin_with(const SkinJob& job, Blender blender) noexcept {
  const Loop loop = own_loop(job);
#if HWY_TARGET == HWY_AVX3
  if (loop == nullptr) {
    avx2::skin(job);  // A store for each vertex is no faster from a wider register.
    return;
  }
  Feeder feeder(job, loop);
#else
  Feeder feeder(job, loop != nullptr ? loop : skin_runs<AnyWriter>);
#endif
  MorphedRun morphed;
  for (std::span<const Run> runs = job.runs; !runs.empty();) {
    const Run& run = runs[0];
    Source source = source_of(*job.mesh).from_block(run.first_block, job.attribute_count);
    const bool is_morphed =
        run.patch_count != 0 && job.channels != nullptr && morph(job, run, morphed, source);
    if (blender != nullptr || run.kind == RunKind::kScattered) {
      feeder.feed(run, source, blender != nullptr ? blender : blend_scattered);
      runs = runs.subspan(1);
    } else {
      runs = runs.subspan(feeder.feed(is_morphed ? runs.first(1) : runs, source));
    }
  }
  feeder.finish();
}

void skin(const SkinJob& job) noexcept { skin_with(job, nullptr); }

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
