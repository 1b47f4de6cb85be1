// These functions work out how a character's clips travel, before it is baked. Root motion is the
// travel itself, taken out of the pose so that the game can move the character by it. Foot plants
// are the moments at which a foot lands, which give footstep events and keep blended gaits in step.
// Each function takes a character that passes `validate` and has Y up, so call it before
// `change_basis`. Joints are named as for `Skeleton::find_joint`.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "osteon/error.hpp"
#include "osteon/export.hpp"
#include "osteon/raw.hpp"

namespace osteon {

/// The parts of a joint's motion that become root motion. The others stay in the pose.
struct RootAxes {
  bool x = true;
  bool y = false;
  bool z = true;
  bool yaw = true;  ///< The turn about Y.
  friend bool operator==(const RootAxes&, const RootAxes&) = default;
};

struct RootMotionOptions {
  /// Empty for the highest joint, from the root down to the hips, that carries the body.
  std::string joint{};
  RootAxes axes{};
  WarningHandler on_warning{};  ///< Told if no clip has any such motion.
  /// If set, it gives each clip's axes in place of `axes`. With none, the clip is left alone.
  std::function<RootAxes(const RawClip& clip)> axes_of{};
};

/// Moves each clip's travel out of its pose and into its `root_motion`, which starts at the
/// identity. Root motion times the new pose is the old pose, except that joints which never moved
/// now travel with the character. Clips that have root motion already are left alone.
/// Throws an Error if the name means no one joint, or it turns under a parent of uneven scale.
OSTEON_API void extract_root_motion(const RootMotionOptions& options, RawCharacter& character);

/// Gives each clip that the graph matches the root that motion matching needs: on the floor under
/// the hips, facing as they do, and smoothed. The body moves as before, from the origin. It adds a
/// `foot_lock` to a graph that has none. It works in any axes and unit, and `convert` calls it.
/// Throws an Error if the graph is invalid.
OSTEON_API void prepare_matched_clips(RawCharacter& character);

struct FootPlantOptions {
  /// The ankle joints. Empty ones are a humanoid's own, or are found by their names on a creature.
  std::string left_foot{};
  std::string right_foot{};
  WarningHandler on_warning{};  ///< Told if no feet are found.
};

/// One time that a foot spends on the ground, from heel or toe down to lift-off.
struct FootPlant {
  Foot foot = Foot::kLeft;
  std::optional<float> landing_seconds{};   ///< None if it is down as the clip starts.
  std::optional<float> lift_off_seconds{};  ///< None if it is still down as the clip ends.
};

/// The plants of `clip` on level ground, the left foot's first, in order of time. The clip may
/// travel or play in place. Throws an Error if a name means no one joint.
OSTEON_API std::vector<FootPlant> find_foot_plants(const FootPlantOptions& options,
                                                   const RawCharacter& rig, const RawClip& clip);

/// Gives each clip without foot markers one for each time that a foot lands on level ground, and
/// there an event "footstep" with the payload "left" or "right". Clips may travel or play in place.
/// Throws an Error if a name means no one joint.
OSTEON_API void detect_foot_plants(const FootPlantOptions& options, RawCharacter& character);

/// Gives `clip`, which walks or runs in place on `rig`, the steady root motion at which its planted
/// feet stand still. The pose is unchanged. Call it before `extract_root_motion`, which would take
/// the sway of the hips instead. A clip that has root motion is left alone; so is, with a warning,
/// one that stands still or travels already. Throws an Error if a name means no one joint.
OSTEON_API void pace_clip(const FootPlantOptions& options, const RawCharacter& rig, RawClip& clip);

}  // namespace osteon
