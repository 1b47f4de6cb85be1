#include "offline/import/gltf/container.hpp"

#include <fmt/format.h>

#include <cstdint>

#include "offline/import/text.hpp"
#include "osteon/error.hpp"

namespace osteon::gltf {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kHeaderBytes = 12;
constexpr std::size_t kChunkHeaderBytes = 8;

Bytes glb_chunks(Bytes file) {
  if (file.size() < kHeaderBytes + kChunkHeaderBytes) {
    throw Error("it is cut short inside its GLB header");
  }
  const auto version = load<std::uint32_t>(&file[4]);
  const auto length = load<std::uint32_t>(&file[8]);
  if (version != 2) {
    throw Error(fmt::format("it is GLB version {}, and only version 2 is read", version));
  }
  if (length > file.size()) {
    throw Error(fmt::format("it is cut short: it has {} of its {} bytes", file.size(), length));
  }
  if (length < kHeaderBytes) {
    throw Error(fmt::format("its GLB header gives an impossible length of {} bytes", length));
  }
  return file.first(length).subspan(kHeaderBytes);
}

}  // namespace

Container open_container(Bytes file) {
  if (!as_text(file).starts_with("glTF")) {
    return {.json = as_text(file), .binary = {}};
  }
  Container container;
  for (Bytes rest = glb_chunks(file); rest.size() >= kChunkHeaderBytes;) {
    const auto length = load<std::uint32_t>(rest.data());
    const std::string_view type = as_text(rest.subspan(4, 4));
    rest = rest.subspan(kChunkHeaderBytes);
    if (length > rest.size()) {
      throw Error("a GLB chunk runs past the end of the file");
    }
    if (type == "JSON" && container.json.empty()) {
      container.json = as_text(rest.first(length));
    } else if (type == "BIN\0"sv && !container.binary) {
      container.binary = rest.first(length);
    }
    rest = rest.subspan(length);
  }
  if (container.json.empty()) {
    throw Error("it is a GLB file with no JSON chunk");
  }
  return container;
}

}  // namespace osteon::gltf
