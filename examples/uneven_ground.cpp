// A character walks over steps and a hill, watches a lamp and holds out a torch, and its
// ponytail swings. Run it from the repository's root. With --trace, it prints every joint too.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <string_view>

#include "osteon/attachment.hpp"
#include "osteon/bake.hpp"
#include "osteon/import.hpp"
#include "osteon/locomotion.hpp"
#include "osteon/osteon.hpp"
#include "osteon/vector_math.hpp"

namespace {

using osteon::Vec3;

constexpr float kStep = 1.0F / 60;
constexpr int kFrames = 8 * 60;
constexpr Vec3 kLamp{-3, 2.2F, 13};

void check(const osteon::Status& status) {
  if (!status.ok()) {
    throw osteon::Error(status.message);
  }
}

/// The level, along z: three steps up, a landing, a slope down and a slope up.
float height_at(float z) {
  const float steps = 0.15F * std::clamp(std::floor((z - 0.75F) / 0.64F), 0.0F, 3.0F);
  return steps - 0.25F * std::clamp(z - 4.2F, 0.0F, 2.5F) + 0.2F * std::clamp(z - 7.4F, 0.0F, 2.5F);
}

/// Stands in for a physics query. It tries the toe too, so that a foot clears the edge of a step.
std::optional<osteon::Ground> find_ground(void* /*context*/, std::size_t /*leg*/,
                                          const Vec3& ankle) {
  const float height = height_at(ankle.z);
  const float slope = (height_at(ankle.z + 0.01F) - height) / 0.01F;
  const float toe = height_at(ankle.z + 0.25F);
  if (toe - height > 0.1F) {
    return osteon::Ground{{ankle.x, toe, ankle.z}};
  }
  return osteon::Ground{{ankle.x, height, ankle.z}, {0, 1, -slope}};
}

// The character never turns here, so world and model space differ by a translation.
struct Hero {
  explicit Hero(const osteon::Asset& asset)
      : skeleton(asset.skeleton()), character(osteon::Character::create(asset).value()) {}

  osteon::JointIndex joint(std::string_view name) const { return skeleton.find_joint(name); }
  Vec3 at(std::string_view name) const {
    return placement.translation + character.model_matrices()[joint(name)].translation();
  }

  /// Edits the sampled pose, from the pelvis outwards, and returns the torch's matrix.
  osteon::Mat3x4 adapt();

  osteon::Skeleton skeleton;
  osteon::Character character;
  osteon::Transform placement;

  osteon::JointIndex hips = joint("Hips");
  std::array<osteon::Leg, 2> legs{
      {{{joint("LeftUpperLeg"), joint("LeftLowerLeg"), joint("LeftFoot")}},
       {{joint("RightUpperLeg"), joint("RightLowerLeg"), joint("RightFoot")}}}};
  std::array<osteon::LookAtLink, 3> gaze{
      {{joint("Chest"), 0.2F, 0.3F}, {joint("Neck"), 0.4F, 0.5F}, {joint("Head"), 1, 0.7F}}};
  osteon::Limb arm{joint("RightUpperArm"), joint("RightLowerArm"), joint("RightHand")};
  std::array<osteon::JointIndex, 4> ponytail{joint("Ponytail1"), joint("Ponytail2"),
                                             joint("Ponytail3"), joint("Ponytail4")};
  osteon::Socket torch{arm.end, {.translation = {-0.08F, -0.02F, 0}}};

  std::array<osteon::FootState, 2> feet;
  std::array<osteon::Collider, 2> body{
      {{.joint = joint("Head"), .radius = 0.1F, .offset = {0, 0.1F, 0}},
       {.joint = joint("Chest"),
        .shape = osteon::ColliderShape::kCapsule,
        .radius = 0.12F,
        .tail = {0, 0.12F, 0}}}};
  std::array<osteon::SpringState, 4 + 2> hair;  // One a joint, and then one a collider.
};

osteon::Mat3x4 Hero::adapt() {
  const osteon::PosedSkeleton posed = character.posed();

  const osteon::FootPlacement stance{.pelvis = hips,
                                     .legs = legs,
                                     .model_to_world = placement,
                                     .find_ground = find_ground,
                                     .step_seconds = kStep};
  check(osteon::place_feet(posed, stance, feet));

  const Vec3 lamp = kLamp - placement.translation;
  check(osteon::solve_look_at(posed, {.links = gaze, .target = lamp}));

  const Vec3 grip = posed.model[arm.upper].translation() + Vec3{-0.05F, -0.15F, 0.35F};
  const osteon::TwoBoneIk hold{.limb = arm, .target = grip, .pole = Vec3{-0.5F, 0, 0}};
  check(osteon::solve_two_bone(posed, hold).status());

  const osteon::SpringChain swing{.joints = ponytail, .colliders = body, .radius = 0.02F};
  check(osteon::update_springs(posed, swing, placement, kStep, hair));

  character.update_palette();
  return osteon::socket_matrix(torch, posed.model).value();
}

/// The worst of each over the walk, in metres.
struct Outcome {
  float foot_error = 0, gaze_error = 0, torch_error = 0, hair_swing = 0;

  void measure(const Hero& hero, const Hero& flat, const osteon::Mat3x4& torch) {
    for (const char* name : {"LeftFoot", "RightFoot"}) {
      const Vec3 ankle = hero.at(name);
      if (const float lift = flat.at(name).y; lift < 0.105F) {
        foot_error = std::max(foot_error, std::abs(ankle.y - height_at(ankle.z) - lift));
      }
    }
    const osteon::Mat3x4& head = hero.character.model_matrices()[hero.joint("Head")];
    const Vec3 sight = kLamp - hero.at("Head");
    gaze_error =
        std::max(gaze_error, distance(sight, transform_vector(head, {0, 0, length(sight)})));
    const float held =
        distance(transform_point(hero.placement, torch.translation()), hero.at("RightHand"));
    torch_error = std::max(torch_error, std::abs(held - length(hero.torch.offset.translation)));
    const auto reach = [](const Hero& of) { return distance(of.at("Ponytail4"), of.at("Head")); };
    hair_swing = std::max(hair_swing, std::abs(reach(hero) - reach(flat)));
  }
};

void trace(const Hero& hero, const osteon::Mat3x4& torch) {
  const auto print = [&](const osteon::Mat3x4& matrix) {
    const Vec3 point = transform_point(hero.placement, matrix.translation());
    std::printf("%.4f %.4f %.4f ", point.x, point.y, point.z);
  };
  std::ranges::for_each(hero.character.model_matrices(), print);
  print(torch);
  std::puts("");
}

bool walk(bool tracing) {
  osteon::RawCharacter raw = osteon::import_model("data/character.glb");
  osteon::extract_root_motion({}, raw);
  const osteon::Buffer baked = osteon::bake(raw);
  const osteon::Asset asset = osteon::Asset::open(baked.bytes()).value();
  const osteon::Clip clip = asset.find_clip("walk").value();
  Hero hero(asset);
  Hero flat(asset);  // Plays the bare clip, to compare with.
  Outcome worst;
  for (int frame = 0; frame < kFrames; ++frame) {
    // Stands in for a character controller, which glides over steps at the clip's speed.
    Vec3& position = hero.placement.translation;
    position.z += 1.28F * kStep;
    position.y += (height_at(position.z) - position.y) * 0.2F;

    const float time = std::fmod(static_cast<float>(frame) * kStep, clip.duration_seconds());
    check(hero.character.sample(clip, time));
    check(flat.character.sample(clip, time));
    const osteon::Mat3x4 torch = hero.adapt();
    worst.measure(hero, flat, torch);
    if (tracing) {
      trace(hero, torch);
    }
  }
  std::printf(
      "Planted feet were within %.1f mm of the ground, the gaze within %.1f mm of the lamp,\n"
      "and the torch within %.1f mm of the grip. The ponytail swung by %.0f mm.\n",
      worst.foot_error * 1000, worst.gaze_error * 1000, worst.torch_error * 1000,
      worst.hair_swing * 1000);
  return worst.foot_error < 0.01F && worst.gaze_error < 0.001F && worst.torch_error < 0.001F &&
         worst.hair_swing > 0.005F;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return walk(argc > 1 && std::string_view(argv[1]) == "--trace") ? 0 : 1;
  } catch (const osteon::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
