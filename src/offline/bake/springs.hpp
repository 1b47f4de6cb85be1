// The section of runtime/format/spring_format.hpp, both ways.
#pragma once

#include "offline/bake/blob.hpp"
#include "osteon/asset.hpp"
#include "osteon/raw.hpp"

namespace osteon {

/// Empty for a character with no springs.
Bytes bake_springs(const RawCharacter& character);
void unbake_springs(const Asset& asset, RawCharacter& character);

}  // namespace osteon
