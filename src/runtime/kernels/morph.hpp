// Adds morph targets to a run's vertices, before they are skinned.
#pragma once

#include <cstddef>

#include "runtime/format/mesh_format.hpp"
#include "runtime/kernels/vectors.hpp"
#include "runtime/kernels/vertex_math.hpp"
#include "runtime/skin/skin_job.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// Reading deltas takes the time, and those with a weight lie scattered among the rest, where the
/// processor cannot foresee them. So this finds them some way ahead, and prefetches them.
class Morpher {
 public:
  explicit Morpher(const SkinJob& job);

  /// The morphed vertices of `run`, valid until the next call, or null if its targets weigh zero.
  /// If the job has channels, it must be given each run that has patches, in order.
  const Source* morph(const format::Run& run);

 private:
  struct Active {
    const format::Patch* patch;
    float weight;
  };
  /// How far prefetching has come.
  struct Lead {
    const format::Row* row = nullptr;
    std::ptrdiff_t rows_left = 0;   ///< In the patch of `row`.
    std::ptrdiff_t rows_ahead = 0;  ///< Prefetched, and not yet added.
    std::size_t patches = 0;
  };
  static constexpr std::size_t kQueueSize = 128;

  void find_active();
  void prefetch(Lead& lead) const;
  void add(const Active& active);

  const SkinJob& job_;
  const format::Patch* unseen_;
  const format::Patch* end_;
  // Counts of the patches that have come so far, which index `queue_` as a ring.
  std::size_t found_ = 0;
  std::size_t added_ = 0;
  Lead lead_;
  Active queue_[kQueueSize];
  Source morphed_;
  alignas(64) format::Row rows_[3][4 * format::kMaxMorphedBlocks];
};

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
