#include "offline/rig/size.hpp"

#include <algorithm>
#include <cmath>

#include "offline/raw/influences.hpp"
#include "offline/raw/source_pose.hpp"

namespace osteon {
namespace {

struct Extents {
  glm::dvec3 low{INFINITY};
  glm::dvec3 high{-INFINITY};

  void include(const glm::dvec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  [[nodiscard]] bool empty() const { return low.x > high.x; }
};

/// Leaves out the cameras and lights that hang from a scene's root, unless they are all there is.
Extents joint_extents(std::span<const RawJoint> joints, std::span<const glm::dmat4> model) {
  Extents limbs;
  Extents all;
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    all.include(model[joint][3]);
    const JointIndex parent = joints[joint].parent;
    if (parent != kNoJoint && joints[parent].parent != kNoJoint) {
      limbs.include(model[joint][3]);
      limbs.include(model[parent][3]);
    }
  }
  return limbs.empty() ? all : limbs;
}

}  // namespace

double rest_size(const RawCharacter& character) {
  const std::vector<glm::dmat4> model = rest_matrices(character.joints);
  Extents box;
  for (const RawMesh& mesh : character.meshes) {
    const std::vector<glm::dmat4> palette = palette_of(mesh, model);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      const Influence heaviest =
          std::ranges::max(influences_of(mesh, vertex), {}, &Influence::weight);
      box.include(transform_point(palette[heaviest.bone], to_glm(mesh.positions[vertex])));
    }
  }
  box = box.empty() ? joint_extents(character.joints, model) : box;
  const glm::dvec3 sides = box.high - box.low;
  return std::max({sides.x, sides.y, sides.z});
}

double skeleton_size(const RawCharacter& character) {
  const std::vector<glm::dmat4> model = rest_matrices(character.joints);
  std::vector<double> reach(model.size());
  for (std::size_t joint = model.size(); joint-- > 0;) {
    // Bones that hang from a scene's root may be cameras, far away.
    const JointIndex parent = character.joints[joint].parent;
    if (parent != kNoJoint && (reach[joint] > 0 || character.joints[parent].parent != kNoJoint)) {
      reach[parent] =
          std::max(reach[parent], reach[joint] + glm::distance(model[joint][3], model[parent][3]));
    }
  }
  const double size = std::ranges::max(reach);
  return size > 0 ? size : 1;
}

double leg_length(const RawCharacter& character, JointIndex ankle) {
  const std::vector<glm::dmat4> model = rest_matrices(character.joints);
  double length = 0;
  JointIndex joint = ankle;
  for (int bone = 0; bone < 2 && character.joints[joint].parent != kNoJoint; ++bone) {
    length += glm::distance(model[joint][3], model[character.joints[joint].parent][3]);
    joint = character.joints[joint].parent;
  }
  const double height = joint_extents(character.joints, model).high.y - model[ankle][3].y;
  return length > height / 8 ? length : height / 2;
}

}  // namespace osteon
