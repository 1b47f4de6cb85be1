#include "viewer/render/picture.hpp"

#include <fmt/format.h>
#include <stb_image.h>

#include <cstddef>
#include <limits>
#include <memory>
#include <set>

#include "osteon/error.hpp"

namespace osteon::viewer {
namespace {

constexpr int kLongestImageSide = 16384;

Picture decode(const Image& image) {
  if (image.bytes.empty()) {
    throw Error("its file is missing");
  }
  const auto* bytes = reinterpret_cast<const stbi_uc*>(image.bytes.data());
  const auto size = static_cast<int>(image.bytes.size());
  Picture picture;
  if (image.bytes.size() > std::numeric_limits<int>::max() ||
      stbi_info_from_memory(bytes, size, &picture.width, &picture.height, nullptr) == 0) {
    throw Error("it is not a PNG, JPEG, TGA, BMP, PSD or GIF file");
  }
  if (picture.width > kLongestImageSide || picture.height > kLongestImageSide) {
    throw Error(fmt::format("a side is longer than {} pixels", kLongestImageSide));
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(bytes, size, &picture.width, &picture.height, nullptr, STBI_rgb_alpha),
      stbi_image_free);
  if (!pixels) {
    throw Error("it is damaged");
  }
  picture.rgba.assign(
      pixels.get(), pixels.get() + std::ptrdiff_t{STBI_rgb_alpha} * picture.width * picture.height);
  return picture;
}

}  // namespace

DecodedImages decode_images(const Asset& asset) {
  std::set<std::uint32_t> used;
  for (std::uint32_t material = 0; material < asset.material_count(); ++material) {
    for (const Texture& map : maps_of(asset.material(material).surface)) {
      used.insert(map.image);
    }
  }
  used.erase(kNoImage);

  DecodedImages decoded;
  decoded.pictures.resize(asset.image_count());
  for (const std::uint32_t index : used) {
    try {
      decoded.pictures[index] = decode(asset.image(index));
    } catch (const Error& error) {
      decoded.warnings.push_back(fmt::format("image {} '{}' is shown as a plain colour: {}", index,
                                             asset.image(index).name, error.what()));
    }
  }
  return decoded;
}

}  // namespace osteon::viewer
