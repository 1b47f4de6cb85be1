// Adds morph targets to a run's vertices, before they are skinned.
#pragma once

#include "runtime/format/mesh_format.hpp"
#include "runtime/kernels/vectors.hpp"
#include "runtime/kernels/vertex_math.hpp"
#include "runtime/skin/skin_job.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// Room for a run's attributes, with their deltas added.
struct MorphedRun {
  alignas(64) format::Row rows[3][4 * format::kMaxMorphedBlocks];
};

/// Points `source`, which is the run's, at `morphed`, unless all the targets of `run` weigh zero.
/// Returns whether it did. The job must have channels.
bool morph(const SkinJob& job, const format::Run& run, MorphedRun& morphed, Source& source);

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
