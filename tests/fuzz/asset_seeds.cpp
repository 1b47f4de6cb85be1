// Writes small random .osteon files into the current folder.
#include <string>

#include "osteon/bake.hpp"
#include "osteon/file.hpp"
#include "support/graph.hpp"
#include "support/random.hpp"

int main() {
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    osteon::RawCharacter character = osteon::test::random_character(
        seed, {.joints = 2 + 2 * seed, .all_inherit_modes = seed % 2 == 1},
        {.vertices = 20, .influences = seed});
    character.materials.push_back({.name = "paint"});
    character.images.push_back({"dot", "image/png", std::vector<std::byte>(4)});
    if (seed >= 2) {
      character.graph = osteon::test::busy_graph(character);
    }
    const osteon::Buffer file = osteon::bake(character, {.max_error = 0.01});
    osteon::write_file(std::to_string(seed) + ".osteon", file.bytes());
  }
}
