// A baked file as the input of a conversion.
#pragma once

#include <vector>

#include "osteon/convert.hpp"

namespace osteon {

struct BakedInput {
  RawCharacter character;  ///< In osteon's own axes and unit.
  Space space;             ///< The file's.
  /// As the file has them. A change of unit and back would round them, and change the id.
  std::vector<RawJoint> joints;
};

/// `base`, with what the recipe sets.
Space chosen_space(const Recipe& recipe, const Space& base);

/// A file that records no space is taken to be in the recipe's. Throws an Error that names it.
BakedInput read_baked(const InputFile& file, const Recipe& recipe, const WarningHandler& warn);

}  // namespace osteon
