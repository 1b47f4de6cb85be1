#include "viewer/scene/clip_bounds.hpp"

#include <algorithm>

#include "headless/backend.hpp"

namespace osteon::viewer {
namespace {

using headless::require;

constexpr std::size_t kSurveySteps = 48;

/// For each joint, its places through the clip.
using Trails = std::vector<std::vector<glm::vec3>>;

void for_each_pose(const std::optional<Clip>& clip, Character& character, const auto& visit) {
  if (!clip) {
    visit(0);
    return;
  }
  for (std::size_t step = 0; step <= kSurveySteps; ++step) {
    require(character.sample(*clip, clip->duration_seconds() * step / kSurveySteps));
    visit(step);
  }
}

float reach_of(const std::vector<glm::vec3>& trail) { return Extent::around(trail).diagonal(); }

JointIndex find_carrier(const Trails& trails) {
  std::vector<float> reaches(trails.size());
  std::ranges::transform(trails, reaches.begin(), reach_of);
  std::vector<float> sorted = reaches;
  std::ranges::sort(sorted);
  const float least = sorted[sorted.size() / 2] / 10;
  const auto found = std::ranges::find_if(reaches, [&](float reach) { return reach > least; });
  return found == reaches.end() ? 0 : static_cast<JointIndex>(found - reaches.begin());
}

bool link_stretches(const std::vector<glm::vec3>& parent, const std::vector<glm::vec3>& child) {
  float shortest = std::numeric_limits<float>::max();
  float longest = 0;
  for (std::size_t step = 0; step < child.size(); ++step) {
    const float length = glm::distance(parent[step], child[step]);
    shortest = std::min(shortest, length);
    longest = std::max(longest, length);
  }
  return shortest < 0.98F * longest;
}

/// A skin's joints and all below them, or with no skin every joint.
std::vector<bool> find_body(const Asset& asset) {
  const std::span<const JointIndex> parents = asset.skeleton().parents();
  std::vector<bool> body(parents.size(), asset.skin().joints.size() < 2);
  for (const JointIndex joint : asset.skin().joints) {
    body[joint] = true;
  }
  for (std::size_t joint = 0; joint < parents.size(); ++joint) {
    body[joint] = body[joint] || (parents[joint] != kNoJoint && body[parents[joint]]);
  }
  return body;
}

std::vector<JointIndex> find_bone_tips(const Asset& asset, const Trails& trails) {
  const std::span<const JointIndex> parents = asset.skeleton().parents();
  const std::vector<bool> body = find_body(asset);
  std::vector<bool> is_leaf(parents.size(), true);
  std::vector<JointIndex> tips;
  for (std::size_t joint = parents.size(); joint-- > 0;) {
    const JointIndex parent = parents[joint];
    if (parent == kNoJoint) {
      continue;
    }
    is_leaf[parent] = false;
    // Such a link leads from the origin to the hips, or from them to a marker on the floor.
    const bool is_tether = (is_leaf[joint] || reach_of(trails[parent]) == 0) &&
                           link_stretches(trails[parent], trails[joint]);
    if (body[parent] && trails[parent] != trails[joint] && !is_tether) {
      tips.push_back(static_cast<JointIndex>(joint));
    }
  }
  return tips;
}

}  // namespace

glm::vec3 ClipBounds::travel_at(double phase) const {
  if (!travels) {
    return glm::vec3(0);
  }
  const double place = std::clamp(phase, 0.0, 1.0) * kSurveySteps;
  const std::size_t step = std::min(static_cast<std::size_t>(place), kSurveySteps - 1);
  return leveled(glm::mix(path[step], path[step + 1], static_cast<float>(place - step)));
}

bool has_triangles(const Asset& asset) {
  for (std::uint32_t mesh = 0; mesh < asset.mesh_count(); ++mesh) {
    if (!asset.mesh(mesh).indices().empty()) {
      return true;
    }
  }
  return false;
}

Extent measure_bones(const Skeleton& skeleton, std::span<const Mat3x4> model,
                     const ClipBounds& clip_bounds) {
  Extent extent;
  for (const JointIndex tip : clip_bounds.bone_tips) {
    extent.add(vec3_of(model[tip].translation()));
    extent.add(vec3_of(model[skeleton.parents()[tip]].translation()));
  }
  if (clip_bounds.bone_tips.empty()) {
    for (const Mat3x4& joint : model) {
      extent.add(vec3_of(joint.translation()));
    }
  }
  // Bones have thickness.
  return extent.grown(extent.diagonal() > 0 ? extent.diagonal() / 60 : 0.5F);
}

std::vector<glm::vec3> outline_pose(const Asset& asset, const Character& character,
                                    const ClipBounds& clip_bounds) {
  if (!has_triangles(asset)) {
    const auto corners =
        measure_bones(asset.skeleton(), character.model_matrices(), clip_bounds).corners();
    return {corners.begin(), corners.end()};
  }
  std::vector<glm::vec3> points;
  for (std::uint32_t mesh = 0; mesh < asset.mesh_count(); ++mesh) {
    const std::size_t first = points.size();
    const std::size_t count = asset.mesh(mesh).vertex_count();
    points.resize(first + count);
    require(character.skin(mesh, {.positions = {points.data() + first, count, sizeof(glm::vec3)}}));
  }
  return points;
}

ClipBounds measure_clip(const Asset& asset, const std::optional<Clip>& clip) {
  Character character = require(Character::create(asset));
  Trails trails(asset.skeleton().joint_count());
  for_each_pose(clip, character, [&](std::size_t /*step*/) {
    for (std::size_t joint = 0; joint < trails.size(); ++joint) {
      trails[joint].push_back(vec3_of(character.model_matrices()[joint].translation()));
    }
  });

  ClipBounds clip_bounds;
  clip_bounds.bone_tips = find_bone_tips(asset, trails);
  clip_bounds.carrier = find_carrier(trails);
  clip_bounds.path = trails[clip_bounds.carrier];

  Extent around_carrier;
  for_each_pose(clip, character, [&](std::size_t step) {
    const Extent pose = Extent::around(outline_pose(asset, character, clip_bounds));
    clip_bounds.extent.add(pose);
    around_carrier.add(pose.moved(-leveled(clip_bounds.path[step])));
  });
  clip_bounds.travels = clip_bounds.extent.diagonal() > 1.25F * around_carrier.diagonal();
  if (clip_bounds.travels) {
    clip_bounds.extent = around_carrier;
  }
  if (clip_bounds.extent.diagonal() == 0 || !std::isfinite(clip_bounds.extent.diagonal())) {
    clip_bounds.extent = {glm::vec3(-1), glm::vec3(1)};
  }
  // A flat model that lies on the ground would flicker in it.
  clip_bounds.ground_height = clip_bounds.extent.min.y - clip_bounds.extent.diagonal() / 1000;
  return clip_bounds;
}

}  // namespace osteon::viewer
