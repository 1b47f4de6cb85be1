#pragma once

#include <map>
#include <string_view>
#include <utility>

#include "viewer/render/objects.hpp"

namespace osteon::viewer {

/// The text of shaders/NAME.glsl.
std::string_view shader_text(std::string_view name);

/// Texture units. The first five are a material's.
enum Unit : GLuint {
  kMaterialUnits = 0,
  kShadowUnit = 5,
  kLightsUnit = 6,
  kRadianceUnit = 7,
  kGeometryUnits = 8,  ///< Four, for the G-buffer.
};

inline void bind_texture(GLuint unit, GLuint texture, GLenum target = GL_TEXTURE_2D) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(target, texture);
}

/// Links programs as they are first needed.
///
/// A program is shaders/common.glsl, then a shape, which makes vertices and describes their
/// surface, then a pass, which turns that surface into output. Both are the names of files, as
/// literals.
class Programs {
 public:
  Programs() = default;
  Programs(const Programs&) = delete;
  Programs& operator=(const Programs&) = delete;
  ~Programs();

  /// Makes the program current, and returns it.
  GLuint use(std::string_view shape, std::string_view pass);

 private:
  std::map<std::pair<std::string_view, std::string_view>, GLuint> linked_;
};

}  // namespace osteon::viewer
