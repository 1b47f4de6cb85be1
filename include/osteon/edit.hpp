// These functions change a RawCharacter or one of its clips between import and baking: they convert
// axes and units, limit the bones of a vertex, remove meshes, and trim or mirror clips. Each takes
// a character that passes `validate` and leaves it so, but does not run that check itself. Call
// `change_basis` last, because most other steps expect Y to be up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "osteon/export.hpp"
#include "osteon/raw.hpp"
#include "osteon/space.hpp"

namespace osteon {

/// A change of axes and unit. The new x is the old coordinate along `x`, times `scale`, and so on.
/// From Z-up centimetres to Y-up metres is {kX, kZ, kNegativeY, 0.01}.
struct Basis {
  Axis x = Axis::kX;
  Axis y = Axis::kY;
  Axis z = Axis::kZ;
  double scale = 1;
  /// Becomes `RawCharacter::space`. `basis_to` and `basis_from` set it.
  std::optional<Space> result{};
};

/// From osteon's axes (right-handed, Y up, metres) to an engine's. It takes the shortest turn that
/// brings Y to `up`; a left-handed basis then mirrors Z, or Y where Z is up.
OSTEON_API Basis basis_to(Axis up, Handedness handedness = Handedness::kRight,
                          double units_per_metre = 1);

/// From right-handed axes with that `up` to osteon's: the opposite turn.
OSTEON_API Basis basis_from(Axis up, double metres_per_unit = 1);

/// From a baked file's space back to osteon's.
OSTEON_API Basis basis_from(const Space& space);

/// Converts vertices, morph deltas, the rest pose, offset matrices and keys together. A change of
/// handedness also reverses each triangle. Throws unless the axes differ and the scale is positive.
OSTEON_API void change_basis(const Basis& basis, RawCharacter& character);

/// Keeps each vertex's `max_influences` heaviest bones, and normalises its weights. Those of a
/// vertex that loses bones are refitted, by least squares over the clips. Returns the farthest that
/// this moves a vertex, at rest and at times spread over the clips.
OSTEON_API double limit_influences(std::uint32_t max_influences, RawCharacter& character);

/// Keeps the part of `clip` between two times, exactly, and starts it at 0. An end past the clip's
/// is clamped. Throws unless the start is in the clip and not after the end.
OSTEON_API void trim_clip(double start_seconds, double end_seconds, RawClip& clip);

/// Removes the meshes that `unwanted` picks, and the materials and images that only they use.
/// Joints and channels stay, so the skeleton keeps its id. Returns how many meshes went.
OSTEON_API std::size_t remove_meshes(const std::function<bool(const RawMesh&)>& unwanted,
                                     RawCharacter& character);

/// `clip` as a mirror shows it, on the same rig, which must pass `validate`. Each joint departs
/// from rest as its twin did, whatever their axes; twins are found by name, else by rest geometry.
/// Root motion is reflected. Channels, foot markers and the words "left" and "right" in events
/// change sides. Keys keep their times, and mirroring twice gives the clip back.
/// `on_warning` is told of twins that are not mirror images of each other at rest.
/// Throws an Error if the clip moves a joint or channel that the rig lacks.
OSTEON_API RawClip mirror_clip(const RawCharacter& rig, const RawClip& clip,
                               const WarningHandler& on_warning = {});

}  // namespace osteon
