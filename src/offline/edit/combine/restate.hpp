// Restates a file in a model's terms, where binding could not otherwise tell that they are one rig.
#pragma once

#include <optional>

#include "osteon/raw.hpp"

namespace osteon {

/// The clips of a source that `has_loose_clips`, for the joints of `target`. Warns of tracks that
/// match nothing, and throws an Error if a whole clip does.
std::vector<RawClip> attach_loose_clips(const RawCharacter& source, const RawCharacter& target,
                                        const WarningHandler& on_warning);

/// A mirror can be on any axis of a scale, with a half turn to make up for it, and blending two
/// such spellings flattens the joint. This is `source` with the same poses in the spelling of
/// `target`, or nothing if it has that already.
std::optional<RawCharacter> with_mirror_axes_of(const RawCharacter& target,
                                                const RawCharacter& source);

}  // namespace osteon
