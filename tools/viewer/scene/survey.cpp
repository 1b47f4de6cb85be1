#include "viewer/scene/survey.hpp"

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

float reach_of(const std::vector<glm::vec3>& trail) {
  Extent extent;
  for (const glm::vec3& place : trail) {
    extent.add(place);
  }
  return extent.diagonal();
}

JointIndex find_carrier(const Trails& trails) {
  std::vector<float> reaches(trails.size());
  std::ranges::transform(trails, reaches.begin(), reach_of);
  std::vector<float> sorted = reaches;
  std::ranges::sort(sorted);
  const float least = sorted[sorted.size() / 2] / 10;
  const auto found = std::ranges::find_if(reaches, [&](float reach) { return reach > least; });
  return found == reaches.end() ? 0 : static_cast<JointIndex>(found - reaches.begin());
}

/// A link from a node that stands still to one that moves away from it is no part of the body.
bool is_tether(const std::vector<glm::vec3>& parent, const std::vector<glm::vec3>& child) {
  float shortest = std::numeric_limits<float>::max();
  float longest = 0;
  for (std::size_t step = 0; step < child.size(); ++step) {
    const float length = glm::distance(parent[step], child[step]);
    shortest = std::min(shortest, length);
    longest = std::max(longest, length);
  }
  return reach_of(parent) == 0 && shortest < 0.98F * longest;
}

/// A skin's joints, their leaves and what lies between them; or with no skin, every joint.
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
  std::vector<JointIndex> tips;
  for (std::size_t joint = 0; joint < parents.size(); ++joint) {
    const JointIndex parent = parents[joint];
    if (parent != kNoJoint && body[parent] && trails[parent] != trails[joint] &&
        !is_tether(trails[parent], trails[joint])) {
      tips.push_back(static_cast<JointIndex>(joint));
    }
  }
  return tips;
}

}  // namespace

glm::vec3 Survey::travel_at(double phase) const {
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

Extent measure_pose(const Asset& asset, const Character& character, const Survey& survey) {
  Extent extent;
  if (has_triangles(asset)) {
    std::vector<Vec3> positions;
    for (std::uint32_t mesh = 0; mesh < asset.mesh_count(); ++mesh) {
      positions.resize(asset.mesh(mesh).vertex_count());
      require(character.skin(mesh, {.positions = positions}));
      for (const Vec3& position : positions) {
        extent.add(vec3_of(position));
      }
    }
    return extent;
  }
  const std::span<const Mat3x4> model = character.model_matrices();
  for (const JointIndex tip : survey.bone_tips) {
    extent.add(vec3_of(model[tip].translation()));
    extent.add(vec3_of(model[asset.skeleton().parents()[tip]].translation()));
  }
  if (extent.empty()) {
    extent = Extent::of(character.bounds());
  }
  // Bones have thickness.
  return extent.grown(extent.diagonal() > 0 ? extent.diagonal() / 60 : 0.5F);
}

Survey survey_clip(const Asset& asset, const std::optional<Clip>& clip) {
  Character character = require(Character::create(asset));
  Trails trails(asset.skeleton().joint_count());
  for_each_pose(clip, character, [&](std::size_t /*step*/) {
    for (std::size_t joint = 0; joint < trails.size(); ++joint) {
      trails[joint].push_back(vec3_of(character.model_matrices()[joint].translation()));
    }
  });

  Survey survey;
  survey.bone_tips = find_bone_tips(asset, trails);
  survey.carrier = find_carrier(trails);
  survey.path = trails[survey.carrier];

  Extent around_carrier;
  for_each_pose(clip, character, [&](std::size_t step) {
    const Extent pose = measure_pose(asset, character, survey);
    survey.room.add(pose);
    around_carrier.add(pose.moved(-leveled(survey.path[step])));
  });
  survey.travels = survey.room.diagonal() > 1.25F * around_carrier.diagonal();
  if (survey.travels) {
    survey.room = around_carrier;
  }
  if (survey.room.diagonal() == 0 || !std::isfinite(survey.room.diagonal())) {
    survey.room = {glm::vec3(-1), glm::vec3(1)};
  }
  // A flat model that lies on the ground would flicker in it.
  survey.ground_height = survey.room.min.y - survey.room.diagonal() / 1000;
  return survey;
}

}  // namespace osteon::viewer
