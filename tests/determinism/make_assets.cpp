// Writes the files that the determinism check plays. They are committed, because the baker's bytes
// may differ between platforms; new ones need new hashes.
#include <cstdio>
#include <filesystem>

#include "osteon/bake.hpp"
#include "osteon/file.hpp"
#include "osteon/rig_map.hpp"
#include "support/graph.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

void add_timeline(Random& random, float max_turn_degrees, RawClip& clip) {
  const float end = clip.duration_seconds;
  clip.events = {{"start", 0}, {"middle", end * 0.4F}};
  clip.foot_markers = {{end * random.between(0, 0.4F), Foot::kLeft},
                       {end * random.between(0.5F, 0.9F), Foot::kRight}};
  auto& [translation, rotation] = clip.root_motion;
  translation.times = rotation.times = {0, end * 0.3F, end};
  for (std::size_t key = 0; key < translation.times.size(); ++key) {
    translation.values.push_back(random.vector(1));
    rotation.values.push_back(max_turn_degrees > 0 ? random.rotation(max_turn_degrees) : Quat{});
  }
}

RawCharacter make_character(std::uint32_t seed, const RigShape& shape) {
  Random random(seed);
  RawCharacter character = random_rig(random, shape);
  for (const float max_turn_degrees : {0.0F, 60.0F}) {
    RawClip clip = random_clip(random, character, random.between(0.4F, 0.8F));
    add_timeline(random, max_turn_degrees, clip);
    character.clips.push_back(clip);
  }
  character.meshes = {random_mesh(random, character, {.vertices = 37})};
  character.graph = busy_graph(character);
  return character;
}

void write_assets(const std::filesystem::path& folder) {
  const RawCharacter normal = make_character(1, {.joints = 21, .all_inherit_modes = false});
  const RawCharacter modes = make_character(2, {.joints = 11, .channels = 9});
  RigMap map;
  for (std::size_t index = 0; index < modes.joints.size(); index += 2) {
    const auto joint = static_cast<JointIndex>(index);
    map.pairs.push_back({joint, joint});
  }
  const BakeOptions options{.max_error = 0.01};
  write_file(folder / "normal.osteon", bake(normal, options).bytes());
  write_file(folder / "inherit_modes.osteon", bake(modes, options).bytes());
  write_file(folder / "retarget_map.osteon", bake_retarget_map(normal, modes, map).bytes());
}

}  // namespace
}  // namespace osteon::test

int main(int argc, char** argv) {
  if (argc != 2) {
    std::puts("usage: determinism-assets FOLDER");
    return 2;
  }
  osteon::test::write_assets(argv[1]);
}
