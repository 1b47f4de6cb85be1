// A rig as the matcher sees it: the joints that can be body parts, and where they rest.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "offline/raw/maths.hpp"
#include "offline/rig/joint_name.hpp"
#include "osteon/raw.hpp"

namespace osteon {

using JointPath = std::vector<JointIndex>;

struct BodyNode {
  std::string name;
  NameMeaning meaning;
  bool has_twin = false;      ///< Another joint has the same name, but for its side.
  glm::dvec3 position{0};     ///< At rest, in model space.
  glm::dvec3 skin_centre{0};  ///< Of the vertices that it moves; `position` if there are none.
  double skin_weight = 0;     ///< Summed over those vertices.
  /// It or a joint below it moves vertices, or the rig has no skin. Rigid props are not live.
  bool is_live = false;
  /// A foot or hand that hangs from a control has the limb that ends there as its parent.
  JointIndex parent = kNoJoint;
  JointPath children;  ///< Only live ones.
  double reach = 0;    ///< The length of the longest live path down from here.
};

class BodyTree {
 public:
  explicit BodyTree(const RawCharacter& character);

  const BodyNode& operator[](JointIndex joint) const { return nodes_[joint]; }
  [[nodiscard]] const JointPath& live_joints() const { return live_; }
  [[nodiscard]] bool has_skin() const { return has_skin_; }

  [[nodiscard]] glm::dvec3 offset(JointIndex from, JointIndex to) const;
  [[nodiscard]] double distance(JointIndex a, JointIndex b) const;
  [[nodiscard]] glm::dvec3 midpoint(JointIndex a, JointIndex b) const;

  /// Whether `joint` is `top` or below it.
  [[nodiscard]] bool contains(JointIndex top, JointIndex joint) const;
  /// The lowest joint that contains both, or kNoJoint.
  [[nodiscard]] JointIndex fork(JointIndex a, JointIndex b) const;
  /// From below `top` down to `bottom`; from the root if `top` is not above it.
  [[nodiscard]] JointPath path(JointIndex top, JointIndex bottom) const;
  /// From `top` down its longest branch, avoiding joints whose names say that they are helpers.
  [[nodiscard]] JointPath longest_path(JointIndex top) const;

  /// "'a', 'b'", of at most a dozen.
  [[nodiscard]] std::string names(const JointPath& joints) const;

 private:
  void weigh_skin(const RawCharacter& character, std::span<const glm::dmat4> models);
  void link();
  void adopt_detached_ends(const RawCharacter& character);
  [[nodiscard]] bool could_end(JointIndex limb, JointIndex end) const;
  void measure_reach(JointIndex joint);

  std::vector<BodyNode> nodes_;
  JointPath live_;
  bool has_skin_ = false;
};

}  // namespace osteon
