#include "viewer/pictures/sheet.hpp"

#include <stb_easy_font.h>
#include <stb_image_write.h>

#include <algorithm>
#include <string>

#include "osteon/error.hpp"

namespace osteon::viewer {
namespace {

std::string drawable(std::string_view text) {
  std::string ascii;
  for (const unsigned char byte : text.substr(0, 200)) {
    const bool continues_character = (byte & 0xC0U) == 0x80;
    if (!continues_character) {
      ascii += byte >= ' ' && byte <= '~' ? static_cast<char>(byte) : '?';
    }
  }
  return ascii;
}

void fill(Picture& picture, int left, int top, int right, int bottom, std::uint8_t grey) {
  for (int y = std::max(top, 0); y < std::min(bottom, picture.height); ++y) {
    for (int x = std::max(left, 0); x < std::min(right, picture.width); ++x) {
      std::fill_n(&picture.rgba[4 * (static_cast<std::size_t>(y) * picture.width + x)], 3, grey);
    }
  }
}

void draw_text(Picture& picture, std::string text, int left, int top, int scale) {
  struct Corner {
    float x, y, z;
    std::uint8_t color[4];
  };
  constexpr std::size_t kMostCornersALetter = 64;
  std::vector<Corner> corners(kMostCornersALetter * text.size());
  const int quads = stb_easy_font_print(0, 0, text.data(), nullptr, corners.data(),
                                        static_cast<int>(corners.size() * sizeof(Corner)));
  const auto pixels = [scale](float units) { return static_cast<int>(units) * scale; };
  for (const int shadow : {1, 0}) {
    for (int quad = 0; quad < quads; ++quad) {
      const Corner& from = corners[4 * quad];
      const Corner& to = corners[4 * quad + 2];
      fill(picture, left + shadow + pixels(from.x), top + shadow + pixels(from.y),
           left + shadow + pixels(to.x), top + shadow + pixels(to.y), shadow == 1 ? 20 : 235);
    }
  }
}

}  // namespace

void label(Picture& picture, std::string_view title, std::string_view note) {
  constexpr int kLetterHeight = 8;
  const int scale = 1 + std::min(picture.width, picture.height) / 360;
  const int margin = 5 * scale;
  draw_text(picture, drawable(title), margin, margin, scale);
  draw_text(picture, drawable(note), margin, picture.height - margin - kLetterHeight * scale,
            scale);
}

Picture tile(std::span<const Picture> cells, std::size_t columns) {
  const std::size_t width = cells.front().width;
  const std::size_t height = cells.front().height;
  const std::size_t rows = (cells.size() + columns - 1) / columns;
  Picture sheet{static_cast<int>(columns * width), static_cast<int>(rows * height),
                std::vector<std::uint8_t>(4 * columns * width * rows * height)};
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    for (std::size_t y = 0; y < height; ++y) {
      const std::size_t first = ((cell / columns * height + y) * columns + cell % columns) * width;
      std::copy_n(&cells[cell].rgba[4 * y * width], 4 * width, &sheet.rgba[4 * first]);
    }
  }
  for (int x = cells.front().width; x < sheet.width; x += cells.front().width) {
    fill(sheet, x, 0, x + 1, sheet.height, 0);
  }
  return sheet;
}

std::vector<std::byte> encode_png(const Picture& picture) {
  std::vector<std::uint8_t> rgb;
  rgb.reserve(picture.rgba.size() / 4 * 3);
  for (auto pixel = picture.rgba.begin(); pixel != picture.rgba.end(); pixel += 4) {
    rgb.insert(rgb.end(), pixel, pixel + 3);
  }
  std::vector<std::byte> file;
  const auto append = [](void* context, void* data, int size) {
    auto& bytes = *static_cast<std::vector<std::byte>*>(context);
    bytes.insert(bytes.end(), static_cast<std::byte*>(data), static_cast<std::byte*>(data) + size);
  };
  if (stbi_write_png_to_func(append, &file, picture.width, picture.height, 3, rgb.data(), 0) == 0) {
    throw Error("not enough memory to encode the PNG");
  }
  return file;
}

}  // namespace osteon::viewer
