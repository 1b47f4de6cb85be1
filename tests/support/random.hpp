// Seeded rigs, clips and meshes. A seed gives the same draws with every standard library.
#pragma once

#include <cstdint>
#include <random>

#include "osteon/raw.hpp"

namespace osteon::test {

class Random {
 public:
  explicit Random(std::uint32_t seed) : engine_(seed) {}

  std::uint32_t below(std::size_t count);
  bool one_in(std::size_t count) { return below(count) == 0; }
  float between(float low, float high);
  /// Each component is within `extent` of zero.
  Vec3 vector(float extent);
  Vec3 direction();
  Quat rotation(float max_degrees = 180);
  /// One, uniform or non-uniform, and now and then mirrored.
  Vec3 scale();
  Transform transform();

 private:
  std::mt19937 engine_;
};

struct RigShape {
  std::uint32_t joints = 13;
  std::uint32_t channels = 3;
  bool all_inherit_modes = true;
};

struct MeshShape {
  std::uint32_t vertices = 45;
  std::uint32_t influences = 4;  ///< The most that a vertex has. Zero makes a rigid mesh.
  std::uint32_t morph_targets = 2;
};

/// Joints and channels only: chains and branches under one root or several.
RawCharacter random_rig(Random& random, const RigShape& shape = {});

/// Mixes unkeyed, constant, step, linear and cubic tracks. Keys lie on a 30 Hz grid or off it, also
/// outside the clip, and include jumps, negated rotations and turns of up to 175 degrees.
RawClip random_clip(Random& random, const RawCharacter& rig, float duration_seconds = 1);

/// Has every attribute. Weights do not sum to one, and a vertex may list a bone twice.
RawMesh random_mesh(Random& random, const RawCharacter& rig, const MeshShape& shape = {});

/// A rig with one clip and one mesh.
RawCharacter random_character(std::uint32_t seed, const RigShape& rig = {},
                              const MeshShape& mesh = {});

}  // namespace osteon::test
