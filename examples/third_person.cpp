// A character that stands, walks, waves as it goes, runs and stops. docs/guide/first-character.md
// makes its file.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>

#include "osteon/animated_character.hpp"
#include "osteon/osteon.hpp"

namespace {

constexpr float kStep = 1.0F / 60;

void check(const osteon::Status& status) {
  if (!status.ok()) {
    throw std::runtime_error(status.message);
  }
}

/// Stands in for a player: the speed, in metres a second, that they ask for in each second.
constexpr float kStick[] = {0, 1.28F, 1.28F, 1.28F, 1.28F, 3.45F, 3.45F, 3.45F, 0, 0};

bool play(const char* path) {
  const osteon::Result<osteon::Buffer> file = osteon::Buffer::load(path);
  check(file.status());
  const osteon::Result<osteon::Asset> opened = osteon::Asset::open(file.value().bytes());
  check(opened.status());
  const osteon::Asset& asset = opened.value();
  osteon::AnimatedCharacter hero = osteon::AnimatedCharacter::create(asset).value();

  float speed = 0;
  float asked_metres = 0;
  int footsteps = 0;
  int waving_frames = 0;
  const osteon::JointIndex hand = asset.skeleton().find_joint("RightHand");
  const osteon::JointIndex neck = asset.skeleton().find_joint("Neck");
  for (std::size_t frame = 0; frame < 60 * std::size(kStick); ++frame) {
    speed += std::clamp(kStick[frame / 60] - speed, -8 * kStep, 8 * kStep);
    asked_metres += speed * kStep;

    check(hero.animator.set("speed", speed));
    if (frame == 90) {
      check(hero.animator.trigger("wave"));
    }
    check(hero.update(kStep));

    for (const osteon::AnimatorEvent& fired : hero.animator.events()) {
      if (fired.event.name == "footstep") {
        std::printf("%-5s foot at %5.2f m\n", fired.event.payload == "left" ? "left" : "right",
                    hero.placement.translation.z);
        ++footsteps;
      }
    }

    const std::span<const osteon::Mat3x4> model = hero.character.model_matrices();
    waving_frames += model[hand].translation().y > model[neck].translation().y ? 1 : 0;
  }

  std::printf("Went %.1f m of the %.1f m asked for in %d steps, and waved for %.1f s\n",
              hero.placement.translation.z, asked_metres, footsteps, waving_frames * kStep);
  return std::abs(hero.placement.translation.z / asked_metres - 1) < 0.05F && footsteps >= 15 &&
         footsteps <= 19 && waving_frames > 60 && waving_frames < 180;
}

}  // namespace

int main(int argc, char** argv) {
  const char* path = argc > 1 ? argv[1] : "hero.osteon";
  try {
    return play(path) ? 0 : 1;
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "%s: %s\n", path, error.what());
    return 1;
  }
}
