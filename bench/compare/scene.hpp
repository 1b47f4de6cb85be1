// What both libraries are given.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "osteon/osteon.hpp"
#include "osteon/raw.hpp"

namespace osteon::bench {

inline constexpr std::size_t kCrowdSize = 1000;

/// A model with two clips and no morph targets, which ozz lacks.
struct Scene {
  /// Throws an Error if a clip is missing or ozz cannot do the same work on this model.
  Scene(const std::string& path, const std::array<std::string, 2>& clip_names);

  /// A source clip as ozz takes it: linear keys on every track, at increasing times in the clip.
  [[nodiscard]] RawClip linear_clip(std::size_t clip) const;
  /// The model matrices of a source clip, uncompressed.
  [[nodiscard]] std::vector<Mat3x4> exact_model(std::size_t clip, float time_seconds) const;

  RawCharacter raw;
  Buffer file;
  Asset asset;
  std::array<float, 2> durations;
  /// The model's size beside a human's, as osteon's default error bound takes it.
  float scale;
  /// Where each mesh starts in a character's vertices, and then their end; each on a cache line.
  std::vector<std::size_t> mesh_starts{0};
  std::size_t vertex_count = 0;
};

struct SkinnedVertex {
  Vec3 position;
  Vec3 normal;
};

/// Interleaved vertices that start on a cache line.
class VertexBuffer {
 public:
  static constexpr std::size_t kBlock = 8;

  void resize(std::size_t vertices) { blocks_.resize(vertices / kBlock + 1); }
  [[nodiscard]] std::size_t size() const { return blocks_.size() * kBlock; }
  SkinnedVertex* data() { return reinterpret_cast<SkinnedVertex*>(blocks_.data()); }

 private:
  struct alignas(64) Block {
    SkinnedVertex vertices[kBlock];
  };
  std::vector<Block> blocks_;
};

}  // namespace osteon::bench
