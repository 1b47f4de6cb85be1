#include "viewer/pictures/gif.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "osteon/error.hpp"
#include "viewer/pictures/palette.hpp"

namespace osteon::viewer {
namespace {

/// The transparent index, which leaves a pixel as the frame before had it.
constexpr std::uint8_t kUnchanged = 255;

void check_gif(bool succeeded) {
  if (!succeeded) {
    throw Error("not enough memory to encode the GIF");
  }
}

int append_to_file(GifFileType* gif, const GifByteType* data, int size) {
  auto& file = *static_cast<std::vector<std::byte>*>(gif->UserData);
  const std::span bytes = std::as_bytes(std::span(data, size));
  file.insert(file.end(), bytes.begin(), bytes.end());
  return size;
}

void put_header(GifFileType* gif, const Picture& first, const Palette& palette) {
  std::array<GifColorType, 256> colors{};
  std::ranges::transform(palette.colors(), colors.begin(), [](const Palette::Color& color) {
    return GifColorType{color[0], color[1], color[2]};
  });
  const ColorMapObject map{static_cast<int>(colors.size()), 8, false, colors.data()};
  constexpr std::string_view kLoopExtension = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> kForEver{1, 0, 0};
  EGifSetGifVersion(gif, true);
  check_gif(EGifPutScreenDesc(gif, first.width, first.height, 8, 0, &map) == GIF_OK &&
            EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) == GIF_OK &&
            EGifPutExtensionBlock(gif, kLoopExtension.size(), kLoopExtension.data()) == GIF_OK &&
            EGifPutExtensionBlock(gif, kForEver.size(), kForEver.data()) == GIF_OK &&
            EGifPutExtensionTrailer(gif) == GIF_OK);
}

void put_frame(GifFileType* gif, std::vector<std::uint8_t>& indices, int centiseconds) {
  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, centiseconds, kUnchanged};
  std::array<GifByteType, 4> packed{};
  EGifGCBToExtension(&control, packed.data());
  check_gif(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, packed.size(), packed.data()) == GIF_OK &&
            EGifPutImageDesc(gif, 0, 0, gif->SWidth, gif->SHeight, false, nullptr) == GIF_OK &&
            EGifPutLine(gif, indices.data(), static_cast<int>(indices.size())) == GIF_OK);
}

}  // namespace

std::vector<std::byte> encode_gif(std::span<const Picture> frames,
                                  std::span<const double> seconds) {
  // Browsers slow a shorter frame down to a tenth of a second.
  constexpr long kLeastCentiseconds = 2;
  constexpr long kMostCentiseconds = 0xffff;
  const Palette palette(frames, kUnchanged);
  std::vector<std::byte> file;
  const auto close = [](GifFileType* gif) { EGifCloseFile(gif, nullptr); };
  std::unique_ptr<GifFileType, decltype(close)> gif(EGifOpen(&file, append_to_file, nullptr));
  check_gif(gif != nullptr);
  put_header(gif.get(), frames.front(), palette);

  std::vector<std::uint8_t> shown(frames.front().rgba.size() / 4, kUnchanged);
  double owed_centiseconds = 0;
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    std::vector<std::uint8_t> indices = palette.indices_of(frames[frame]);
    for (std::size_t pixel = 0; pixel < indices.size(); ++pixel) {
      if (std::exchange(shown[pixel], indices[pixel]) == indices[pixel]) {
        indices[pixel] = kUnchanged;
      }
    }
    owed_centiseconds += 100 * seconds[frame];
    const long delay =
        std::clamp(std::lround(owed_centiseconds), kLeastCentiseconds, kMostCentiseconds);
    owed_centiseconds -= static_cast<double>(delay);
    put_frame(gif.get(), indices, static_cast<int>(delay));
  }
  gif.reset();
  return file;
}

}  // namespace osteon::viewer
