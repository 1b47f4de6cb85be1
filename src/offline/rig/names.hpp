// Finds the joint that a user names, and the same joint or channel in two files.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "osteon/raw.hpp"

namespace osteon {

/// Throws an Error if `name` means no joint, or could mean several.
JointIndex require_joint(const RawCharacter& character, std::string_view name);

/// For each joint of `source`, its twin in `target` or kNoJoint. Names that are unique pair up
/// first, whole and then without their namespace; the others pair up in order under twin parents.
/// A namesake under the twin of a joint's parent beats one elsewhere.
std::vector<JointIndex> match_joints(std::span<const RawJoint> source,
                                     std::span<const RawJoint> target);

/// For each channel, 1 if a clip keys it.
std::vector<std::uint8_t> keyed_channels(const RawCharacter& character);

/// For each channel of `wanted`, its namesake in `offered` or kNoChannel. Where names repeat, those
/// of one mesh pair up. The others pair up in order if they are as many, and else follow a keyed
/// namesake, of the largest morph target.
std::vector<ChannelIndex> match_channels(const RawCharacter& wanted, const RawCharacter& offered);

}  // namespace osteon
