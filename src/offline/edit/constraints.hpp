#pragma once

#include "osteon/raw.hpp"

namespace osteon {

/// `clip`, with each constrained joint's rotation keyed as its constraint asks.
RawClip constrained(const RawCharacter& character, RawClip clip);

}  // namespace osteon
