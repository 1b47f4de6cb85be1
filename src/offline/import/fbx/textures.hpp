#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "offline/import/fbx/graph.hpp"
#include "offline/import/reader.hpp"

namespace osteon::fbx {

/// The Texture that names an image file: `texture` itself, or else the first one found below it in
/// a layered texture or a shader graph. May be null.
const Object* file_texture(const Object& texture);

/// Equal for textures that show one image.
std::string_view image_path(const Object& texture);

/// Loads each image once, from the model or from a file.
class TextureReader {
 public:
  TextureReader(const ModelFile& file, const ObjectGraph& graph, std::vector<RawImage>& images);

  /// Takes what `file_texture` gave. Leaves the UV set at 0.
  Texture read(const Object& texture);

 private:
  [[nodiscard]] RawImage load(const Object& texture) const;

  const ModelFile& file_;
  bool is_binary_;
  std::vector<RawImage>& images_;
  std::map<std::string_view, const Node*> contents_;  ///< Of the Videos with one path, one has it.
  std::map<std::string_view, std::uint32_t> loaded_;
};

}  // namespace osteon::fbx
