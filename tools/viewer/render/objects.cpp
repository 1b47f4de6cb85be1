#include "viewer/render/objects.hpp"

#include <fmt/format.h>

#include <bit>

#include "osteon/error.hpp"

namespace osteon::viewer {

void set_attribute(GLuint location, GLint floats, std::size_t stride, std::size_t offset,
                   GLuint divisor) {
  glEnableVertexAttribArray(location);
  glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, static_cast<GLsizei>(stride),
                        std::bit_cast<const void*>(offset));
  glVertexAttribDivisor(location, divisor);
}

GlTexture attach_texture(GLenum attachment, GLint format, int width, int height) {
  GlTexture texture;
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0,
               attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw Error(fmt::format("OpenGL cannot draw a picture of {} by {} pixels", width, height));
  }
  return texture;
}

}  // namespace osteon::viewer
