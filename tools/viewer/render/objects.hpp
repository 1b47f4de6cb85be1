// Owners of OpenGL objects.
#pragma once

#include <epoxy/gl.h>

#include <cstddef>
#include <span>
#include <utility>

namespace osteon::viewer {

/// `kCreate` and `kDestroy` are libepoxy's pointers to a glGen and a glDelete function.
template <auto& kCreate, auto& kDestroy>
class GlObject {
 public:
  GlObject() { kCreate(1, &name_); }
  GlObject(GlObject&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  GlObject& operator=(GlObject&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  GlObject(const GlObject&) = delete;
  GlObject& operator=(const GlObject&) = delete;
  ~GlObject() { kDestroy(1, &name_); }

  operator GLuint() const { return name_; }

 private:
  GLuint name_ = 0;
};

using GlBuffer = GlObject<glGenBuffers, glDeleteBuffers>;
using GlFramebuffer = GlObject<glGenFramebuffers, glDeleteFramebuffers>;
using GlSampler = GlObject<glGenSamplers, glDeleteSamplers>;
using GlTexture = GlObject<glGenTextures, glDeleteTextures>;
using GlVertexArray = GlObject<glGenVertexArrays, glDeleteVertexArrays>;

/// Replaces the contents of `buffer`, and leaves it bound to `target`.
template <class Array>
void fill_buffer(GLenum target, GLuint buffer, const Array& values, GLenum usage) {
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(std::span(values).size_bytes()), values.data(),
               usage);
}

/// Feeds a vertex attribute with floats from the bound GL_ARRAY_BUFFER.
void set_attribute(GLuint location, GLint floats, std::size_t stride, std::size_t offset,
                   GLuint divisor = 0);

/// Gives the bound framebuffer a new texture. Throws Error if the device has no room for it.
GlTexture attach_texture(GLenum attachment, GLint format, int width, int height);

}  // namespace osteon::viewer
