#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "cases/cases.hpp"
#include "osteon/bake.hpp"
#include "osteon/import.hpp"
#include "osteon/locomotion.hpp"
#include "osteon/osteon.hpp"

namespace osteon::bench {
namespace {

/// Each timing covers this many characters, spread over the walk.
constexpr std::size_t kPoses = 64;

constexpr Vec3 kHandle{0.25F, 1.1F, 0.25F};

void require_reached(const Result<IkReach>& reach) {
  throw_if_failed(reach.status());
  if (!reach.value().reached) {
    throw Error("a solver missed a target that is within reach");
  }
}

std::optional<Ground> hillside(void* /*context*/, std::size_t /*leg*/, const Vec3& ankle) {
  return Ground{{ankle.x, 0.2F * ankle.z, ankle.z}, {0, 1, -0.2F}};
}

/// The sample character with its root motion extracted, baked once for all the solvers.
const Asset& walker() {
  static const Buffer file = [] {
    RawCharacter raw = import_model(OSTEON_DATA_DIR "/character.glb");
    raw.meshes.clear();
    extract_root_motion({}, raw);
    return bake(raw);
  }();
  static const Asset asset = value_or_throw(Asset::open(file.bytes()));
  return asset;
}

JointIndex joint(const char* name) { return walker().skeleton().find_joint(name); }

Limb left_arm() { return {joint("LeftUpperArm"), joint("LeftLowerArm"), joint("LeftHand")}; }

/// Edits the pose of the character with that index.
using Solver = std::function<void(const PosedSkeleton&, std::size_t)>;

void time_solver(Case& bench, const Solver& solver) {
  const Clip walk = value_or_throw(walker().find_clip("walk"));
  std::vector<Character> characters;
  characters.reserve(kPoses);
  for (std::size_t index = 0; index < kPoses; ++index) {
    characters.push_back(value_or_throw(Character::create(walker())));
  }
  const auto on_fresh_poses = [&](const char* name, const Solver& work) -> Contender {
    const auto edit_all = [&characters, work] {
      for (std::size_t index = 0; index < kPoses; ++index) {
        work(characters[index].posed(), index);
      }
    };
    const auto sample_all = [&, round = std::size_t{0}]() mutable {
      for (std::size_t index = 0; index < kPoses; ++index) {
        const auto phase = static_cast<float>((index + round) % kPoses) / kPoses;
        throw_if_failed(characters[index].sample(walk, phase * walk.duration_seconds()));
      }
      ++round;
    };
    return {.name = name, .run = edit_all, .items = kPoses, .prepare = sample_all};
  };
  const auto all_matrices = [](const PosedSkeleton& posed, std::size_t) {
    throw_if_failed(local_to_model(posed.skeleton, posed.pose, posed.model));
  };
  bench.time(300, {on_fresh_poses("matrices", all_matrices), on_fresh_poses("solver", solver)});
}

void two_bone_case(Case& bench) {
  time_solver(bench, [arm = left_arm()](const PosedSkeleton& posed, std::size_t) {
    require_reached(solve_two_bone(posed, {arm, kHandle, Vec3{1, 0, -1}}));
  });
}

void look_at_case(Case& bench) {
  const LookAtLink gaze[] = {
      {joint("Chest"), 0.2F, 0.3F}, {joint("Neck"), 0.4F, 0.5F}, {joint("Head"), 1, 0.7F}};
  time_solver(bench, [&](const PosedSkeleton& posed, std::size_t) {
    throw_if_failed(solve_look_at(posed, {gaze, {2, 2, 3}}));
  });
}

void chain_case(Case& bench) {
  const Limb arm = left_arm();
  const ChainLink links[] = {{joint("Chest"), JointLimit::cone({0, 1, 0}, 0.5F, 0.5F)},
                             {joint("LeftShoulder"), JointLimit::cone({1, 0, 0}, 0.5F, 0.3F)},
                             {arm.upper},
                             {arm.middle, JointLimit::hinge({0, -1, 0}, 0, 2.6F)}};
  time_solver(bench, [&](const PosedSkeleton& posed, std::size_t) {
    require_reached(solve_chain(posed, {links, arm.end, kHandle}));
  });
}

void foot_placement_case(Case& bench) {
  const Leg legs[] = {{{joint("LeftUpperLeg"), joint("LeftLowerLeg"), joint("LeftFoot")}},
                      {{joint("RightUpperLeg"), joint("RightLowerLeg"), joint("RightFoot")}}};
  const FootPlacement feet{.pelvis = joint("Hips"), .legs = legs, .find_ground = hillside};
  time_solver(bench, [&](const PosedSkeleton& posed, std::size_t) {
    throw_if_failed(place_feet(posed, feet));
  });
}

void springs_case(Case& bench) {
  const JointIndex ponytail[] = {joint("Ponytail1"), joint("Ponytail2"), joint("Ponytail3"),
                                 joint("Ponytail4")};
  std::vector<std::array<SpringState, 4>> hair(kPoses);
  time_solver(bench, [&](const PosedSkeleton& posed, std::size_t index) {
    throw_if_failed(update_springs(posed, {ponytail}, {}, 1.0F / 60, hair[index]));
  });
}

void update_below_case(Case& bench) {
  time_solver(bench, [arm = left_arm()](const PosedSkeleton& posed, std::size_t) {
    throw_if_failed(update_below(posed, arm.upper));
  });
}

}  // namespace

void add_solver_cases(Suite& suite) {
  suite.add("ik/two_bone", two_bone_case);
  suite.add("ik/look_at", look_at_case);
  suite.add("ik/chain", chain_case);
  suite.add("ik/foot_placement", foot_placement_case);
  suite.add("ik/springs", springs_case);
  suite.add("ik/update_below", update_below_case);
}

}  // namespace osteon::bench
