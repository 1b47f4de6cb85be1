// The loop over runs and their blocks, of which each writer has a copy. It calls nothing, so that
// its values stay in registers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/format/mesh_format.hpp"
#include "runtime/kernels/bone_blends.hpp"
#include "runtime/kernels/vectors.hpp"
#include "runtime/kernels/vertex_writers.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// Runs whose vertices, bones and weights follow one another.
struct ReadyRuns {
  std::span<const format::Run> runs;  ///< The first is rigid or shared.
  bool morphs;                        ///< Whether a later run with patches needs morphing.
  Source source;
  const Mat3x4* palette;
  const std::uint32_t* bones;
  const format::Row* weights;
  const LaneMatrix* blended;  ///< If not null, the matrices of the only run, which has no slots.
};

/// Skins `block_count` blocks with the matrices that `blend` gives, and moves `source` past them.
template <class Blend, class Writer>
HWY_INLINE void skin_blocks(Blend& blend, std::size_t block_count, Source& source, Writer& out) {
  do {
    const std::size_t extra = kPairsBlocks && block_count > 1 ? 1 : 0;
    HWY_UNROLL(1)
    for (std::size_t lane = 0; lane < format::kBlockSize; lane += kLanes) {
      out.write(blend, source, {lane, extra});
    }
    blend.advance(1 + extra);
    source = source.from_block(1 + extra, out.attribute_count());
    block_count -= 1 + extra;
  } while (block_count > 0);
}

/// Stops at a run that needs blending or morphing first, and returns how many it skinned.
template <class Writer>
std::size_t skin_runs(const ReadyRuns& ready, WriterState& state) {
  Writer out(state);
  Source source = ready.source;
  const Mat3x4* palette = ready.palette;
  const std::uint32_t* bones = ready.bones;
  const format::Row* weights = ready.weights;
  const format::Run* next = ready.runs.data();
  const format::Run* end = next + ready.runs.size();
  do {
    const format::Run& run = *next++;
    if (run.kind == format::RunKind::kRigid) {
      RigidBlend blend{splat(palette[bones[0]])};
      skin_blocks(blend, run.block_count, source, out);
    } else if (Writer::kUnrollsPairs && run.slot_count == 2) {
      PairBlend blend{&palette[bones[0]], &palette[bones[1]], weights};
      skin_blocks(blend, run.block_count, source, out);
      weights = blend.weights;
    } else {
      AnyBlend blend{{palette, bones, weights, run.slot_count}, ready.blended};
      skin_blocks(blend, run.block_count, source, out);
      weights = blend.shared.weights;
    }
    bones += run.slot_count;
  } while (next != end && next->kind != format::RunKind::kScattered &&
           (next->patch_count == 0 || !ready.morphs));
  out.save(state);
  return static_cast<std::size_t>(next - ready.runs.data());
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
