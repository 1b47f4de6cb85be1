// A character with every kind of spring and collider.
#pragma once

#include "osteon/raw.hpp"

namespace osteon::test {

/// A head 1 m up, with two strands of one bone that is 0.5 m long. The asset's own spring has the
/// one that ends in joint 2, and the graph's has the one that ends in joint 4. Each hangs into a
/// sphere on the head, whose centre is 0.5 m down and 0.1 m along x from where the strand starts.
inline RawCharacter hairy_head() {
  using enum ColliderShape;
  const Transform down{.translation = {0, -0.5F, 0}};
  RawCharacter head{.joints = {{"head", kNoJoint, {.translation = {0, 1, 0}}},
                               {"lock", 0},
                               {"lock end", 1, down},
                               {"braid", 0},
                               {"braid end", 3, down}},
                    .clips = {{"still", 1}}};
  head.colliders = {{0, kSphere, 0.25F, {0.1F, -0.5F, 0}},
                    {0, kCapsule, 0.125F, {0, 0, 2}, {0, 1, 2}},
                    {kNoJoint, kPlane},
                    {0, kInsideSphere, 2},
                    {0, kInsideCapsule, 3, {}, {1, 0, 0}}};
  head.springs = {{{{1, down.translation, {0, -1, 0}, 2, 0.75F, 1, 0.05F}}, {0, 1, 2, 3, 4}}};
  head.graph.layers = {{.states = {{"still", "still"}}}};
  head.graph.solvers = {
      {"braid",
       {"spring",
        {{"joints", {"braid", "braid end"}},
         {"radius", {}, {0.05F}},
         {"colliders", {"skull", "neck", "floor"}}}}},
      {"skull",
       {"sphere",
        {{"joint", {"head"}}, {"offset", {}, {0.1F, -0.5F, 0}}, {"radius", {}, {0.25F}}}}},
      {"neck",
       {"capsule",
        {{"offset", {}, {0, 2, 0}},
         {"to", {"head"}},
         {"tail", {}, {0, 0.5F, 0}},
         {"radius", {}, {0.125F}}}}},
      {"floor", {"plane", {}}}};
  return head;
}

/// Where the strands of `hairy_head` rest: 0.5 m from (0, 1, 0), and 0.3 m from (0.1, 0.5, 0).
inline constexpr Vec3 kRestingStrand{-0.19725F, 0.54055F, 0};

}  // namespace osteon::test
