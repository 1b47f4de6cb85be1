// A ClipSet says which clip each name stands for, so that one graph serves every weapon, and clip
// packs can come and go while it plays. Any number of animators can use one.
// This header needs the target osteon::animator.
#pragma once

#include <cstdint>
#include <string_view>

#include "osteon/asset.hpp"
#include "osteon/export.hpp"
#include "osteon/memory.hpp"

namespace osteon {

namespace animation {
struct ClipTable;
}

/// Change it only while none of its animators runs. They follow at their next advance, so keep the
/// bytes of a clip that you took out until then, and until you have read that step's events.
class OSTEON_API ClipSet {
 public:
  /// Starts with the asset's own clips. Fails with kOutOfMemory.
  static Result<ClipSet> create(const Asset& asset, std::uint32_t pack_capacity = 64,
                                const Allocator& allocator = {}) noexcept;

  /// The pack's clips can then be played, and take the place of earlier clips of their names.
  /// Fails with kSkeletonMismatch, or with kBufferTooSmall at the capacity.
  Status add(const Asset& pack) noexcept;
  /// Also undoes each `bind` to one of its clips. Fails with kNotFound.
  Status remove(const Asset& pack) noexcept;

  /// `name`, a clip of the asset or one of its graph's later clips, then stands for `clip`,
  /// whatever the packs hold. Fails with kNotFound or kSkeletonMismatch.
  Status bind(std::string_view name, const Clip& clip) noexcept;
  Status unbind(std::string_view name) noexcept;

  /// What a name stands for. Fails with kNotFound.
  Result<Clip> find(std::string_view name) const noexcept;

 private:
  friend class Animator;
  ClipSet(Buffer memory, animation::ClipTable* table) noexcept;

  animation::ClipTable* table_;
  Buffer memory_;
};

}  // namespace osteon
