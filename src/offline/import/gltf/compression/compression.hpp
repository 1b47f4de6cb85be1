// EXT_meshopt_compression and KHR_draco_mesh_compression. Each takes its extension's JSON object.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "offline/import/gltf/accessor.hpp"
#include "offline/import/gltf/document.hpp"

namespace osteon::gltf {

std::vector<std::byte> decode_meshopt(Json extension, Bytes compressed, Document& document);

struct DracoMesh {
  std::vector<std::uint32_t> indices;
  std::map<std::string_view, PackedElements> attributes;
};

DracoMesh decode_draco(Json extension, Document& document);

}  // namespace osteon::gltf
