#pragma once

#include <memory>

#include "osteon/asset.hpp"
#include "osteon/gl.hpp"
#include "viewer/render/frame.hpp"
#include "viewer/render/picture.hpp"

namespace osteon::viewer {

/// Draws copies of one model with OpenGL 3.3 or later. It throws Error.
///
/// The context must be current for every call, and the device and the asset's bytes must outlive
/// it.
class Renderer {
 public:
  Renderer(const gl::Device& device, const Asset& asset, const DecodedImages& images);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  /// Fills `frame.framebuffer` with sRGB colours, and leaves it bound.
  RenderStats draw(const Frame& frame);

 private:
  class Passes;
  std::unique_ptr<Passes> passes_;
};

/// Draws `frame` off screen, whatever its framebuffer, and reads it back.
/// Each pixel is the mean of `supersampling` squared samples, or of fewer in a very large picture.
Picture take_picture(Renderer& renderer, Frame frame, int supersampling = 2);

/// Waits for the GPU and reads a framebuffer.
Picture read_framebuffer(std::uint32_t framebuffer, int width, int height);

}  // namespace osteon::viewer
