// Fades, a layer made in code, rollback, a server and a crowd. docs/guide.md makes its file.
#include <cstdio>
#include <vector>

#include "osteon/animator.hpp"
#include "osteon/file.hpp"
#include "osteon/osteon.hpp"

namespace {

using osteon::Animator;

constexpr float kStep = 1.0F / 60;

void check(const osteon::Status& status) {
  if (!status.ok()) {
    throw osteon::Error(status.message);
  }
}

void play_clips(Animator& hero) {
  check(hero.play("walk"));
  check(hero.play("run", 0.3F));  // Fades over 0.3 s.
  check(hero.play(
      "wave",
      {.fade_seconds = 0.2F, .loop = osteon::Loop::kOnce, .fade = osteon::Fade::kInertial}));
  check(hero.seek(1.5F));
  check(hero.set_speed(-0.5F));
}

Animator add_a_layer(const osteon::Asset& asset) {
  const osteon::AnimatorLayer layers[] = {
      {.name = "aim", .mask_root = "Chest", .space = osteon::LayerSpace::kModel}};
  Animator hero = Animator::create(asset, {.layers = layers}).value();
  check(hero.play("wave", {.fade_seconds = 0.2F, .layer = hero.find_layer("aim").value()}));
  return hero;
}

void roll_back(Animator& hero) {
  const std::vector<std::byte> saved(hero.state().begin(), hero.state().end());
  check(hero.update(kStep));
  check(hero.restore(saved));
}

float serve(const osteon::Asset& asset) {
  Animator npc = Animator::create(asset, {.pose_work = osteon::PoseWork::kNone}).value();
  check(npc.set("speed", 1.28F));
  check(npc.advance(10));
  return npc.root_motion().translation.z;
}

std::size_t move_crowd(const osteon::Asset& asset) {
  // Once.
  constexpr std::size_t kCount = 1000;
  std::vector<Animator> animators;
  animators.reserve(kCount);
  for (std::size_t i = 0; i < kCount; ++i) {
    animators.push_back(Animator::create(asset, {.pose_work = osteon::PoseWork::kOps}).value());
  }
  osteon::Crowd crowd = osteon::Crowd::create(asset, {.capacity = kCount}).value();
  std::vector<osteon::CrowdMember> members(kCount);
  std::vector<osteon::Mat3x4> palettes(kCount * asset.bone_count());

  // Each frame.
  check(Animator::advance_all(animators, kStep, members));
  check(crowd.update(members, {.palettes = palettes}));
  return members.size();
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const osteon::Buffer file = osteon::read_file(argc > 1 ? argv[1] : "hero.osteon");
    const osteon::Result<osteon::Asset> asset = osteon::Asset::open(file.bytes());
    check(asset.status());
    Animator hero = add_a_layer(asset.value());
    play_clips(hero);
    roll_back(hero);
    std::printf("The server walked %.1f m, and the crowd has %zu members\n", serve(asset.value()),
                move_crowd(asset.value()));
    return 0;
  } catch (const osteon::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
