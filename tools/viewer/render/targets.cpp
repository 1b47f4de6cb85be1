#include "viewer/render/targets.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "viewer/render/programs.hpp"

namespace osteon::viewer {

ShadowMap::View ShadowMap::fit(const Box& bounds, const glm::vec3& towards_sun) {
  const glm::vec3 low(bounds.min.x, bounds.min.y, bounds.min.z);
  const glm::vec3 high(bounds.max.x, bounds.max.y, bounds.max.z);
  const glm::vec3 up = std::abs(towards_sun.y) < 0.99F ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, 1);
  const glm::mat4 turn = glm::lookAt(glm::vec3(0), -towards_sun, up);

  glm::vec3 extent(0);
  for (int axis = 0; axis < 3; ++axis) {
    extent += glm::abs(glm::vec3(turn[axis])) * (high[axis] - low[axis]) / 2.0F;
  }
  // The margin leaves room for the filter, and gives a flat model some depth.
  const float half = 1.02F * std::max({extent.x, extent.y, 1e-20F});
  const float depth = extent.z + 0.1F * half;
  return {glm::ortho(-half, half, -half, half, -depth, depth) *
              glm::translate(turn, -(low + high) / 2.0F),
          2 * half / kSize};
}

ShadowMap::ShadowMap() {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
  depth_ = attach_texture(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, kSize, kSize);
  const std::array<float, 4> lit{1, 1, 1, 1};
  glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, lit.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

void ShadowMap::clear() const {
  draw_to();
  glClear(GL_DEPTH_BUFFER_BIT);
  bind_texture(kShadowUnit, depth_);
}

void ShadowMap::draw_to() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glViewport(0, 0, kSize, kSize);
}

SceneTarget::SceneTarget(const Frame& frame)
    : width_(frame.width), height_(frame.height), shading_(frame.settings.shading) {
  glBindFramebuffer(GL_FRAMEBUFFER, radiance_only_);
  radiance_ = attach_texture(GL_COLOR_ATTACHMENT0, GL_RGBA16F, width_, height_);
  depth_ = attach_texture(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, width_, height_);

  glBindFramebuffer(GL_FRAMEBUFFER, all_);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, radiance_, 0);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth_, 0);
  std::vector<GLenum> outputs{GL_COLOR_ATTACHMENT0};
  if (shading_ == Shading::kDeferred) {
    // In the order of shaders/gbuffer.glsl.
    for (const GLint format : {GL_RGBA32F, GL_RGBA16F, GL_RGBA16F, GL_RGBA16F}) {
      outputs.push_back(outputs.back() + 1);
      geometry_.push_back(attach_texture(outputs.back(), format, width_, height_));
    }
  }
  glDrawBuffers(static_cast<GLsizei>(outputs.size()), outputs.data());
}

bool SceneTarget::suits(const Frame& frame) const {
  return width_ == frame.width && height_ == frame.height && shading_ == frame.settings.shading;
}

void SceneTarget::clear(const glm::vec3& background) const {
  draw_to_all();
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  const glm::vec4 color(background, 1);
  glClearBufferfv(GL_COLOR, 0, &color[0]);
  bind_texture(kRadianceUnit, radiance_);
  for (GLuint unit = kGeometryUnits; const GlTexture& texture : geometry_) {
    bind_texture(unit++, texture);
  }
}

void SceneTarget::draw_to_radiance() const {
  glBindFramebuffer(GL_FRAMEBUFFER, radiance_only_);
  glViewport(0, 0, width_, height_);
}

void SceneTarget::draw_to_all() const {
  glBindFramebuffer(GL_FRAMEBUFFER, all_);
  glViewport(0, 0, width_, height_);
}

}  // namespace osteon::viewer
