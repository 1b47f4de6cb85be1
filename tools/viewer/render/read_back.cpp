#include <algorithm>
#include <cstddef>

#include "viewer/render/objects.hpp"
#include "viewer/render/renderer.hpp"

namespace osteon::viewer {
namespace {

constexpr int kMostSamplesASide = 4096;

Picture shrink_picture(const Picture& large, int factor) {
  Picture small{large.width / factor, large.height / factor, {}};
  small.rgba.reserve(large.rgba.size() / (factor * factor));
  const int samples = factor * factor;
  for (std::size_t y = 0; y < static_cast<std::size_t>(small.height); ++y) {
    for (int byte = 0; byte < 4 * small.width; ++byte) {
      const std::size_t first = 4 * factor * (y * large.width + byte / 4) + byte % 4;
      int sum = samples / 2;
      for (int row = 0; row < factor; ++row) {
        for (int column = 0; column < factor; ++column) {
          sum += large.rgba[first + 4 * (row * large.width + column)];
        }
      }
      small.rgba.push_back(static_cast<std::uint8_t>(sum / samples));
    }
  }
  return small;
}

}  // namespace

Picture read_framebuffer(std::uint32_t framebuffer, int width, int height) {
  const std::ptrdiff_t row_bytes = std::ptrdiff_t{4} * width;
  Picture picture{width, height, std::vector<std::uint8_t>(row_bytes * height)};
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, picture.rgba.data());
  const auto row = [&](int y) { return picture.rgba.begin() + y * row_bytes; };
  for (int y = 0; y < height / 2; ++y) {
    std::swap_ranges(row(y), row(y + 1), row(height - 1 - y));
  }
  return picture;
}

Picture take_picture(Renderer& renderer, Frame frame, int supersampling) {
  const int room = kMostSamplesASide / std::max({frame.width, frame.height, 1});
  const int factor = std::max(std::min(supersampling, room), 1);
  frame.width *= factor;
  frame.height *= factor;
  frame.line_pixels *= static_cast<float>(factor);

  const GlFramebuffer framebuffer;
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  const GlTexture color = attach_texture(GL_COLOR_ATTACHMENT0, GL_RGBA8, frame.width, frame.height);
  frame.framebuffer = framebuffer;
  renderer.draw(frame);
  return shrink_picture(read_framebuffer(framebuffer, frame.width, frame.height), factor);
}

}  // namespace osteon::viewer
