#include "offline/rig/symmetry.hpp"

#include <algorithm>

#include "offline/raw/names.hpp"
#include "offline/raw/source_pose.hpp"
#include "offline/rig/joint_name.hpp"

namespace osteon {
namespace {

class Matcher {
 public:
  Matcher(std::span<const RawJoint> joints, std::span<const glm::dmat4> model)
      : joints_(joints),
        children_(joints.size() + 1),
        subtrees_(joints.size()),
        named_(twins_by_name(names_of(joints))) {
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
      positions_.emplace_back(model[joint][3]);
      children_[std::min<std::size_t>(joints[joint].parent, joints.size())].push_back(joint);
    }
    glm::dvec3 low = positions_.back();
    glm::dvec3 high = low;
    for (std::size_t joint = joints.size(); joint-- > 0;) {
      subtrees_[joint] += glm::dvec4(positions_[joint], 1);
      if (joints[joint].parent != kNoJoint) {
        subtrees_[joints[joint].parent] += subtrees_[joint];
        low = glm::min(low, positions_[joint]);
        high = glm::max(high, positions_[joint]);
      }
    }
    middle_ = (low + high) / 2.0;
    tolerance_ = 0.03 * glm::distance(low, high);
  }

  /// The plane between the joints that names pair up, or else the upright ones through the middle.
  [[nodiscard]] std::vector<Plane> likely_planes() const {
    glm::dvec3 normal(0);
    glm::dvec4 sum(0);
    for (std::size_t joint = 0; joint < named_.size(); ++joint) {
      if (named_[joint] > joint) {
        const glm::dvec3 gap = positions_[joint] - positions_[named_[joint]];
        normal += glm::dot(gap, normal) < 0 ? -gap : gap;
        sum += glm::dvec4(positions_[joint] + positions_[named_[joint]], 2);
      }
    }
    if (glm::length(normal) <= tolerance_) {
      return {through(middle_, {1, 0, 0}), through(middle_, {0, 0, 1})};
    }
    normal = glm::normalize(normal);
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(normal[axis]) > 0.98) {
        normal = glm::dmat3(1)[axis];
      }
    }
    return {through(glm::dvec3(sum) / sum.w, normal)};
  }

  [[nodiscard]] Symmetry match(const Plane& plane) const {
    Symmetry found{plane, std::vector<JointIndex>(joints_.size(), kNoJoint), {}};
    match_children(joints_.size(), joints_.size(), found);
    for (std::size_t joint = 0; joint < joints_.size(); ++joint) {
      const std::size_t twin = found.twins[joint];
      if (twin != kNoJoint && twin >= joint) {
        match_children(joint, twin, found);
      }
      if (tolerance_ > 0) {
        const glm::dvec3& other = positions_[twin == kNoJoint ? joint : twin];
        found.misfit +=
            std::min(glm::distance(plane.reflect(positions_[joint]), other) / tolerance_, 3.0);
      }
      if (named_[joint] > joint &&
          (twin != named_[joint] ||
           glm::distance(plane.reflect(positions_[joint]), positions_[twin]) > tolerance_)) {
        found.lopsided.push_back(joints_[joint].name);
      }
    }
    return found;
  }

 private:
  /// A plane that all but meets the origin is taken to meet it.
  [[nodiscard]] Plane through(const glm::dvec3& point, const glm::dvec3& normal) const {
    const double offset = glm::dot(point, normal);
    return {normal, std::abs(offset) < tolerance_ / 4 ? 0 : offset};
  }

  /// Twins may start at one point, so what hangs from them counts too.
  [[nodiscard]] double mismatch(const Plane& plane, std::size_t a, std::size_t b) const {
    const auto centre = [&](std::size_t joint) {
      return glm::dvec3(subtrees_[joint]) / subtrees_[joint].w;
    };
    return glm::distance(plane.reflect(positions_[a]), positions_[b]) +
           glm::distance(plane.reflect(centre(a)), centre(b));
  }

  void match_children(std::size_t parent, std::size_t twin_parent, Symmetry& found) const {
    const auto pair = [&found](std::size_t a, std::size_t b) {
      found.twins[a] = static_cast<JointIndex>(b);
      found.twins[b] = static_cast<JointIndex>(a);
    };
    const std::vector<std::size_t>& others = children_[twin_parent];
    for (const std::size_t joint : children_[parent]) {
      if (named_[joint] != joint && std::ranges::binary_search(others, named_[joint])) {
        pair(joint, named_[joint]);
      }
    }
    const bool central = parent == twin_parent;
    for (const std::size_t joint : children_[parent]) {
      if (found.twins[joint] != kNoJoint) {
        continue;
      }
      std::size_t best = central ? joint : kNoJoint;
      double least = 2 * tolerance_;
      if (central) {
        least = std::min(least, mismatch(found.plane, joint, joint) / 2 - tolerance_ / 100);
      }
      for (const std::size_t other : others) {
        const double distance = mismatch(found.plane, joint, other);
        if (found.twins[other] == kNoJoint && distance < least) {
          best = other;
          least = distance;
        }
      }
      if (best != kNoJoint) {
        pair(joint, best);
      }
    }
  }

  std::span<const RawJoint> joints_;
  std::vector<std::vector<std::size_t>> children_;  // The last entry has the roots.
  std::vector<glm::dvec4> subtrees_;                // The sum of their positions, and their count.
  std::vector<glm::dvec3> positions_;
  std::vector<std::size_t> named_;
  glm::dvec3 middle_{0};
  double tolerance_ = 0;
};

std::size_t paired_count(const Symmetry& symmetry) {
  std::size_t count = 0;
  for (std::size_t joint = 0; joint < symmetry.twins.size(); ++joint) {
    count += symmetry.twins[joint] < joint ? 1 : 0;
  }
  return count;
}

}  // namespace

Symmetry find_symmetry(std::span<const RawJoint> joints) {
  const Matcher matcher(joints, rest_matrices(joints));
  Symmetry best;
  for (const Plane& plane : matcher.likely_planes()) {
    Symmetry found = matcher.match(plane);
    if (best.twins.empty() || paired_count(found) > paired_count(best)) {
      best = std::move(found);
    }
  }
  return best;
}

}  // namespace osteon
