// The inside of a ClipSet, and the search for a clip by its name or its key.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "osteon/clip_set.hpp"
#include "runtime/core/access.hpp"
#include "runtime/core/arena.hpp"
#include "runtime/format/clip_format.hpp"

namespace osteon::animation {

/// A Clip that may be none, and is smaller.
struct ClipRef {
  ClipRef() noexcept = default;
  explicit ClipRef(const Clip& clip) noexcept
      : data(&Access::data(clip)),
        place(static_cast<std::uint32_t>(Access::offset(clip) / format::kAlignment)) {}

  [[nodiscard]] Clip clip() const noexcept {
    return Access::make<Clip>(*data, std::size_t{place} * format::kAlignment);
  }
  [[nodiscard]] std::string_view name() const noexcept { return view(data->name); }

  const format::Clip* data = nullptr;
  std::uint32_t place = 0;
};

struct ClipTable {
  /// Null while the arena only counts.
  static ClipTable* lay_out(const Asset& asset, std::size_t pack_capacity, Arena& arena) noexcept;
  /// The pack has been checked, and there is room.
  void push(const Asset& pack) noexcept;
  void bind_slots() noexcept;

  std::uint32_t generation = 0;  ///< Counts the changes.
  bool has_windows = false;
  std::span<ClipRef> slots{};
  std::span<ClipRef> overrides{};           ///< One for each slot.
  std::span<std::optional<Asset>> packs{};  ///< The oldest comes first.
  std::size_t pack_count = 0;
  Asset asset;
};

Status check_pack(const Skeleton& baked_for, const Asset& asset) noexcept;

/// A clip, as a state holds it.
struct ClipKey {
  std::uint32_t key = 0;
  std::uint16_t variant = 0;  ///< How many with that key win over it.
};

/// An asset's clips, through a table if there is one.
struct Clips {
  [[nodiscard]] ClipRef slot(std::uint32_t index) const noexcept {
    if (table != nullptr) {
      return table->slots[index];
    }
    return index < asset.clip_count() ? ClipRef(asset.clip(index)) : ClipRef();
  }
  [[nodiscard]] ClipRef find(const ClipKey& wanted) const noexcept;
  [[nodiscard]] std::optional<ClipKey> key_of(std::string_view name) const noexcept;
  [[nodiscard]] std::optional<ClipKey> key_of(const Clip& clip) const noexcept;

  const ClipTable* table = nullptr;
  Asset asset;
};

}  // namespace osteon::animation
