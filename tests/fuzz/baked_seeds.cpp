// Writes small random .osteon files into the folder `asset`, and animators' states into `restore`.
#include <string>

#include "compatibility/stroller.hpp"
#include "compatibility/walker.hpp"
#include "fuzz/animated.hpp"
#include "osteon/animator.hpp"
#include "osteon/bake.hpp"
#include "osteon/file.hpp"
#include "support/graph.hpp"
#include "support/hair.hpp"
#include "support/random.hpp"

namespace {

/// Two legs that are dragged along, with contacts and each solver of legs.
osteon::RawCharacter biped() {
  osteon::RawCharacter raw{.joints = {{"hips", osteon::kNoJoint, {{0, 1, 0}}}},
                           .clips = {{"drag", 1}}};
  for (const std::string side : {"Left", "Right"}) {
    osteon::JointIndex parent = 0;
    for (const char* part : {"UpLeg", "Leg", "Foot", "Toe"}) {
      raw.joints.push_back({side + part, parent, {{side == "Left" ? 0.02F : -0.02F, -0.25F, 0}}});
      parent = static_cast<osteon::JointIndex>(raw.joints.size() - 1);
    }
  }
  raw.clips[0].root_motion.translation = {.times = {0, 1}, .values = {{}, {0, 0, 0.1F}}};
  raw.graph = {{{"x", osteon::ParameterType::kFloat, 10}},
               {{.states = {{.name = "drag", .clip = "drag"}}}},
               {{"stride", {"stride_warp", {{"speed", {"x"}}}}},
                {"strafe", {"orientation_warp", {{"angle", {"x"}}}}},
                {"lock", {"foot_lock"}}}};
  return raw;
}

}  // namespace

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
    osteon::write_file("asset/" + std::to_string(seed), file.bytes());
  }

  osteon::write_file("asset/springs", osteon::bake(osteon::test::hairy_head()).bytes());

  for (const osteon::RawClip& clip : osteon::test::walker().clips) {
    osteon::RawCharacter walker = osteon::test::walker();
    walker.clips = {clip};
    osteon::write_file(
        "asset/" + clip.name.substr(0, 4),
        osteon::bake(walker, {.max_error = 0.01, .encoding = osteon::Encoding::kCompact}).bytes());
  }

  osteon::write_file("asset/legs", osteon::bake(biped(), {.max_error = 0.01}).bytes());
  osteon::write_file("asset/matching",
                     osteon::bake(osteon::test::small_stroller(), {.max_error = 0.01}).bytes());

  const osteon::Buffer file = osteon::bake(osteon::fuzz::animated_character(), {.max_error = 0.01});
  osteon::Animator animator =
      osteon::Animator::create(osteon::Asset::open(file.bytes()).value()).value();
  for (std::uint32_t step = 0; step < 12; ++step) {
    // Parameters change in turn, so that states are saved in the middle of fades.
    static_cast<void>(animator.set(osteon::ParameterIndex{step % 4}, step % 8 < 4 ? 1.0F : 0.0F));
    osteon::throw_if_failed(animator.update(0.06F));
    osteon::write_file("restore/" + std::to_string(step), animator.state());
  }
}
