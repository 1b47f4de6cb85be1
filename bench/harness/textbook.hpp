// Skeletal animation as a tutorial writes it with GLM: keys, 4x4 matrices, four weights a vertex.
// It is the baseline, so it is plain but not careless: nothing allocates or repeats work per frame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <span>
#include <vector>

#include "osteon/osteon.hpp"
#include "osteon/raw.hpp"

namespace osteon::bench::textbook {

struct Local {
  glm::vec3 translation;
  glm::quat rotation;
  glm::vec3 scale;
};

struct Pose {
  std::vector<Local> joints;
  std::vector<float> channels;
};

struct Vertex {
  glm::vec3 position, normal;
  glm::vec4 tangent;
  glm::uvec4 bones;
  glm::vec4 weights;
};

struct MorphTarget {
  struct Delta {
    std::uint32_t vertex;
    glm::vec3 position, normal;
  };
  ChannelIndex channel;
  std::vector<Delta> deltas;
};

struct Mesh {
  /// Copies `source`, in its vertex order.
  explicit Mesh(const osteon::Mesh& source);

  std::vector<Vertex> vertices;
  std::vector<MorphTarget> targets;
  bool is_rigid;
};

/// What each interleaved output vertex holds. The value is its number of floats.
enum class Attributes : std::uint8_t { kP = 3, kPN = 6, kPNT = 10 };

Pose to_glm(const ConstPoseView& pose);
std::vector<glm::mat4> to_glm(std::span<const Mat3x4> matrices);

void sample(const RawClip& clip, const Pose& rest, float time_seconds, Pose& pose);

/// Rotations mix linearly, the shorter way round, and are normalised.
void blend(const Pose& from, const Pose& to, float weight, Pose& pose);

/// Knows only Inherit::kNormal.
void local_to_model(std::span<const JointIndex> parents, const Pose& pose,
                    std::span<glm::mat4> model);

void build_palette(std::span<const JointIndex> joints, std::span<const glm::mat4> offsets,
                   std::span<const glm::mat4> model, std::span<glm::mat4> palette);

/// Writes the morphed positions and normals into `morphed`, which starts as a copy of `mesh`.
void morph(const Mesh& mesh, std::span<const float> channels, Mesh& morphed);

void skin(const Mesh& mesh, std::span<const glm::mat4> palette, Attributes attributes,
          NormalMode mode, std::span<float> output);

/// The box of packed positions.
Box bounds(std::span<const float> positions);

}  // namespace osteon::bench::textbook
