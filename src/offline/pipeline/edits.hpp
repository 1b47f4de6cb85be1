#pragma once

#include "osteon/convert.hpp"

namespace osteon {

/// Runs the recipe's steps from choosing clips to finding root motion.
void apply_edits(const Recipe& recipe, const ConvertCallbacks& callbacks, RawCharacter& character);

}  // namespace osteon
