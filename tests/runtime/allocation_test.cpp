#include <cstdlib>
#include <new>

#include "support/baked.hpp"
#include "support/expect.hpp"
#include "support/heap.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

class Allocation : public testing::Test {
 protected:
  void SetUp() override {
    if (!can_count_allocations()) {
      GTEST_SKIP() << "the heap cannot be watched on this platform";
    }
  }
};

TEST_F(Allocation, TheCounterSeesMallocAndNew) {
  const std::size_t before = allocation_count();
  void* volatile memory = std::malloc(1);
  std::free(memory);
  memory = ::operator new(1);
  ::operator delete(memory);
  EXPECT_TRUE(Buffer::create(1).ok());
  EXPECT_EQ(allocation_count() - before, 3);
}

TEST_F(Allocation, OpeningAndPlayingAllocateNothing) {
  const Baked baked(random_character(1, {.joints = 35}, {.vertices = 301, .influences = 8}),
                    kCoarse);
  const Mesh mesh = baked.asset.mesh(0);
  Character character = Character::create(baked.asset).value();
  Vertices vertices(mesh);
  Frame frame(baked.asset, Simd::kBest, reference::Method::kDualQuaternion);
  const std::vector<Simd> simds = supported_simds();

  const std::size_t before = allocation_count();
  const Clip clip = Asset::open(baked.file.bytes()).value().find_clip("clip 0").value();
  for (int tick = 0; tick < 20; ++tick) {
    const float time = static_cast<float>(tick) / 16;
    const NormalMode mode = tick % 2 == 0 ? NormalMode::kExact : NormalMode::kFast;
    ASSERT_TRUE(character.sample(clip, time).ok());
    ASSERT_TRUE(character.skin(0, vertices.output(mode)).ok());
    ASSERT_LT(character.bounds().min.x, character.bounds().max.x);
    for (const Simd simd : simds) {
      frame.simd = simd;
      frame.sample(0, time);
      ASSERT_TRUE(
          skin(mesh, frame.palette, frame.pose.channels(), vertices.output(mode), simd).ok());
      ASSERT_TRUE(frame.skin(0, vertices.output(mode)).ok());
      ASSERT_LT(frame.bounds().min.x, frame.bounds().max.x);
    }
  }
  EXPECT_EQ(allocation_count() - before, 0);
}

}  // namespace
}  // namespace osteon::test
