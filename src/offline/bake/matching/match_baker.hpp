// Works out the features of the clips that a graph matches.
#pragma once

#include <vector>

#include "offline/bake/sections.hpp"
#include "osteon/bake.hpp"

namespace osteon::matching {

/// Adds a MTCH section for each `match` state. Warns of each clip that it cannot use, and throws an
/// Error if that leaves a state none.
void bake_databases(const RawCharacter& character, const BakeOptions& options,
                    std::vector<BakedSection>& sections);

}  // namespace osteon::matching
