#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "osteon/asset.hpp"
#include "viewer/render/frame.hpp"
#include "viewer/render/materials.hpp"
#include "viewer/render/skinned_batch.hpp"

namespace osteon::viewer {

/// Which fragments a pass draws. A blended material's solid ones count as opaque: they need no
/// sorting, and many files call a material blended for a few of its texels.
enum class Layer : std::uint8_t { kShadow, kOpaque, kTranslucent };

/// Draws an asset's meshes. It holds all of them that skinning does not change.
class Meshes {
 public:
  Meshes(const Asset& asset, const DecodedImages& images);

  [[nodiscard]] bool any_translucent() const;
  /// Gives each vertex the weight with which it follows `joint`.
  void show_weights(JointIndex joint);
  /// Draws the instances that `batch` has skinned, with the current program.
  void draw(const SkinnedBatch& batch, std::span<const Instance> instances, Layer layer,
            GLuint program) const;

 private:
  struct Part {
    GlVertexArray vertex_array;
    GlBuffer indices, paint, weights;
    /// Triangles are wound for the rest pose. They turn over if this bone comes to mirror
    /// otherwise.
    std::uint32_t bone = 0;
    bool mirrored_at_rest = false;
  };

  Asset asset_;
  Materials materials_;
  std::vector<Part> parts_;
  JointIndex weights_of_ = kNoJoint;
};

}  // namespace osteon::viewer
