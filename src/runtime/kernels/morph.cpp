// Reading the deltas takes the time. So a block takes those of many patches at once: its sums stay
// in registers, and the processor fetches several patches from memory side by side.
#include "runtime/kernels/morph.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "runtime/core/prefetch.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {
namespace {

/// Of a block's position and normal deltas. A patch ends before the processor has noticed that it
/// is being read, so it is fetched two blocks ahead.
constexpr std::size_t kBlockBytes = 6 * sizeof(format::Row);

/// Some of a run's patches that have a weight, in order.
struct ActivePatches {
  static constexpr std::size_t kMost = 32;

  struct Entry {
    const format::Row* deltas;  ///< Those of the next block that it moves.
    float weight;
    std::uint16_t blocks;
    std::uint16_t attribute_count;
  };
  Entry entries[kMost];
  std::uint32_t of_block[format::kMaxMorphedBlocks];  ///< Bit i is set if entry i moves the block.
};

constexpr auto kBlockBits = [] {
  std::array<std::uint32_t, format::kMaxMorphedBlocks> bits{};
  for (std::size_t block = 0; block < bits.size(); ++block) {
    bits[block] = 1U << block;
  }
  return bits;
}();

/// Takes patches from `next` on, and returns whether any has a weight.
HWY_INLINE bool find_active(const SkinJob& job, const format::Patch*& next,
                            const format::Patch* end, ActivePatches& active) {
  const ChannelIndex* channel_of = job.mesh->target_channels.data();
  const format::Row* deltas = job.mesh->deltas.data();
  const float* channels = job.channels;
  std::size_t count = 0;
  // Weights follow no pattern, so this does not branch on them.
  for (; next != end && count < ActivePatches::kMost; ++next) {
    const float weight = channels[channel_of[next->target]];
    active.entries[count] = {deltas + next->first_delta, weight, next->blocks,
                             next->attribute_count};
    count += weight != 0 ? 1 : 0;
  }
  for (std::size_t i = 0; i < count; ++i) {
    prefetch(active.entries[i].deltas, 2 * kBlockBytes);
  }
  const hn::RebindToUnsigned<Floats> tag;
  for (std::uint32_t first = 0; first < format::kMaxMorphedBlocks; first += kLanes) {
    auto sets = hn::Zero(tag);
    for (std::size_t i = 0; i < count; ++i) {
      const auto moves = hn::TestBit(hn::Set(tag, active.entries[i].blocks),
                                     hn::LoadU(tag, kBlockBits.data() + first));
      sets = hn::Or(sets, hn::IfThenElseZero(moves, hn::Set(tag, 1U << i)));
    }
    hn::StoreU(sets, tag, active.of_block + first);
  }
  return count != 0;
}

/// The x, y and z rows of one attribute of a block.
class RowSums {
 public:
  HWY_INLINE void load(const format::Row* rows) {
    HWY_UNROLL(6)
    for (std::size_t i = 0; i < kCount; ++i) {
      sums_[i] = hn::LoadU(Tag(), part(rows, i));
    }
  }
  HWY_INLINE void add(const format::Row* deltas, float weight) {
    HWY_UNROLL(6)
    for (std::size_t i = 0; i < kCount; ++i) {
      sums_[i] = mul_add(hn::LoadU(Tag(), part(deltas, i)), hn::Set(Tag(), weight), sums_[i]);
    }
  }
  HWY_INLINE void store(format::Row* rows) const {
    HWY_UNROLL(6)
    for (std::size_t i = 0; i < kCount; ++i) {
      hn::StoreU(sums_[i], Tag(), part(rows, i));
    }
  }

 private:
  using Tag = hn::CappedTag<float, format::kBlockSize>;
  static constexpr std::size_t kCount = 3 * kStepsPerBlock;

  template <class Row>
  static HWY_INLINE auto part(Row* rows, std::size_t index) -> decltype(&rows->lanes[0]) {
    return rows[index / kStepsPerBlock].lanes + index % kStepsPerBlock * kLanes;
  }

  hn::Vec<Tag> sums_[kCount]{};
};

HWY_INLINE void morph_block(std::size_t block, std::size_t attribute_count, const Source& from,
                            ActivePatches& active, MorphedRun& to) {
  RowSums sums[3];
  HWY_UNROLL(3)
  for (std::size_t i = 0; i < 3; ++i) {
    if (i < attribute_count) {
      sums[i].load(from.rows[i] + block * kWidths[i]);
    }
  }
  for (std::uint32_t set = active.of_block[block]; set != 0; set &= set - 1) {
    ActivePatches::Entry& entry = active.entries[std::countr_zero(set)];
    const format::Row* deltas = entry.deltas;
    entry.deltas += 3 * std::size_t{entry.attribute_count};
    prefetch(entry.deltas + 3 * std::size_t{entry.attribute_count}, kBlockBytes);
    sums[0].add(deltas, entry.weight);
    if (attribute_count > 1 && entry.attribute_count > 1) {
      sums[1].add(deltas + 3, entry.weight);
      if (attribute_count > 2 && entry.attribute_count > 2) {
        sums[2].add(deltas + 6, entry.weight);
      }
    }
  }
  HWY_UNROLL(3)
  for (std::size_t i = 0; i < 3; ++i) {
    sums[i].store(to.rows[i] + block * kWidths[i]);
  }
  if (attribute_count > 2) {
    to.rows[2][block * kWidths[2] + 3] = from.rows[2][block * kWidths[2] + 3];
  }
}

}  // namespace

bool morph(const SkinJob& job, const format::Run& run, MorphedRun& morphed, Source& source) {
  const format::Patch* next = job.mesh->patches.data() + run.first_patch;
  const format::Patch* end = next + run.patch_count;
  const std::size_t attribute_count = job.attribute_count;
  bool is_morphed = false;
  ActivePatches active;
  while (next != end && find_active(job, next, end, active)) {
    const Source from = source;
    for (std::size_t block = 0; block < run.block_count; ++block) {
      morph_block(block, attribute_count, from, active, morphed);
    }
    source = {{morphed.rows[0], morphed.rows[1], morphed.rows[2]}};
    is_morphed = true;
  }
  return is_morphed;
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
