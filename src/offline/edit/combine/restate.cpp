#include "offline/edit/combine/restate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "offline/raw/names.hpp"
#include "offline/raw/source_pose.hpp"
#include "offline/rig/names.hpp"

namespace osteon {
namespace {

/// Nameless joints are the target's first ones, provided that they hang together as those do.
std::vector<JointIndex> twins_by_order(std::span<const RawJoint> loose,
                                       std::span<const RawJoint> target) {
  std::vector<JointIndex> twins{kNoJoint};
  for (const RawJoint& joint : loose.subspan(1)) {
    const std::size_t twin = twins.size() - 1;
    if (twin >= target.size() || target[twin].parent != twins[joint.parent]) {
      throw Error(fmt::format(
          "its clips are for another skeleton: its {} joints have no names, and from joint {} on "
          "they are not arranged as the model's",
          loose.size() - 1, twin));
    }
    twins.push_back(static_cast<JointIndex>(twin));
  }
  return twins;
}

/// The signs, two of them negative, that give `own` the signs of `other` and bring its rotation
/// nearer to that one's. The half turn is about the remaining axis.
std::optional<glm::dvec3> find_flips(const Transform& own, const Transform& other) {
  const glm::dvec3 flips = glm::sign(to_glm(own.scale) * to_glm(other.scale));
  const glm::dquat between = glm::conjugate(to_glm(own.rotation)) * to_glm(other.rotation);
  const double flipped_cosine = glm::dot(between, glm::dquat(0, (flips + 1.0) / 2.0));
  const bool is_half_turn = flips.x * flips.y * flips.z == 1 && flips != glm::dvec3(1);
  return is_half_turn && std::abs(flipped_cosine) > std::abs(between.w) ? std::optional(flips)
                                                                        : std::nullopt;
}

}  // namespace

std::vector<RawClip> attach_loose_clips(const RawCharacter& source, const RawCharacter& target,
                                        const WarningHandler& on_warning) {
  const bool is_nameless = std::ranges::all_of(std::span(source.joints).subspan(1), [](auto& each) {
    return each.name.empty() && each.parent != kNoJoint;
  });
  const std::vector<JointIndex> twins = is_nameless ? twins_by_order(source.joints, target.joints)
                                                    : match_joints(source.joints, target.joints);
  std::vector<RawClip> clips = source.clips;
  for (RawClip& clip : clips) {
    std::vector<std::string_view> unmatched;
    for (RawJointTracks& tracks : clip.joints) {
      if (twins[tracks.joint] == kNoJoint) {
        unmatched.push_back(source.joints[tracks.joint].name);
      }
      tracks.joint = twins[tracks.joint];
    }
    std::erase_if(clip.joints, [](const RawJointTracks& each) { return each.joint == kNoJoint; });
    clip.channels.clear();
    if (clip.joints.empty()) {
      throw Error(fmt::format("clip '{}' matches nothing in the model; it moves {}", clip.name,
                              quoted_list(unmatched)));
    }
    if (on_warning && !unmatched.empty()) {
      on_warning(
          fmt::format("clip '{}': these tracks match nothing in the model and are left out: {}",
                      clip.name, quoted_list(unmatched)));
    }
  }
  return clips;
}

std::optional<RawCharacter> with_mirror_axes_of(const RawCharacter& target,
                                                const RawCharacter& source) {
  std::vector<JointIndex> twins = match_joints(source.joints, target.joints);
  // A child that inherits in another way sees its parent's rotation apart from the scale.
  for (std::size_t joint = 0; joint < twins.size(); ++joint) {
    const RawJoint& own = source.joints[joint];
    if (own.inherit != Inherit::kNormal && own.parent != kNoJoint) {
      twins[joint] = twins[own.parent] = kNoJoint;
    }
  }
  std::optional<RawCharacter> result;
  for (std::size_t joint = 0; joint < twins.size(); ++joint) {
    const std::optional<glm::dvec3> flips =
        twins[joint] == kNoJoint
            ? std::nullopt
            : find_flips(source.joints[joint].rest, target.joints[twins[joint]].rest);
    if (!flips) {
      continue;
    }
    if (!result) {
      result = source;
    }
    const auto flip = [&](const glm::dvec3& scale) { return scale * *flips; };
    const auto turn = [&](const glm::dquat& q) { return q * glm::dquat(0, (*flips + 1.0) / 2.0); };
    Transform& rest = result->joints[joint].rest;
    rest = {rest.translation, from_glm(turn(to_glm(rest.rotation))),
            from_glm(flip(to_glm(rest.scale)))};
    for (RawClip& clip : result->clips) {
      const auto tracks = std::ranges::find(clip.joints, joint, &RawJointTracks::joint);
      if (tracks != clip.joints.end()) {
        map_keys(turn, tracks->rotation);
        map_keys(flip, tracks->scale);
      }
    }
  }
  return result;
}

}  // namespace osteon
