#include "cases/solvers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <vector>

#include "harness/clock.hpp"
#include "harness/require_ok.hpp"
#include "osteon/bake.hpp"
#include "osteon/import.hpp"
#include "osteon/locomotion.hpp"
#include "osteon/osteon.hpp"

namespace osteon::bench {
namespace {

/// Each timing covers this many characters, spread over the walk.
constexpr std::size_t kPoses = 64;

struct SolverCost {
  const char* name;
  std::function<void(const PosedSkeleton&, std::size_t)> run;
  double nanoseconds = std::numeric_limits<double>::max();
};

void require_reached(const Result<IkReach>& reach) {
  require_ok(reach.status());
  if (!reach.value().reached) {
    throw Error("a solver missed a target that is within reach");
  }
}

std::optional<Ground> hillside(void* /*context*/, std::size_t /*leg*/, const Vec3& ankle) {
  return Ground{{ankle.x, 0.2F * ankle.z, ankle.z}, {0, 1, -0.2F}};
}

void time_in_turns(const Asset& asset, int rounds, std::span<SolverCost> costs) {
  const Clip walk = asset.find_clip("walk").value();
  std::vector<Character> characters;
  characters.reserve(kPoses);
  for (std::size_t index = 0; index < kPoses; ++index) {
    characters.push_back(Character::create(asset).value());
  }
  for (int round = 0; round < rounds; ++round) {
    for (SolverCost& cost : costs) {
      for (std::size_t index = 0; index < kPoses; ++index) {
        const auto phase = static_cast<float>((index + round) % kPoses) / kPoses;
        require_ok(characters[index].sample(walk, phase * walk.duration_seconds()));
      }
      const double start = thread_nanoseconds();
      for (std::size_t index = 0; index < kPoses; ++index) {
        cost.run(characters[index].posed(), index);
      }
      cost.nanoseconds = std::min(cost.nanoseconds, (thread_nanoseconds() - start) / kPoses);
    }
  }
}

}  // namespace

void print_solver_costs(bool check_only) {
  RawCharacter raw = import_model(OSTEON_DATA_DIR "/character.glb");
  raw.meshes.clear();
  extract_root_motion({}, raw);
  const Buffer file = bake(raw);
  const Asset asset = Asset::open(file.bytes()).value();
  const auto joint = [&](const char* name) { return asset.skeleton().find_joint(name); };

  const Limb arm{joint("LeftUpperArm"), joint("LeftLowerArm"), joint("LeftHand")};
  const Vec3 handle{0.25F, 1.1F, 0.25F};
  const LookAtLink gaze[] = {
      {joint("Chest"), 0.2F, 0.3F}, {joint("Neck"), 0.4F, 0.5F}, {joint("Head"), 1, 0.7F}};
  const ChainLink links[] = {{joint("Chest"), JointLimit::cone({0, 1, 0}, 0.5F, 0.5F)},
                             {joint("LeftShoulder"), JointLimit::cone({1, 0, 0}, 0.5F, 0.3F)},
                             {arm.upper},
                             {arm.middle, JointLimit::hinge({0, -1, 0}, 0, 2.6F)}};
  const Leg legs[] = {{{joint("LeftUpperLeg"), joint("LeftLowerLeg"), joint("LeftFoot")}},
                      {{joint("RightUpperLeg"), joint("RightLowerLeg"), joint("RightFoot")}}};
  const FootPlacement feet{.pelvis = joint("Hips"), .legs = legs, .find_ground = hillside};
  const JointIndex ponytail[] = {joint("Ponytail1"), joint("Ponytail2"), joint("Ponytail3"),
                                 joint("Ponytail4")};
  std::vector<std::array<SpringState, 4>> hair(kPoses);

  SolverCost costs[] = {
      {"Two-bone, with a pole",
       [&](const PosedSkeleton& posed, std::size_t) {
         require_reached(solve_two_bone(posed, {arm, handle, Vec3{1, 0, -1}}));
       }},
      {"Look-at, 3 joints",
       [&](const PosedSkeleton& posed, std::size_t) {
         require_ok(solve_look_at(posed, {gaze, {2, 2, 3}}));
       }},
      {"Chain, 4 joints with limits",
       [&](const PosedSkeleton& posed, std::size_t) {
         require_reached(solve_chain(posed, {links, arm.end, handle}));
       }},
      {"Foot placement, 2 legs",
       [&](const PosedSkeleton& posed, std::size_t) { require_ok(place_feet(posed, feet)); }},
      {"Springs, 4 joints at 60 Hz",
       [&](const PosedSkeleton& posed, std::size_t index) {
         require_ok(update_springs(posed, {ponytail}, {}, 1.0F / 60, hair[index]));
       }},
      {"update_below, an arm", [&](const PosedSkeleton& posed,
                                   std::size_t) { require_ok(update_below(posed, arm.upper)); }},
      {"local_to_model, every joint",
       [](const PosedSkeleton& posed, std::size_t) {
         require_ok(local_to_model(posed.skeleton, posed.pose, posed.model));
       }},
  };
  time_in_turns(asset, check_only ? 1 : 300, costs);
  if (!check_only) {
    for (const SolverCost& cost : costs) {
      fmt::print("{:30}{:6.2f} us\n", cost.name, cost.nanoseconds / 1000);
    }
  }
}

}  // namespace osteon::bench
