// One character from many files. Each function takes characters that pass `validate`.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "osteon/error.hpp"
#include "osteon/export.hpp"
#include "osteon/raw.hpp"

namespace osteon {

/// Appends the clips of `source`, so that they move `character` as they move `source`.
///
/// Joints and channels bind by name, across namespace prefixes. The two may differ in unit, in the
/// nodes above the rig, and in either joint axes or rest pose. What a clip does not key takes the
/// rest pose of `source`. A warning lists the tracks that match nothing.
/// Throws an Error, and changes nothing, if `source` has no clip, a clip matches nothing, or the
/// rigs' parents or bone offsets disagree.
OSTEON_API void add_clips(const RawCharacter& source, RawCharacter& character,
                          const WarningHandler& on_warning = {});

/// Appends the meshes of `source`, with their materials, bound to the joints of `character` as
/// `add_clips` binds clips. Joints and morph channels that only these meshes have are added.
/// Throws an Error, and changes nothing, if there is no mesh or the rigs disagree.
OSTEON_API void add_meshes(const RawCharacter& source, RawCharacter& character,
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
