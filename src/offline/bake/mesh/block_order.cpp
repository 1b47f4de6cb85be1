#include "offline/bake/mesh/block_order.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <map>
#include <span>
#include <tuple>

#include "runtime/format/mesh_format.hpp"

namespace osteon {
namespace {

using format::kBlockSize;

/// Vertices, and every bone that they have.
struct Group {
  BoneSet bones;
  std::vector<std::uint32_t> vertices;
};

/// Fewest bones first, but groups that end in a short block last.
void sort_groups(std::vector<Group>& groups) {
  std::ranges::sort(groups, {}, [](const Group& group) {
    return std::make_tuple(group.vertices.size() % kBlockSize != 0, group.bones.size(),
                           std::cref(group.bones), std::cref(group.vertices));
  });
}

/// A target's deltas are stored for whole blocks, so this leaves fewer zeros to store and to read.
/// Vertices that no target moves come last.
void sort_by_targets(const VertexTargets& targets, std::vector<std::uint32_t>& vertices) {
  std::ranges::sort(vertices, [&](std::uint32_t a, std::uint32_t b) {
    return std::tie(targets[b], a) < std::tie(targets[a], b);
  });
}

std::vector<Group> group_by_bones(const VertexWeights& weights) {
  std::map<BoneSet, std::vector<std::uint32_t>> members;
  for (std::uint32_t vertex = 0; vertex < weights.vertex_count(); ++vertex) {
    members[weights.bones_of({&vertex, 1})].push_back(vertex);
  }
  std::vector<Group> groups;
  groups.reserve(members.size());
  for (auto& [bones, group] : members) {
    groups.push_back({bones, std::move(group)});
  }
  return groups;
}

/// Takes whole pools out of `groups`.
std::vector<std::uint32_t> take_pools(const VertexTargets& targets, std::vector<Group>& groups) {
  constexpr std::size_t kManyTargets = 16;
  std::vector<std::uint32_t> pooled;
  for (const Group& group : groups) {
    if (group.vertices.size() < kPoolSize) {
      std::ranges::copy_if(group.vertices, std::back_inserter(pooled), [&](std::uint32_t vertex) {
        return targets[vertex].size() >= kManyTargets;
      });
    }
  }
  sort_by_targets(targets, pooled);
  pooled.resize(pooled.size() / kPoolSize * kPoolSize);

  std::vector<bool> is_pooled(targets.size());
  for (const std::uint32_t vertex : pooled) {
    is_pooled[vertex] = true;
  }
  for (Group& group : groups) {
    std::erase_if(group.vertices, [&](std::uint32_t vertex) { return is_pooled[vertex]; });
  }
  return pooled;
}

void move_last_vertices(std::size_t count, Group& from, Group& to) {
  const auto first = from.vertices.end() - static_cast<std::ptrdiff_t>(count);
  to.vertices.insert(to.vertices.end(), first, from.vertices.end());
  from.vertices.erase(first, from.vertices.end());
}

/// Packs groups of fewer than eight vertices into blocks. It starts each block with the group
/// that has most bones, and fills it with the groups that add fewest.
class LeftoverPacker {
 public:
  explicit LeftoverPacker(std::vector<Group> leftovers) : groups_(std::move(leftovers)) {
    sort_groups(groups_);
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      for (const std::uint32_t bone : groups_[group].bones) {
        groups_of_bone_.resize(std::max<std::size_t>(groups_of_bone_.size(), bone + 1));
        groups_of_bone_[bone].push_back(group);
      }
    }
    in_block_.resize(groups_of_bone_.size());
    remaining_ = groups_.size();
  }

  /// Only the last block is short, and after it they are empty.
  Group next_block() {
    Group block;
    while (block.vertices.size() < kBlockSize && remaining_ > 0) {
      Group& group = best_group_for(block.bones);
      for (const std::uint32_t bone : group.bones) {
        if (!in_block_[bone]) {
          in_block_[bone] = true;
          block.bones.push_back(bone);
        }
      }
      const std::size_t room = kBlockSize - block.vertices.size();
      move_last_vertices(std::min(room, group.vertices.size()), group, block);
      while (remaining_ > 0 && groups_[remaining_ - 1].vertices.empty()) {
        --remaining_;
      }
    }
    for (const std::uint32_t bone : block.bones) {
      in_block_[bone] = false;
    }
    std::ranges::sort(block.bones);
    return block;
  }

 private:
  // A bounded search keeps the time linear when nearly every vertex has bones of its own.
  static constexpr std::size_t kSearchedBones = 6;
  static constexpr std::size_t kSearchedGroupsPerBone = 24;

  /// Lower is better: the bones that `group` adds, then the more it has of its own.
  [[nodiscard]] std::pair<std::ptrdiff_t, std::ptrdiff_t> cost(const Group& group) const {
    const auto is_new = [&](std::uint32_t bone) { return !in_block_[bone]; };
    return {std::ranges::count_if(group.bones, is_new), -std::ssize(group.bones)};
  }

  /// The last few groups that have `bone` and are not used up.
  std::span<const std::size_t> candidates(std::uint32_t bone) {
    std::vector<std::size_t>& groups = groups_of_bone_[bone];
    const auto is_used_up = [&](std::size_t group) { return groups_[group].vertices.empty(); };
    while (true) {
      const auto last = std::span(groups).last(std::min(groups.size(), kSearchedGroupsPerBone));
      const auto used_up = last.end() - std::remove_if(last.begin(), last.end(), is_used_up);
      if (used_up == 0) {
        return last;
      }
      groups.erase(groups.end() - used_up, groups.end());
    }
  }

  Group& best_group_for(std::span<const std::uint32_t> bones) {
    std::size_t best = remaining_ - 1;
    auto best_cost = cost(groups_[best]);
    for (const std::uint32_t bone : bones.first(std::min(bones.size(), kSearchedBones))) {
      for (const std::size_t group : candidates(bone)) {
        if (const auto group_cost = cost(groups_[group]); group_cost < best_cost) {
          best = group;
          best_cost = group_cost;
        }
      }
    }
    return groups_[best];
  }

  std::vector<Group> groups_;  ///< Fewest bones first.
  std::size_t remaining_ = 0;  ///< The groups from this one on are used up.
  std::vector<std::vector<std::size_t>> groups_of_bone_;
  std::vector<bool> in_block_;
};

}  // namespace

BlockOrder block_order(const VertexWeights& weights, const VertexTargets& targets) {
  std::vector<Group> groups = group_by_bones(weights);
  std::vector<std::uint32_t> order = take_pools(targets, groups);
  const std::size_t pool_count = order.size() / kPoolSize;
  std::vector<Group> leftovers;
  for (Group& group : groups) {
    sort_by_targets(targets, group.vertices);
    if (const std::size_t spare = group.vertices.size() % kBlockSize; spare != 0) {
      leftovers.push_back({group.bones, {}});
      move_last_vertices(spare, group, leftovers.back());
    }
  }
  LeftoverPacker packer(std::move(leftovers));
  for (Group block = packer.next_block(); !block.vertices.empty(); block = packer.next_block()) {
    groups.push_back(std::move(block));
  }

  // Sorting by bone count also makes the kernel's branches predictable.
  sort_groups(groups);
  order.reserve(weights.vertex_count());
  for (const Group& group : groups) {
    order.insert(order.end(), group.vertices.begin(), group.vertices.end());
  }
  return {std::move(order), pool_count};
}

}  // namespace osteon
