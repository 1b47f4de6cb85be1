// From a model file to skinned vertices. Run it from the repository's root.
#include <cstdio>
#include <vector>

#include "osteon/bake.hpp"
#include "osteon/import.hpp"
#include "osteon/osteon.hpp"

int main() {
  // Offline, or with `osteon convert`: import a model and bake it to bytes.
  const osteon::Buffer baked = osteon::bake(osteon::import_model("data/character.glb"));

  // On loading: the bytes are checked once and then used in place.
  const osteon::Asset asset = osteon::Asset::open(baked.bytes()).value();
  const osteon::Clip walk = asset.find_clip("walk").value();
  osteon::Character hero = osteon::Character::create(asset).value();
  std::vector<osteon::Vec3> positions(asset.mesh(0).vertex_count());
  std::vector<osteon::Vec3> normals(positions.size());

  // Each frame: nothing allocates and nothing throws.
  if (hero.sample(walk, 0.25F).ok() && hero.skin(0, {positions, normals}).ok()) {
    std::printf("Skinned %zu vertices; the first is %.2f m up\n", positions.size(), positions[0].y);
  }
}
