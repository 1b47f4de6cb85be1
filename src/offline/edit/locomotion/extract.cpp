#include <algorithm>
#include <cmath>
#include <deque>

#include "offline/edit/locomotion/heading.hpp"
#include "offline/raw/chain.hpp"
#include "offline/raw/root_track.hpp"
#include "offline/rig/landmarks.hpp"
#include "offline/rig/names.hpp"
#include "offline/rig/size.hpp"
#include "osteon/locomotion.hpp"

namespace osteon {
namespace {

/// Less than this is rounding: radians, or a share of the skeleton's size.
constexpr double kNoise = 1e-5;
/// The pose takes up whatever the root motion misses, so only the pose needs close keys.
constexpr double kMotionTolerance = 1e-3;
constexpr double kPoseTolerance = 2e-6;
/// A joint that ends this share of the skeleton's size from its start has gone somewhere.
constexpr double kTravel = 0.1;
/// One that starts this share from its place at rest is off centre, and not just in a stance.
constexpr double kOffCentre = 0.05;
/// Hips that turn no further than this, and end as they began, only swing with the stride. Radians.
constexpr double kWidestSwing = 0.5;
constexpr double kSameHeading = 0.02;

/// `rotation` in the coordinates of `frame`, which may be scaled or mirrored.
glm::dquat within(const glm::dmat3& frame, const glm::dquat& rotation) {
  return glm::normalize(glm::quat_cast(glm::inverse(frame) * glm::mat3_cast(rotation) * frame));
}

/// As root motion, such a swing would leave a character off course whenever a blend or a fade
/// joined the clip in mid-stride.
bool only_swings(const Chain& hips, const Heading& heading, float duration) {
  const auto is_within = [&](float time, double radians) {
    const glm::dquat yaw = heading.at(std::clamp(time, 0.0F, duration));
    return std::abs(yaw.y) <= std::sin(radians / 2);
  };
  return is_within(duration, kSameHeading) &&
         std::ranges::all_of(hips.key_times(),
                             [&](float time) { return is_within(time, kWidestSwing); });
}

class Extractor {
 public:
  Extractor(const RawCharacter& character, const std::string& joint, const RootAxes& axes)
      : character_(character),
        rest_(rest_matrices(character.joints)),
        axes_(axes),
        size_(skeleton_size(character)) {
    const JointIndex chosen = joint.empty() ? kNoJoint : require_joint(character, joint);
    const Trunk trunk = chosen == kNoJoint ? find_trunk(character) : Trunk{{chosen}, chosen};
    trunk_ = trunk.joints;
    hips_ = chosen == kNoJoint ? trunk_.back() : kNoJoint;
    for (const RawClip& clip : character.clips) {
      const auto mover = std::ranges::find_if(trunk_, [&](auto j) { return moves(clip, j); });
      if (mover != trunk_.end() && *mover <= trunk.lowest_swayer) {
        highest_mover_ = std::min(highest_mover_, *mover);
      }
      const JointIndex hips = trunk_.back();
      if (travel(clip, hips) <= kTravel * size_ && find_off_centre(clip, hips) != glm::dvec3(0)) {
        seats_.push_back(start_of(clip, hips));
      }
    }
  }

  [[nodiscard]] RawClip extract(RawClip clip) const {
    const JointIndex carrier = find_carrier(clip);
    if (carrier == kNoJoint) {
      return clip;
    }
    const glm::dvec3 off_centre = find_off_centre(clip, carrier);
    clip.root_motion = find_motion(clip, carrier, off_centre);
    if (!clip.root_motion.empty() || off_centre != glm::dvec3(0)) {
      for (const JointIndex joint : find_travellers(clip, carrier, off_centre != glm::dvec3(0))) {
        hold_back(joint, off_centre, clip);
      }
    }
    return clip;
  }

 private:
  [[nodiscard]] bool differ(const RigidTransform& a, const RigidTransform& b) const {
    return !is_near(a, b, {kNoise * size_, kNoise});
  }

  /// Whether the joint moves in model space.
  [[nodiscard]] bool moves(const RawClip& clip, JointIndex joint) const {
    const Chain chain(character_, clip, joint);
    const glm::dmat4 start = chain.at(0).model;
    return std::ranges::any_of(chain.key_times(), [&](float time) {
      const glm::dmat4 now = chain.at(std::clamp(time, 0.0F, clip.duration_seconds)).model;
      const auto turned = [&](int axis) {
        return glm::distance(now[axis], start[axis]) > kNoise * glm::length(start[axis]);
      };
      return turned(0) || turned(1) || glm::distance(now[3], start[3]) > kNoise * size_;
    });
  }

  [[nodiscard]] double travel(const RawClip& clip, JointIndex joint) const {
    const Chain chain(character_, clip, joint);
    return glm::length(masked(chain.at(clip.duration_seconds).position() - chain.at(0).position()));
  }

  /// Whether the hips start or end where another clip holds them, away from their place at rest.
  [[nodiscard]] bool joins_a_seat(const RawClip& clip) const {
    const Chain hips(character_, clip, trunk_.back());
    const glm::dvec3 first = hips.at(0).position();
    const glm::dvec3 last = hips.at(clip.duration_seconds).position();
    return std::ranges::any_of(seats_, [&](const glm::dvec3& seat) {
      return std::min(glm::distance(seat, first), glm::distance(seat, last)) <
             kOffCentre * size_ / 2;
    });
  }

  [[nodiscard]] JointIndex find_carrier(const RawClip& clip) const {
    const double hips_travel = travel(clip, trunk_.back());
    if (hips_travel > kTravel * size_) {
      const JointIndex highest =
          *std::ranges::find_if(trunk_, [&](auto j) { return travel(clip, j) >= hips_travel / 2; });
      // Where a root carries the other clips, sitting down must leave the hips where sitting has
      // them.
      if (highest <= highest_mover_ || !joins_a_seat(clip)) {
        return highest;
      }
    }
    // Where other clips move a root, hips that only sway are part of the pose.
    return highest_mover_;
  }

  [[nodiscard]] glm::dvec3 masked(const glm::dvec3& v) const {
    return {axes_.x ? v.x : 0, axes_.y ? v.y : 0, axes_.z ? v.z : 0};
  }

  [[nodiscard]] glm::dvec3 start_of(const RawClip& clip, JointIndex joint) const {
    return Chain(character_, clip, joint).at(0).position();
  }

  /// How far over the ground a joint starts from its place at rest, as in a clip cut from a longer
  /// take.
  [[nodiscard]] glm::dvec3 find_off_centre(const RawClip& clip, JointIndex joint) const {
    const glm::dvec3 offset =
        masked(start_of(clip, joint) - glm::dvec3(rest_[joint][3])) * glm::dvec3(1, 0, 1);
    return glm::length(offset) > kOffCentre * size_ ? offset : glm::dvec3(0);
  }

  [[nodiscard]] RawRootMotion find_motion(const RawClip& clip, JointIndex carrier,
                                          const glm::dvec3& off_centre) const {
    const Chain chain(character_, clip, carrier);
    const Heading heading(chain, clip.duration_seconds);
    const glm::dvec3 start = chain.at(0).position();
    const bool turns =
        axes_.yaw && (carrier != hips_ || !only_swings(chain, heading, clip.duration_seconds));
    const auto path = [&](double time, Side side) {
      const Chain::Sample now = chain.at(time, side);
      if (!std::isnormal(glm::determinant(now.parent))) {
        throw Error("joint '" + character_.joints[carrier].name + "' has a parent of zero scale");
      }
      const glm::dquat yaw = turns ? heading.at(time, side) : RigidTransform{}.rotation;
      // The turn is about the joint, wherever it starts.
      const glm::dvec3 pivot = start - off_centre;
      return RigidTransform{pivot + masked(now.position() - start) - yaw * pivot, yaw};
    };
    const std::vector<RigidKey> keys = fit_keys(path, chain.key_times(), clip.duration_seconds,
                                                {kMotionTolerance * size_, kMotionTolerance});
    RawRootMotion motion;
    if (std::ranges::any_of(keys,
                            [this](const RigidKey& key) { return differ(key.transform, {}); })) {
      store_keys(keys, motion);
    }
    return motion;
  }

  /// The carrier, and the top of each other branch that moves, such as a foot's IK target. In a
  /// clip that is off centre, so is a branch that the clip holds away from its rest.
  [[nodiscard]] std::vector<JointIndex> find_travellers(const RawClip& clip, JointIndex carrier,
                                                        bool is_off_centre) const {
    const auto is_away = [&](JointIndex joint) {
      return is_off_centre &&
             glm::distance(start_of(clip, joint), glm::dvec3(rest_[joint][3])) > kNoise * size_;
    };
    const std::vector<RawJoint>& joints = character_.joints;
    std::vector<bool> is_ancestor(joints.size());
    for (JointIndex up = joints[carrier].parent; up != kNoJoint; up = joints[up].parent) {
      is_ancestor[up] = true;
    }
    std::vector<bool> is_held(joints.size());
    std::vector<JointIndex> travellers;
    for (JointIndex joint = 0; joint < static_cast<JointIndex>(joints.size()); ++joint) {
      if (joints[joint].parent != kNoJoint && is_held[joints[joint].parent]) {
        is_held[joint] = true;
      } else if (joint == carrier ||
                 (!is_ancestor[joint] && (moves(clip, joint) || is_away(joint)))) {
        is_held[joint] = true;
        travellers.push_back(joint);
      }
    }
    return travellers;
  }

  /// Takes the clip's root motion, and the offset at which it starts, out of the tracks of `joint`.
  void hold_back(JointIndex joint, const glm::dvec3& off_centre, RawClip& clip) const {
    const Chain chain(character_, clip, joint);
    const auto path = [&](double time, Side side) {
      const Chain::Sample now = chain.at(time, side);
      const RigidTransform undo = evaluate(clip.root_motion, time, side).inverse();
      const glm::dvec3 position = undo.translation + undo.rotation * (now.position() - off_centre);
      const glm::dmat3 frame(now.parent);
      const glm::dquat turn = within(frame, undo.rotation);
      const glm::dvec3 probe(1, 2, 3);
      const glm::dvec3 wanted = undo.rotation * (frame * probe);
      if (!(glm::distance(frame * (turn * probe), wanted) <= 1e-4 * glm::length(wanted))) {
        throw Error("joint '" + character_.joints[joint].name +
                    "' cannot turn under a parent of uneven scale; leave out the yaw");
      }
      return RigidTransform{transform_point(glm::inverse(now.parent), position),
                            turn * now.local.rotation};
    };
    std::vector<float> corners = chain.key_times();
    add_key_times(clip.root_motion, corners);
    const double local_size = size_ / glm::length(chain.at(0).parent[0]);
    const std::vector<RigidKey> keys = fit_keys(path, corners, clip.duration_seconds,
                                                {kPoseTolerance * local_size, kPoseTolerance});
    const auto tracks = std::ranges::find(clip.joints, joint, &RawJointTracks::joint);
    store_keys(keys, tracks != clip.joints.end() ? *tracks
                                                 : clip.joints.emplace_back(RawJointTracks{joint}));
  }

  const RawCharacter& character_;
  std::vector<glm::dmat4> rest_;
  RootAxes axes_;
  double size_;
  std::vector<JointIndex> trunk_;
  JointIndex hips_ = kNoJoint;           // None if the caller chose the joint.
  JointIndex highest_mover_ = kNoJoint;  // Of the trunk, in any clip.
  std::vector<glm::dvec3> seats_;        // Where clips that go nowhere hold the hips off centre.
};

}  // namespace

void extract_root_motion(const RootMotionOptions& options, RawCharacter& character) {
  // Each extractor judges the clips as they were, so all are made first.
  std::vector<RootAxes> kinds;
  std::deque<Extractor> extractors;
  std::vector<std::size_t> kind_of;
  for (const RawClip& clip : character.clips) {
    const RootAxes axes = options.axes_of ? options.axes_of(clip) : options.axes;
    kind_of.push_back(static_cast<std::size_t>(std::ranges::find(kinds, axes) - kinds.begin()));
    if (kind_of.back() == kinds.size()) {
      kinds.push_back(axes);
      extractors.emplace_back(character, options.joint, axes);
    }
  }
  if (character.clips.empty() && !options.joint.empty()) {
    require_joint(character, options.joint);
  }
  bool any = false;
  for (std::size_t index = 0; RawClip & clip : character.clips) {
    const std::size_t kind = kind_of[index++];
    try {
      if (clip.root_motion.empty() && kinds[kind] != RootAxes{false, false, false, false}) {
        clip = extractors[kind].extract(clip);
      }
    } catch (const Error& error) {
      throw Error("clip '" + clip.name + "': " + error.what());
    }
    any = any || !clip.root_motion.empty();
  }
  if (!any && options.on_warning) {
    options.on_warning("no clip has root motion to extract; a gait in place can be paced instead");
  }
}

}  // namespace osteon
