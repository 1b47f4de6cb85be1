#pragma once

#include <array>
#include <map>
#include <span>
#include <tuple>

#include "offline/import/fbx/textures.hpp"

namespace osteon::fbx {

/// The Texture objects that a Surface has room for; any may be null.
enum TextureRole : std::uint8_t { kBaseColor, kEmissive, kNormal, kOcclusion, kMetalRough, kRoles };
using TextureSet = std::array<const Object*, kRoles>;

class MaterialReader {
 public:
  MaterialReader(const ModelFile& file, const ObjectGraph& graph, RawCharacter& character);

  /// The index of a Material as a mesh with these UV sets sees it. FBX 6 puts textures on meshes;
  /// those fill the material's gaps, and with them `material` may be null.
  std::uint32_t index_of(const Object* material, TextureSet mesh_textures,
                         std::span<const std::string_view> uv_set_names);

 private:
  const TextureSet& textures_of(const Object& material);

  const ModelFile& file_;
  bool from_blender_;
  std::vector<RawMaterial>& materials_;
  TextureReader texture_reader_;
  std::map<const Object*, TextureSet> textures_;
  std::map<std::tuple<const Object*, TextureSet, std::array<std::uint8_t, kRoles>>, std::uint32_t>
      variants_;
};

}  // namespace osteon::fbx
