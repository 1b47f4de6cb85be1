#include "osteon/spring.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "osteon/animated_character.hpp"
#include "osteon/rig_map.hpp"
#include "osteon/vector_math.hpp"
#include "runtime/format/graph_v1.hpp"
#include "runtime/format/spring_format.hpp"
#include "support/baked.hpp"
#include "support/expect.hpp"
#include "support/hair.hpp"
#include "support/heap.hpp"
#include "support/random.hpp"

namespace osteon::test::springs {
namespace {

using enum ColliderShape;

constexpr JointIndex kBody = 1;
constexpr std::array<JointIndex, 4> kStrand{2, 3, 4, 5};
constexpr float kBone = 0.2F;

/// A strand that hangs from the origin, beside a joint for colliders.
class Strand {
 public:
  explicit Strand(std::vector<Collider> shapes) : colliders(std::move(shapes)) {}

  Status step(float seconds, const Vec3& body = {}, const Transform& placement = {}) {
    for (JointIndex joint = 0; joint < 6; ++joint) {
      character_.pose().set(joint, baked_.asset.skeleton().rest_transforms()[joint]);
    }
    character_.pose().set(kBody, {.translation = body});
    character_.update_matrices();
    chain.colliders = colliders;
    return update_springs(character_.posed(), chain, placement, seconds, state);
  }
  [[nodiscard]] Vec3 at(std::size_t index) const {
    return character_.model_matrices()[kStrand[index]].translation();
  }

  std::vector<Collider> colliders;
  SpringChain chain{
      .joints = kStrand, .frequency_hz = 1.5F, .gravity = {0, -9.8F, 0}, .radius = 0.02F};
  std::vector<SpringState> state{kStrand.size() + colliders.size()};

 private:
  static constexpr Transform kDown{.translation = {0, -kBone, 0}};
  Baked baked_{
      {.joints = {
           {"root"}, {"body", 0}, {"a", 0}, {"b", 2, kDown}, {"c", 3, kDown}, {"d", 4, kDown}}}};
  Character character_ = Character::create(baked_.asset).value();
};

/// How far a point is from a collider's surface, on its free side. A capsule is tried all along.
double clearance(const Collider& own, const Vec3& point) {
  if (own.shape == kPlane) {
    return dot(point - own.offset, normalize(own.normal));
  }
  double gap = distance(point, own.offset);
  for (int place = 1; (own.shape == kCapsule || own.shape == kInsideCapsule) && place <= 1000;
       ++place) {
    gap = std::min<double>(
        gap, distance(point, lerp(own.offset, own.tail, static_cast<float>(place) / 1000)));
  }
  return own.shape == kSphere || own.shape == kCapsule ? gap - own.radius : own.radius - gap;
}

/// One that is in the way of the hanging strand, and leaves its first joint room.
Collider random_obstacle(Random& random, ColliderShape shape) {
  const Vec3 near = random.vector(0.06F) + Vec3{0, random.between(-0.6F, -0.35F), 0};
  const Vec3 along{random.between(0.1F, 0.3F), random.between(-0.1F, 0.1F),
                   random.between(-0.3F, 0.3F)};
  if (shape == kInsideSphere || shape == kInsideCapsule) {
    return {kBody, shape, random.between(0.4F, 0.5F), random.vector(0.05F), along * 0.5F};
  }
  return {kBody,
          shape,
          random.between(0.07F, 0.15F),
          shape == kCapsule ? near - along : near,
          near + along,
          random.vector(0.5F) + Vec3{0, 2, 0}};
}

/// The furthest that a joint goes in a step, once the strand has had time to settle.
float restlessness(Strand& strand, float seconds) {
  float most = 0;
  for (int frame = 0; static_cast<float>(frame) * seconds < 20; ++frame) {
    const float time = static_cast<float>(frame) * seconds;
    const std::array before{strand.at(1), strand.at(2), strand.at(3)};
    EXPECT_TRUE(succeeds(strand.step(seconds)));
    for (std::size_t joint = 1; time > 19 && joint < 4; ++joint) {
      most = std::max(most, distance(strand.at(joint), before[joint - 1]));
    }
  }
  return most;
}

TEST(SpringColliders, KeepJointsClearAndBonesWholeAndComeToRest) {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    Strand strand({random_obstacle(random, static_cast<ColliderShape>(trial % 5))});
    strand.chain.drag = 4;
    EXPECT_LT(restlessness(strand, trial % 2 == 0 ? 1.0F / 20 : 1.0F / 240), 2e-5) << trial;
    for (std::size_t joint = 1; joint < 4; ++joint) {
      EXPECT_GT(clearance(strand.colliders[0], strand.at(joint)), 0.02 - 1e-4) << trial;
      EXPECT_NEAR(distance(strand.at(joint), strand.at(joint - 1)), kBone, 1e-5) << trial;
    }
  }
}

TEST(SpringColliders, ComeToRestWhenWedgedOrBuried) {
  Random random(2);
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<Collider> colliders(trial % 2 == 0 ? 3 : 1);
    for (Collider& own : colliders) {
      own = random_obstacle(random, static_cast<ColliderShape>(random.below(3)));
    }
    if (trial % 2 == 1) {
      colliders[0] = {kBody, trial % 4 == 1 ? kCapsule : kSphere, 0.4F, random.vector(0.1F),
                      random.vector(1)};
    }
    Strand strand(colliders);
    strand.chain.drag = 4;
    EXPECT_LT(restlessness(strand, 1.0F / 60), 2e-5) << trial;
  }
}

TEST(SpringColliders, HoldABoneStillPastItsLimit) {
  // The only way out is up the gap between two spheres.
  Strand strand({{kBody, kSphere, 0.2F, {0.12F, -0.25F, -0.03F}},
                 {kBody, kSphere, 0.2F, {-0.1F, -0.27F, -0.02F}}});
  strand.chain.max_radians = 0.2F;
  EXPECT_LT(restlessness(strand, 1.0F / 60), 2e-5);
  for (const Collider& own : strand.colliders) {
    EXPECT_GT(clearance(own, strand.at(1)), 0.02 - 1e-4);
  }
}

TEST(SpringColliders, StartOutsideWithNoSpeed) {
  Strand strand({{kNoJoint, kPlane, 0, {0, -0.52F, 0}}});
  strand.chain.gravity = {};
  for (int frame = 0; frame < 3; ++frame) {
    ASSERT_TRUE(succeeds(strand.step(frame == 0 ? 0 : 1.0F / 60)));
    EXPECT_NEAR(strand.at(3).y, -0.5, 1e-5);
    EXPECT_NEAR(std::hypot(strand.at(3).x, strand.at(3).z), std::sqrt(0.03), 1e-4);
  }
}

/// The tip's path, 20 times a second, while a bar sweeps into the strand at 2 m/s and stops.
std::vector<Vec3> kicked(int rate, const Transform& placement = {}) {
  Strand strand({{kBody, kCapsule, 0.1F, {-0.5F, -0.55F, -1}, {-0.5F, -0.55F, 1}}});
  strand.chain.gravity = rotate(placement.rotation, strand.chain.gravity) * placement.scale.x;
  std::vector<Vec3> path;
  for (int frame = 0; frame <= 2 * rate; ++frame) {
    const float seconds = 1 / static_cast<float>(rate);
    const float x = std::min(2 * static_cast<float>(frame) * seconds, 0.5F);
    EXPECT_TRUE(succeeds(strand.step(seconds, {x, 0, 0}, placement)));
    if (frame % (rate / 20) == 0) {
      path.push_back(strand.at(3));
    }
  }
  return path;
}

TEST(SpringColliders, PushAlikeAtAnyFrameRateAndPlace) {
  const std::vector<Vec3> expected = kicked(60);
  EXPECT_GT(expected[6].x, 0.15F);
  for (const std::vector<Vec3>& path :
       {kicked(20), kicked(240), kicked(60, {{9000, 0, 0}, {0.6F, 0, 0, 0.8F}, {3, 3, 3}})}) {
    for (std::size_t index = 0; index < expected.size(); ++index) {
      ASSERT_LT(distance(path.at(index), expected[index]), 1e-3F) << index;
    }
  }
}

TEST(SpringColliders, RefuseWhatIsOutOfRange) {
  for (const Collider& own :
       {Collider{6}, Collider{0, kSphere, -1}, Collider{0, kSphere, 1, {NAN, 0, 0}},
        Collider{0, kPlane, 0, {}, {}, {}}, Collider{0, ColliderShape{5}}}) {
    EXPECT_FALSE(Strand({own}).step(0.1F).ok());
  }
  EXPECT_TRUE(succeeds(Strand(std::vector<Collider>(kMaxSpringColliders)).step(0.1F)));
  EXPECT_TRUE(fails_with(Code::kInvalidArgument,
                         Strand(std::vector<Collider>(kMaxSpringColliders + 1)).step(0.1F)));
  Strand strand({Collider{}});
  strand.state.pop_back();
  EXPECT_TRUE(fails_with(Code::kBufferTooSmall, strand.step(0.1F)));
}

Vec3 joint_of(const AnimatedCharacter& hero, JointIndex joint) {
  return hero.character.model_matrices()[joint].translation();
}

void walk(int frames, double metres_a_frame, AnimatedCharacter& hero) {
  for (int frame = 0; frame < frames; ++frame) {
    hero.placement.move({{static_cast<float>(metres_a_frame), 0, 0}, {}});
    ASSERT_TRUE(hero.update(1.0F / 60).ok());
  }
}

TEST(AssetSprings, PlayByThemselvesWithOrWithoutAGraph) {
  RawCharacter raw = hairy_head();
  const Baked with_graph(raw);
  raw.graph = {};
  const Baked bare(raw);
  const Baked again(unbake(with_graph.asset));
  for (const Baked* baked : {&with_graph, &bare, &again}) {
    for (const bool springs : {true, false}) {
      auto hero = AnimatedCharacter::create(baked->asset, {.springs = springs}).value();
      const std::size_t allocations = allocation_count();
      walk(60, 0, hero);
      EXPECT_EQ(allocation_count(), allocations);
      const Vec3 hanging{0, 0.5F, 0};
      EXPECT_LT(distance(joint_of(hero, 2), springs ? kRestingStrand : hanging), 1e-4);
      EXPECT_LT(distance(joint_of(hero, 4), baked != &bare ? kRestingStrand : hanging), 1e-4);
    }
  }
}

TEST(AssetSprings, OfABodyPlayUnderAnothersGraph) {
  RawCharacter library = hairy_head();
  library.springs.clear();
  const Baked plain(library);
  const Baked body(hairy_head());
  const Buffer map = bake_retarget_map(library, hairy_head(), {{{0, 0}, {3, 3}, {4, 4}}});
  auto hero =
      AnimatedCharacter::create(plain.asset, body.asset, RetargetMap::open(map.bytes()).value())
          .value();
  walk(60, 0, hero);
  EXPECT_LT(distance(joint_of(hero, 2), kRestingStrand), 1e-4);
  EXPECT_LT(distance(joint_of(hero, 4), kRestingStrand), 1e-4);
}

TEST(AssetSprings, TrailUnlessTheirCenterMovesToo) {
  RawCharacter raw = hairy_head();
  for (const JointIndex center : {kNoJoint, JointIndex{0}}) {
    raw.springs[0].center = center;
    const Baked baked(raw);
    auto hero = AnimatedCharacter::create(baked.asset).value();
    walk(5, 0, hero);
    walk(3, 0.05, hero);
    const float lag = kRestingStrand.x - joint_of(hero, 2).x;
    EXPECT_TRUE(center == kNoJoint ? lag > 0.02F : std::abs(lag) < 1e-4F) << lag;
  }
}

TEST(AssetSprings, RollBackExactly) {
  const Baked baked(hairy_head());
  auto hero = AnimatedCharacter::create(baked.asset).value();
  walk(9, 0.05, hero);
  auto twin = AnimatedCharacter::create(baked.asset).value();
  ASSERT_TRUE(succeeds(twin.animator.restore(hero.animator.state())));
  twin.placement = hero.placement;
  walk(9, -0.1, hero);
  walk(9, -0.1, twin);
  EXPECT_TRUE(std::ranges::equal(hero.character.model_matrices(), twin.character.model_matrices()));
}

TEST(AssetSprings, RefuseAnotherPoseAndASmallState) {
  const Baked baked(hairy_head());
  const Baked other({.joints = {{"root"}}});
  EXPECT_EQ(spring_state_floats(other.asset), 0U);
  std::vector<float> state(spring_state_floats(baked.asset));
  Character own = Character::create(baked.asset).value();
  Character stranger = Character::create(other.asset).value();
  EXPECT_TRUE(fails_with(Code::kSkeletonMismatch,
                         update_asset_springs(stranger.posed(), baked.asset, {}, 0.1F, state)));
  EXPECT_TRUE(fails_with(Code::kInvalidArgument,
                         update_asset_springs(own.posed(), baked.asset, {}, -1, state)));
  state.pop_back();
  EXPECT_TRUE(fails_with(Code::kBufferTooSmall,
                         update_asset_springs(own.posed(), baked.asset, {}, 0.1F, state)));
}

TEST(AssetSprings, AreCheckedOnOpening) {
  const Baked baked(hairy_head());
  const format::Springs& all = *format::find_springs(baked.asset);
  const format::Graph& graph = format::current_graph(baked.asset, {});
  const auto& named = graph.settings_of<format::SpringSettings>(graph.nodes[1]).colliders;
  const std::pair<const void*, std::uint16_t> damage[] = {
      {&all.bones[0].joint, 5},          {&all.colliders[0].joint, 5},
      {all.collider_lists.data(), 5},    {&all.springs[0].center, 5},
      {&all.springs[0].bones.count, 2},  {&all.springs[0].colliders.first, 1},
      {&all.colliders.count, 900},       {&named.first, 900},
      {&graph.settings[named.first], 0}, {&graph.settings[named.first], 4}};
  for (const auto& [place, value] : damage) {
    Buffer file = copy_of(baked.file.bytes());
    const std::ptrdiff_t offset = static_cast<const std::byte*>(place) - baked.file.bytes().data();
    std::memcpy(file.bytes().data() + offset, &value, sizeof value);
    format::seal(file.bytes());
    EXPECT_TRUE(fails_with(Code::kCorrupt, Asset::open(file.bytes()).status())) << offset;
  }
}

}  // namespace
}  // namespace osteon::test::springs
