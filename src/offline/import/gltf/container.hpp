// Tells a GLB file from plain JSON, and finds its chunks.
#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

namespace osteon::gltf {

using Bytes = std::span<const std::byte>;

/// Reads a number at any alignment.
template <class T>
T load(const std::byte* bytes) {
  static_assert(std::endian::native == std::endian::little);
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

struct Container {
  std::string_view json;
  std::optional<Bytes> binary;
};

Container open_container(Bytes file);

}  // namespace osteon::gltf
