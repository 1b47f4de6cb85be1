#include "runtime/kernels/morph.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {
namespace {

using format::kBlockSize;
using format::Patch;
using format::Row;

constexpr std::ptrdiff_t kRowsAhead = 192;

HWY_INLINE std::ptrdiff_t row_count(const Patch& patch) {
  return std::ptrdiff_t{3} * patch.attribute_count * std::popcount(patch.blocks);
}

HWY_INLINE void add_rows(const Row* deltas, float weight, Row* values) {
  const hn::CappedTag<float, kBlockSize> tag;
  HWY_UNROLL(6)
  for (std::size_t i = 0; i < 3 * kBlockSize; i += hn::MaxLanes(tag)) {
    float* value = values[i / kBlockSize].lanes + i % kBlockSize;
    const auto delta = hn::LoadU(tag, deltas[i / kBlockSize].lanes + i % kBlockSize);
    hn::StoreU(mul_add(delta, hn::Set(tag, weight), hn::LoadU(tag, value)), tag, value);
  }
}

}  // namespace

Morpher::Morpher(const SkinJob& job)
    : job_(job), unseen_(nullptr), end_(nullptr), morphed_{{rows_[0], rows_[1], rows_[2]}} {
  if (job.channels != nullptr && !job.runs.empty()) {
    unseen_ = job.mesh->patches.data() + job.runs.front().first_patch;
    end_ = job.mesh->patches.data() + job.runs.back().first_patch + job.runs.back().patch_count;
  }
}

/// Keeps the queue half full or more. Weights follow no pattern, so this does not branch on them.
HWY_INLINE void Morpher::find_active() {
  const ChannelIndex* channel_of = job_.mesh->target_channels.data();
  const float* channels = job_.channels;
  while (found_ - added_ < kQueueSize / 2 && unseen_ != end_) {
    const Patch* last = unseen_ + std::min<std::ptrdiff_t>(kQueueSize / 2, end_ - unseen_);
    std::size_t found = found_;
    for (const Patch* patch = unseen_; patch != last; ++patch) {
      const float weight = channels[channel_of[patch->target]];
      queue_[found % kQueueSize] = {patch, weight};
      found += weight != 0 ? 1 : 0;
    }
    found_ = found;
    unseen_ = last;
  }
}

/// A few cache lines at a time, since a processor drops the prefetches of a burst.
HWY_INLINE void Morpher::prefetch(Lead& lead) const {
  constexpr std::ptrdiff_t kRows = 6;
  while (lead.rows_ahead < kRowsAhead) {
    if (lead.rows_left == 0) {
      if (lead.patches == found_) {
        return;
      }
      const Patch& patch = *queue_[lead.patches++ % kQueueSize].patch;
      lead.row = job_.mesh->deltas.data() + patch.first_delta;
      lead.rows_left = row_count(patch);
      hwy::Prefetch(lead.row + lead.rows_left - 1);  // Rows need not start on a line.
    }
    const std::ptrdiff_t rows = std::min(kRows, lead.rows_left);
    hwy::Prefetch(lead.row);
    hwy::Prefetch(lead.row + 2);
    hwy::Prefetch(lead.row + 4);
    lead.row += rows;
    lead.rows_left -= rows;
    lead.rows_ahead += rows;
  }
}

HWY_INLINE void Morpher::add(const Active& active) {
  const auto [patch, weight] = active;
  const std::ptrdiff_t rows = 3 * patch->attribute_count;
  const std::size_t wanted = std::min<std::size_t>(job_.attribute_count, patch->attribute_count);
  const Row* deltas = job_.mesh->deltas.data() + patch->first_delta;
  Lead lead = lead_;
  for (unsigned blocks = patch->blocks; blocks != 0; blocks &= blocks - 1) {
    lead.rows_ahead -= rows;
    prefetch(lead);
    const auto block = static_cast<std::size_t>(std::countr_zero(blocks));
    add_rows(deltas, weight, rows_[0] + block * kWidths[0]);
    if (wanted > 1) {
      add_rows(deltas + 3, weight, rows_[1] + block * kWidths[1]);
    }
    if (wanted > 2) {
      add_rows(deltas + 6, weight, rows_[2] + block * kWidths[2]);
    }
    deltas += rows;
  }
  lead_ = lead;
}

const Source* Morpher::morph(const format::Run& run) {
  const Patch* run_end = job_.mesh->patches.data() + run.first_patch + run.patch_count;
  const auto has_next = [&]() HWY_ATTR {
    find_active();
    return added_ != found_ && queue_[added_ % kQueueSize].patch < run_end;
  };
  if (!has_next()) {
    return nullptr;
  }
  const Source source = source_of(*job_.mesh).from_block(run.first_block, job_.attribute_count);
  for (std::size_t attribute = 0; attribute < job_.attribute_count; ++attribute) {
    std::memcpy(rows_[attribute], source.rows[attribute],
                run.block_count * kWidths[attribute] * sizeof(Row));
  }
  do {
    add(queue_[added_++ % kQueueSize]);
  } while (has_next());
  return &morphed_;
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
