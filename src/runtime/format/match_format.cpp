#include "runtime/format/match_format.hpp"

#include <algorithm>
#include <cmath>

namespace osteon::format {
namespace {

bool has_valid_takes(const MatchDatabase& database, std::uint32_t clip_count) noexcept {
  for (std::size_t take = 0; take < database.takes.count; ++take) {
    const auto [clip, first_frame, loops] = database.takes[take];
    if (clip >= clip_count || loops > 1 || first_frame >= database.end_frame(take)) {
      return false;
    }
  }
  return database.takes.count > 0 && database.takes.count <= 0x10000 &&
         database.takes[0].first_frame == 0;
}

bool has_valid_trees(const MatchDatabase& database) noexcept {
  const auto fits = [&database](const MatchTree& tree) {
    std::uint64_t nodes = tree.first_node + std::uint64_t{1};
    for (std::uint32_t count = parents_of(tree.leaf_count); count > 1; count = parents_of(count)) {
      nodes += count;
    }
    return tree.leaf_count > 0 && 2 * nodes * database.pair_count() <= database.boxes.count &&
           (std::uint64_t{tree.first_leaf} + tree.leaf_count) * kFanOut <= database.frames.count;
  };
  return database.trees.count > 0 &&
         std::all_of(database.trees.begin(), database.trees.end(), fits);
}

bool are_all_below(const Array<std::uint32_t>& values, std::uint32_t end) noexcept {
  return std::all_of(values.begin(), values.end(), [end](std::uint32_t own) { return own < end; });
}

}  // namespace

// Features are not checked: wrong ones only give wrong costs.
Status check(const MatchDatabase& database, const Bounds& bounds,
             std::uint32_t clip_count) noexcept {
  const auto is_sound = [](const FeatureScale& scale) {
    return std::abs(scale.mean) < 1e12F && scale.steps >= 0 && scale.steps < 1e20F;
  };
  const auto& [node, metre, scales, takes, trees, leaves, boxes, frames, places] = database;
  const bool is_valid =
      bounds.holds_all(scales, takes, trees, leaves, boxes, frames, places) && metre > 1e-9F &&
      metre < 1e9F && scales.count >= kFirstJoint && scales.count < kMaxFeatures &&
      std::all_of(scales.begin(), scales.end(), is_sound) && frames.count % kFanOut == 0 &&
      std::uint64_t{frames.count / kFanOut} * database.pair_count() == leaves.count &&
      are_all_below(frames, places.count) && are_all_below(places, frames.count) &&
      has_valid_takes(database, clip_count) && has_valid_trees(database);
  return is_valid ? Status{} : corrupt("a motion matching database is damaged");
}

}  // namespace osteon::format
