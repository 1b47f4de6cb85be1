// What a scene's nodes are for, whatever the format.
#pragma once

#include <span>

#include "osteon/raw.hpp"

namespace osteon {

/// Gives each mesh the level of detail of the nearest joint above it that has one. `levels` has an
/// entry a joint.
void inherit_detail(std::span<const MeshDetail> levels, RawCharacter& character);

/// Groups the meshes that have no level of detail yet, and are called as "Body_LOD0" and
/// "Body_LOD1" are, or as "Body" and "Body_LOD1".
void group_detail_by_name(RawCharacter& character);

/// Sets `RawJoint::is_mesh_node`.
void mark_mesh_nodes(RawCharacter& character);

/// Sets `RawChannel::owner`.
void name_channel_owners(RawCharacter& character);

/// Removes the tracks that only repeat a node's own visibility, which some tools key on all.
void drop_idle_visibility(RawCharacter& character);

}  // namespace osteon
