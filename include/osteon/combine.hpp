// A character often arrives as several files: a model, packs of clips, and outfits. These functions
// add the clips or meshes of one RawCharacter to another, before it is baked. Joints are matched by
// name, with or without a namespace prefix, and clips for a different rig are retargeted. Both
// characters must pass `validate`. An outfit may add joints, which changes the skeleton's id, so
// that clips baked earlier no longer fit.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "osteon/error.hpp"
#include "osteon/export.hpp"
#include "osteon/raw.hpp"
#include "osteon/rig_map.hpp"

namespace osteon {

/// How `add_clips` treats clips that were made for another rig.
struct RetargetOptions {
  /// With a map, clips are always retargeted. Without one, only if the rigs differ, and then by
  /// `find_rig_map`.
  std::optional<RigMap> map{};
  /// Bends a humanoid's legs so that planted feet stay planted and on the ground.
  bool correct_feet = true;
  /// Told the map in use, if the clips are retargeted.
  std::function<void(const RigMap& map)> on_map{};
};

/// Appends the clips of `source`, so that they move `character` as they move `source`.
///
/// Joints and channels bind by name, across namespace prefixes. The two may differ in unit, in the
/// nodes above the rig, and in either joint axes or rest pose. What a clip does not key takes the
/// rest pose of `source`. A warning lists the tracks that match nothing.
/// Clips for a rig with other names, parents or bone offsets are retargeted
/// (docs/guide/retargeting.md). Throws an Error, and changes nothing, if `source` has no clip, a
/// clip matches nothing, or the rigs differ and cannot be mapped.
OSTEON_API void add_clips(const RawCharacter& source, RawCharacter& character,
                          const WarningHandler& on_warning = {},
                          const RetargetOptions& retargeting = {});

/// Appends the meshes of `source`, with their materials, bound to the joints of `character` as
/// `add_clips` binds clips. Joints and morph channels that only these meshes have are added.
/// Throws an Error, and changes nothing, if there is no mesh or the rigs disagree.
OSTEON_API void add_meshes(const RawCharacter& source, RawCharacter& character,
                           const WarningHandler& on_warning = {});

/// As `add_meshes`, but leaves the skeleton as it is: a mesh whose node `character` lacks follows
/// the joint above that. Throws an Error that names the bones and channels that the meshes need and
/// `character` lacks.
OSTEON_API void fit_meshes(const RawCharacter& source, RawCharacter& character,
                           const WarningHandler& on_warning = {});

/// A run of consecutive clips that came from one file.
struct ClipOrigin {
  std::string name{};  ///< The file's name, without folder or extension.
  std::size_t clip_count = 0;
};

/// Makes the clips' names unique. One that is meaningless ("mixamo.com", "Take 001") or repeated
/// becomes its origin's name, or "origin/clip" if that origin has several clips; the first origin
/// keeps a name that only later ones repeat. Throws unless the counts add up to `clips`.
OSTEON_API void name_clips(std::span<const ClipOrigin> origins, std::span<RawClip> clips);

}  // namespace osteon
