// Mirrors clips left to right.
#pragma once

#include "osteon/error.hpp"
#include "osteon/export.hpp"
#include "osteon/raw.hpp"

namespace osteon {

/// `clip` as a mirror shows it, on the same rig, which must pass `validate`. Each joint departs
/// from rest as its twin did, whatever their axes; twins are found by name, else by rest geometry.
/// Root motion is reflected. Channels, foot markers and the words "left" and "right" in events
/// change sides. Keys keep their times, and mirroring twice gives the clip back.
/// `on_warning` is told of twins that are not mirror images of each other at rest.
OSTEON_API RawClip mirror_clip(const RawCharacter& rig, const RawClip& clip,
                               const WarningHandler& on_warning = {});

}  // namespace osteon
