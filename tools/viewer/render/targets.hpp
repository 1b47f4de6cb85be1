// The framebuffers that the passes draw to. Each binds its textures to their units.
#pragma once

#include <glm/mat4x4.hpp>
#include <vector>

#include "viewer/render/frame.hpp"
#include "viewer/render/objects.hpp"

namespace osteon::viewer {

class ShadowMap {
 public:
  static constexpr int kSize = 2048;

  /// The sun's view: the smallest square that holds `bounds`.
  struct View {
    glm::mat4 world_to_clip{1};
    float texel_size = 0;  ///< In the world.
  };
  static View fit(const Box& bounds, const glm::vec3& towards_sun);

  ShadowMap();
  void clear() const;
  void draw_to() const;

 private:
  GlFramebuffer framebuffer_;
  GlTexture depth_;
};

/// The picture in linear light and, for deferred shading, a G-buffer that shares its depth.
class SceneTarget {
 public:
  explicit SceneTarget(const Frame& frame);

  [[nodiscard]] bool suits(const Frame& frame) const;
  void clear(const glm::vec3& background) const;
  void draw_to_radiance() const;
  /// With the G-buffer, if there is one.
  void draw_to_all() const;

 private:
  int width_, height_;
  Shading shading_;
  GlFramebuffer radiance_only_, all_;
  GlTexture radiance_, depth_;
  std::vector<GlTexture> geometry_;
};

}  // namespace osteon::viewer
