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

/// For each of `wanted`, its namesake in `offered` or kNoChannel. Repeated names pair up in order,
/// and the last one offered serves for the rest.
std::vector<ChannelIndex> match_channels(std::span<const RawChannel> wanted,
                                         std::span<const RawChannel> offered);

}  // namespace osteon
