#pragma once

#include "osteon/raw.hpp"
#include "support/graph.hpp"
#include "support/random.hpp"

namespace osteon::fuzz {

/// The character whose saved states are fuzzed.
inline RawCharacter animated_character() {
  RawCharacter character =
      test::random_character(3, {.joints = 5}, {.vertices = 3, .influences = 1});
  character.graph = test::busy_graph(character);
  return character;
}

}  // namespace osteon::fuzz
