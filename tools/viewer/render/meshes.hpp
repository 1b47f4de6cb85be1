#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "osteon/asset.hpp"
#include "viewer/render/frame.hpp"
#include "viewer/render/materials.hpp"
#include "viewer/render/programs.hpp"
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
  /// Draws the instances that `batch` has skinned.
  void draw(const SkinnedBatch& batch, std::span<const Instance> instances, Layer layer,
            Programs& programs, std::string_view pass) const;

 private:
  struct Part {
    GlVertexArray vertex_array;
    GlBuffer indices, paint, weights;
    std::vector<std::uint32_t> bones;  ///< Those that its vertices follow.
  };

  Asset asset_;
  Materials materials_;
  std::vector<Part> parts_;
  JointIndex weights_of_ = kNoJoint;
};

}  // namespace osteon::viewer
