#include "viewer/scene/springs.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include "headless/backend.hpp"

namespace osteon::viewer {
namespace {

bool is_named_like_a_tail(std::string_view name) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  const auto has = [&](const char* word) { return lower.find(word) != std::string::npos; };
  return (has("tail") && !has("detail")) || (has("hair") && !has("chair")) || has("braid") ||
         has("antenna") || has("skirt");
}

/// For each joint, the child with the most generations below it, or kNoJoint.
std::vector<JointIndex> deepest_children(std::span<const JointIndex> parents) {
  std::vector<JointIndex> children(parents.size(), kNoJoint);
  std::vector<std::size_t> depths(parents.size());
  for (std::size_t joint = parents.size(); joint-- > 0;) {
    const JointIndex parent = parents[joint];
    if (parent != kNoJoint && depths[joint] + 1 >= depths[parent]) {
      depths[parent] = depths[joint] + 1;
      children[parent] = static_cast<JointIndex>(joint);
    }
  }
  return children;
}

}  // namespace

std::vector<JointIndex> find_spring_roots(const Skeleton& skeleton) {
  const std::vector<JointIndex> children = deepest_children(skeleton.parents());
  std::vector<bool> in_chain(children.size());
  std::vector<JointIndex> roots;
  for (std::size_t index = 0; index < children.size(); ++index) {
    const auto joint = static_cast<JointIndex>(index);
    if (children[joint] != kNoJoint &&
        (in_chain[joint] || is_named_like_a_tail(skeleton.joint_name(joint)))) {
      in_chain[children[joint]] = true;
      if (!in_chain[joint]) {
        roots.push_back(joint);
      }
    }
  }
  return roots;
}

void Springs::swing(const Asset& asset, std::span<const JointIndex> roots, const Vec3& travel,
                    float delta_seconds, Character& character) {
  const PosedSkeleton posed = character.posed();
  if (!std::ranges::equal(roots, roots_)) {
    roots_.assign(roots.begin(), roots.end());
    chains_.clear();
    const std::vector<JointIndex> children = deepest_children(posed.skeleton.parents());
    for (const JointIndex root : roots) {
      Chain chain;
      for (JointIndex joint = root; joint < children.size() && chain.joints.size() < kMaxIkJoints;
           joint = children[joint]) {
        chain.joints.push_back(joint);
        chain.states.emplace_back();
      }
      if (chain.joints.size() >= 2) {
        chains_.push_back(std::move(chain));
      }
    }
  }
  const Transform back{.translation = {-travel.x, -travel.y, -travel.z}};
  asset_state_.resize(spring_state_floats(asset));
  headless::require(update_asset_springs(posed, asset, back, delta_seconds, asset_state_));
  for (Chain& chain : chains_) {
    headless::require(update_springs(posed, {chain.joints}, back, delta_seconds, chain.states));
  }
  character.update_palette();
}

}  // namespace osteon::viewer
