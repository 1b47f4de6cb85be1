// Follows one joint through a clip, without evaluating the rest of the skeleton.
#pragma once

#include <span>
#include <vector>

#include "offline/raw/source_pose.hpp"
#include "osteon/raw.hpp"

namespace osteon {

/// The ancestors of `joint`, parents first, and then itself.
std::vector<JointIndex> path_from_root(std::span<const RawJoint> joints, JointIndex joint);

/// kNoJoint for a leaf.
JointIndex first_child(std::span<const RawJoint> joints, JointIndex joint);

/// A joint and its ancestors, with a copy of their tracks.
class Chain {
 public:
  Chain(const RawCharacter& character, const RawClip& clip, JointIndex joint);

  struct Sample {
    SourceTransform local;
    glm::dmat4 parent{1};  ///< Joint to model.
    glm::dmat4 model{1};

    [[nodiscard]] glm::dvec3 position() const { return model[3]; }
  };
  [[nodiscard]] Sample at(double time, Side side = Side::kAfter) const;

  /// The times of all translation and rotation keys, in no order.
  [[nodiscard]] std::vector<float> key_times() const;

 private:
  RawCharacter part_;
  RawClip clip_;
};

}  // namespace osteon
