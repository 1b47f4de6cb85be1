// What a clip keys besides joints, when it goes to another character.
#pragma once

#include <optional>
#include <span>

#include "osteon/raw.hpp"

namespace osteon {

/// If `source` keys channels that are expressions of `target`, gives a copy that keys their parts.
std::optional<RawCharacter> with_expressions_of(const RawCharacter& target,
                                                const RawCharacter& source);

/// Gives `clips`, which are those of `source` on `target`, their visibility. Nodes pair by name.
void carry_visibility(const RawCharacter& source, const RawCharacter& target,
                      const WarningHandler& on_warning, std::span<RawClip> clips);

}  // namespace osteon
