// Fades, a layer made in code, rollback, a server and a crowd. docs/guide/first-character.md makes
// its file.
#include <array>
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

/// These stand in for a physics query, on a hillside.
float height_at(const osteon::Vec3& point) { return 0.2F * point.x; }

std::optional<osteon::Ground> find_ground(void* /*context*/, std::size_t /*leg*/,
                                          const osteon::Vec3& ankle) {
  return osteon::Ground{{ankle.x, height_at(ankle), ankle.z}, {-0.2F, 1, 0}};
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

  // Once.
  struct Walkers {
    osteon::Skeleton skeleton;
    osteon::FootPlacement stance;
    std::vector<osteon::Placement> places;
    std::vector<std::array<osteon::FootState, 2>> feet;
  };
  const auto joint = [&](const char* name) { return asset.skeleton().find_joint(name); };
  const osteon::Leg legs[] = {
      {{joint("LeftUpperLeg"), joint("LeftLowerLeg"), joint("LeftFoot")}},
      {{joint("RightUpperLeg"), joint("RightLowerLeg"), joint("RightFoot")}}};
  Walkers walkers{
      asset.skeleton(),
      {.pelvis = joint("Hips"), .legs = legs, .find_ground = find_ground, .step_seconds = kStep},
      std::vector<osteon::Placement>(kCount),
      std::vector<std::array<osteon::FootState, 2>>(kCount)};
  const auto hook = [](void* context, std::size_t i, const osteon::PoseView& pose,
                       std::span<osteon::Mat3x4> model) {
    Walkers& all = *static_cast<Walkers*>(context);
    osteon::FootPlacement stance = all.stance;
    stance.model_to_world = all.places[i].seen_from({});
    check(osteon::place_feet({all.skeleton, pose, model}, stance, all.feet[i]));
  };

  // Each frame.
  check(Animator::advance_all(animators, kStep, members));
  for (std::size_t i = 0; i < kCount; ++i) {
    osteon::Placement& place = walkers.places[i];
    place.move(animators[i].root_motion());
    place.translation.y = height_at(place.seen_from({}).translation);
    members[i].hooked = i < 100;  // Those near the camera.
  }
  check(crowd.update(members, {.palettes = palettes, .hook = hook, .hook_context = &walkers}));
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
