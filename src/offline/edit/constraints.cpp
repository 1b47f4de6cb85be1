#include "offline/edit/constraints.hpp"

#include <algorithm>
#include <limits>

#include "offline/raw/chain.hpp"
#include "offline/raw/root_track.hpp"
#include "offline/rig/posable_rig.hpp"

namespace osteon {
namespace {

/// A fiftieth of a millimetre at the end of a sleeve.
constexpr Tolerance kTurnTolerance{.distance = std::numeric_limits<double>::max(), .angle = 5e-5};

class Constrainer {
 public:
  Constrainer(const RawCharacter& character, const RawClip& clip, const RawConstraint& constraint)
      : constraint_(constraint),
        own_(character, clip, constraint.joint),
        source_(character, clip, constraint.source),
        rest_(to_glm(character.joints[constraint.joint].rest).rotation),
        source_rest_(to_glm(character.joints[constraint.source].rest).rotation),
        axis_(glm::normalize(to_glm(constraint.axis))) {}

  [[nodiscard]] RawTrack<Quat> keys(float duration_seconds) const {
    const Path path = [&](double time, Side side) {
      return RigidTransform{.rotation = slerp(rest_, full_turn(time, side), constraint_.weight)};
    };
    std::vector<float> corners = source_.key_times();
    std::ranges::copy(own_.key_times(), std::back_inserter(corners));
    RawJointTracks tracks;
    store_keys(fit_keys(path, corners, duration_seconds, kTurnTolerance), tracks);
    return tracks.rotation;
  }

 private:
  [[nodiscard]] glm::dquat full_turn(double time, Side side) const {
    const Chain::Sample source = source_.at(time, side);
    if (constraint_.kind == RawConstraint::Kind::kRotation) {
      return rest_ * glm::conjugate(source_rest_) * source.local.rotation;
    }
    if (constraint_.kind == RawConstraint::Kind::kRoll) {
      const glm::dquat turn =
          glm::conjugate(rest_) * source.local.rotation * glm::conjugate(source_rest_) * rest_;
      return rest_ * glm::conjugate(swing(axis_, turn * axis_)) * turn;
    }
    const Chain::Sample own = own_.at(time, side);
    const glm::dmat3 parent(own.parent);
    return glm::determinant(parent) == 0
               ? rest_
               : swing(rest_ * axis_, glm::inverse(parent) * (source.position() - own.position())) *
                     rest_;
  }

  const RawConstraint& constraint_;
  Chain own_;
  Chain source_;
  glm::dquat rest_;
  glm::dquat source_rest_;
  glm::dvec3 axis_;
};

}  // namespace

RawClip constrained(const RawCharacter& character, RawClip clip) {
  for (const RawConstraint& constraint : character.constraints) {
    const auto found = std::ranges::find(clip.joints, constraint.joint, &RawJointTracks::joint);
    RawJointTracks& tracks = found != clip.joints.end()
                                 ? *found
                                 : clip.joints.emplace_back(RawJointTracks{constraint.joint});
    tracks.rotation = {};
    tracks.rotation = Constrainer(character, clip, constraint).keys(clip.duration_seconds);
  }
  return clip;
}

}  // namespace osteon
