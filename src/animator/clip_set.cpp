#include <algorithm>
#include <new>
#include <utility>

#include "animator/clip_table.hpp"
#include "animator/hints.hpp"
#include "runtime/format/clip_file.hpp"
#include "runtime/format/graph_format.hpp"

namespace osteon {
namespace animation {
namespace {

constexpr Status kNoSlot = {Code::kNotFound,
                            "neither the asset nor its graph has a clip of that name"};

std::string_view slot_name(const Asset& asset, std::size_t slot) noexcept {
  return slot < asset.clip_count() ? asset.clip(static_cast<std::uint32_t>(slot)).name()
                                   : Access::graph(asset)->later_clips[slot - asset.clip_count()];
}

/// Calls `visit(name, clip)` for each clip, those that win first, until it returns true.
template <class Visit>
bool any_clip(const Clips& clips, const Visit& visit) noexcept {
  const auto any_of = [&](const Asset& holder) {
    for (std::uint32_t index = 0; index < holder.clip_count(); ++index) {
      if (const ClipRef clip(holder.clip(index)); visit(clip.name(), clip)) {
        return true;
      }
    }
    return false;
  };
  if (const ClipTable* table = clips.table) {
    for (std::size_t slot = 0; slot < table->slots.size(); ++slot) {
      if (table->slots[slot].data != nullptr &&
          visit(slot_name(clips.asset, slot), table->slots[slot])) {
        return true;
      }
    }
    for (std::size_t count = table->pack_count; count > 0; --count) {
      if (const std::optional<Asset>& pack = table->packs[count - 1]; pack && any_of(*pack)) {
        return true;
      }
    }
  }
  return any_of(clips.asset);
}

template <class Test>
std::optional<ClipKey> first_key(const Clips& clips, std::string_view name,
                                 const Test& is_it) noexcept {
  ClipKey key{format::key_of(name)};
  const bool is_found = any_clip(clips, [&](std::string_view own, const ClipRef& clip) {
    if (format::key_of(own) != key.key) {
      return false;
    }
    const bool is_wanted = is_it(own, clip);
    key.variant = static_cast<std::uint16_t>(key.variant + (is_wanted ? 0 : 1));
    return is_wanted;
  });
  return is_found ? std::optional(key) : std::nullopt;
}

Status set_override(std::string_view name, const ClipRef& clip, ClipTable& table) noexcept {
  Status status = kNoSlot;
  for (std::size_t slot = 0; slot < table.slots.size(); ++slot) {
    if (slot_name(table.asset, slot) == name) {
      table.overrides[slot] = clip;
      status = {};
    }
  }
  if (status.ok()) {
    table.bind_slots();
  }
  return status;
}

}  // namespace

OSTEON_OUT_OF_LINE ClipRef Clips::find(const ClipKey& wanted) const noexcept {
  ClipRef found;
  std::uint32_t passed = 0;
  any_clip(*this, [&](std::string_view name, const ClipRef& clip) {
    found = format::key_of(name) == wanted.key && passed++ == wanted.variant ? clip : found;
    return found.data != nullptr;
  });
  return found;
}

std::optional<ClipKey> Clips::key_of(std::string_view name) const noexcept {
  return first_key(*this, name,
                   [&](std::string_view own, const ClipRef& /*clip*/) { return own == name; });
}

std::optional<ClipKey> Clips::key_of(const Clip& clip) const noexcept {
  return first_key(*this, clip.name(), [&](std::string_view /*name*/, const ClipRef& own) {
    return own.data == &Access::data(clip);
  });
}

Status check_pack(const Skeleton& baked_for, const Asset& asset) noexcept {
  return first_difference(baked_for, asset.skeleton())
             ? Status{Code::kSkeletonMismatch, "a clip library was baked for another skeleton"}
             : Status{};
}

ClipTable* ClipTable::lay_out(const Asset& asset, std::size_t pack_capacity,
                              Arena& arena) noexcept {
  const format::Graph* graph = Access::graph(asset);
  const std::size_t count =
      asset.clip_count() + (graph != nullptr ? graph->later_clips.ends.count : 0);
  const std::span storage = arena.take<std::byte>(sizeof(ClipTable));
  const ClipTable table{.slots = arena.take<ClipRef>(count),
                        .overrides = arena.take<ClipRef>(count),
                        .packs = arena.take<std::optional<Asset>>(pack_capacity),
                        .asset = asset};
  return storage.empty() ? nullptr : new (storage.data()) ClipTable(table);
}

void ClipTable::push(const Asset& pack) noexcept { packs[pack_count++] = pack; }

void ClipTable::bind_slots() noexcept {
  has_windows = Access::has_windows(asset);
  for (std::uint32_t slot = 0; slot < slots.size(); ++slot) {
    slots[slot] = Clips{nullptr, asset}.slot(slot);
  }
  for (const std::optional<Asset>& pack : packs) {
    if (!pack) {
      break;
    }
    has_windows = has_windows || Access::has_windows(*pack);
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
      const std::string_view name = slot_name(asset, slot);
      if (const Result<Clip> clip = pack->find_clip(name); clip.ok() && !name.empty()) {
        slots[slot] = ClipRef(clip.value());
      }
    }
  }
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    if (overrides[slot].data != nullptr) {
      slots[slot] = overrides[slot];
      has_windows = has_windows || !ClipFile(slots[slot].clip()).windows().empty();
    }
  }
  ++generation;
}

}  // namespace animation

ClipSet::ClipSet(Buffer memory, animation::ClipTable* table) noexcept
    : table_(table), memory_(std::move(memory)) {}

Result<ClipSet> ClipSet::create(const Asset& asset, std::uint32_t pack_capacity,
                                const Allocator& allocator) noexcept {
  animation::ClipTable* table = nullptr;
  Result<Buffer> memory = allocate_arena(allocator, [&](Arena& arena) {
    table = animation::ClipTable::lay_out(asset, pack_capacity, arena);
  });
  if (table == nullptr) {
    return memory.status();
  }
  table->bind_slots();
  return ClipSet(std::move(memory).value(), table);
}

Status ClipSet::add(const Asset& pack) noexcept {
  if (table_->pack_count == table_->packs.size()) {
    return {Code::kBufferTooSmall, "the clip set has as many packs as its capacity"};
  }
  const Status status = animation::check_pack(pack.skeleton(), table_->asset);
  if (status.ok()) {
    table_->push(pack);
    table_->bind_slots();
  }
  return status;
}

Status ClipSet::remove(const Asset& pack) noexcept {
  const std::span packs = table_->packs.first(table_->pack_count);
  const auto end = std::remove_if(packs.begin(), packs.end(), [&](const std::optional<Asset>& own) {
    return own && Access::bytes(*own) == Access::bytes(pack);
  });
  bool is_found = end != packs.end();
  std::fill(end, packs.end(), std::nullopt);
  table_->pack_count = static_cast<std::size_t>(end - packs.begin());
  for (animation::ClipRef& clip : table_->overrides) {
    if (clip.data != nullptr && ClipFile(clip.clip()).bytes() == Access::bytes(pack)) {
      clip = {};
      is_found = true;
    }
  }
  if (!is_found) {
    return {Code::kNotFound, "the clip set has nothing of that pack"};
  }
  table_->bind_slots();
  return {};
}

Status ClipSet::bind(std::string_view name, const Clip& clip) noexcept {
  if (Access::offset(clip) == 0) {
    return {Code::kSkeletonMismatch, "the clip is empty"};
  }
  const Status status = animation::check_pack(ClipFile(clip).skeleton(), table_->asset);
  return status.ok() ? animation::set_override(name, animation::ClipRef(clip), *table_) : status;
}

Status ClipSet::unbind(std::string_view name) noexcept {
  return animation::set_override(name, {}, *table_);
}

Result<Clip> ClipSet::find(std::string_view name) const noexcept {
  const animation::Clips clips{table_, table_->asset};
  const std::optional<animation::ClipKey> key = clips.key_of(name);
  if (const animation::ClipRef found = key ? clips.find(*key) : animation::ClipRef();
      found.data != nullptr) {
    return found.clip();
  }
  return Status{Code::kNotFound, "no clip has that name"};
}

}  // namespace osteon
