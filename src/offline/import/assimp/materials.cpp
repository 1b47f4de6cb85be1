#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <set>

#include "offline/import/assimp/scene.hpp"
#include "offline/import/collada/archive.hpp"
#include "offline/import/resources.hpp"
#include "offline/import/text.hpp"

namespace osteon::assimp {
namespace {

template <class T>
T property(const aiMaterial& material, const char* key, unsigned int type, unsigned int index,
           T fallback) {
  material.Get(key, type, index, fallback);
  return fallback;
}

/// Assimp's decoded texels are BGRA, top row first, so a header makes them a TGA file.
std::vector<std::byte> encode_tga(const aiTexture& texture) {
  const auto byte = [](unsigned int value) { return static_cast<std::byte>(value); };
  std::vector<std::byte> bytes(12);
  bytes[2] = byte(2);  // True colour, not compressed.
  for (const unsigned int value :
       {texture.mWidth, texture.mWidth >> 8, texture.mHeight, texture.mHeight >> 8, 32U, 0x28U}) {
    bytes.push_back(byte(value));
  }
  const auto texels = std::as_bytes(items(texture.pcData, texture.mWidth * texture.mHeight));
  bytes.insert(bytes.end(), texels.begin(), texels.end());
  return bytes;
}

RawImage embedded_image(const aiTexture& texture) {
  RawImage image{.name = aiScene::GetShortFilename(texture.mFilename.C_Str())};
  if (texture.mHeight > 0) {
    image.bytes = encode_tga(texture);
    image.mime_type = "image/x-tga";
  } else {
    const auto bytes = items(reinterpret_cast<const std::byte*>(texture.pcData), texture.mWidth);
    image.bytes.assign(bytes.begin(), bytes.end());
    image.mime_type = image_mime_type(bytes, fmt::format(".{}", texture.achFormatHint));
  }
  return image;
}

Wrap to_wrap(aiTextureMapMode mode) {
  if (mode == aiTextureMapMode_Mirror) {
    return Wrap::kMirror;
  }
  return mode == aiTextureMapMode_Wrap ? Wrap::kRepeat : Wrap::kClamp;
}

class MaterialReader {
 public:
  explicit MaterialReader(Job& job) : job_(job) {}

  RawMaterial read(const aiMaterial& source) {
    used_.clear();
    Surface surface{
        .base_color_texture = texture(source, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}),
        .normal_texture = texture(source, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA}),
        .occlusion_texture =
            texture(source, {aiTextureType_AMBIENT_OCCLUSION, aiTextureType_LIGHTMAP}),
        .emissive_texture =
            texture(source, {aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR})};

    // In these formats a texture replaces its colour, rather than being tinted by it.
    const aiColor3D white(1);
    const aiColor3D diffuse = surface.base_color_texture.image != kNoImage
                                  ? white
                                  : property(source, AI_MATKEY_COLOR_DIFFUSE, white);
    const aiColor3D emissive = surface.emissive_texture.image != kNoImage
                                   ? white
                                   : property(source, AI_MATKEY_COLOR_EMISSIVE, aiColor3D());
    // Exporters disagree on whether 0 is clear or opaque, and nobody means a mesh to be invisible.
    const float opacity = property(source, AI_MATKEY_OPACITY, 1.0F);
    const bool blends = opacity > 0 && opacity < 1;
    surface.base_color = {diffuse.r, diffuse.g, diffuse.b, blends ? opacity : 1};
    surface.emissive = {emissive.r, emissive.g, emissive.b};
    if (blends || source.GetTextureCount(aiTextureType_OPACITY) > 0) {
      surface.alpha_mode = AlphaMode::kBlend;
    }

    // The roughness whose highlight is as wide as that of a Blinn-Phong exponent.
    const float exponent = std::max(0.0F, property(source, AI_MATKEY_SHININESS, 0.0F));
    const float roughness = std::sqrt(std::sqrt(2 / (exponent + 2)));
    surface.roughness =
        std::clamp(property(source, AI_MATKEY_ROUGHNESS_FACTOR, roughness), 0.0F, 1.0F);
    surface.metallic = property(source, AI_MATKEY_METALLIC_FACTOR, 0.0F);
    surface.double_sided = property(source, AI_MATKEY_TWOSIDED, 0) != 0;
    warn_of_unused_maps(source);
    return {source.GetName().C_Str(), surface};
  }

 private:
  /// The first texture of any of these types.
  Texture texture(const aiMaterial& source, std::initializer_list<aiTextureType> types) {
    for (const aiTextureType type : types) {
      aiString path;
      unsigned int uv_set = 0;
      std::array<aiTextureMapMode, 3> modes{};
      if (source.GetTexture(type, 0, &path, nullptr, &uv_set, nullptr, nullptr, modes.data()) !=
              aiReturn_SUCCESS ||
          path.length == 0) {
        continue;
      }
      const auto change = property(source, AI_MATKEY_UVTRANSFORM(type, 0), aiUVTransform());
      if (change.mRotation != 0) {
        job_.file.warn(fmt::format("the rotation of texture '{}' is left out", path.C_Str()));
      }
      // Assimp's v runs up from the bottom of the image.
      return {
          .image = image(path.C_Str()),
          .uv_set = static_cast<std::uint8_t>(uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? uv_set : 0),
          .wrap_u = to_wrap(modes[0]),
          .wrap_v = to_wrap(modes[1]),
          .offset = {change.mTranslation.x, 1 - change.mScaling.y - change.mTranslation.y},
          .scale = {change.mScaling.x, change.mScaling.y}};
    }
    return {};
  }

  std::uint32_t image(const std::string& path) {
    std::vector<RawImage>& images = job_.character.images;
    const auto [entry, is_new] = indices_.try_emplace(path, images.size());
    if (is_new) {
      images.push_back(load(path));
    }
    used_.insert(path);
    return entry->second;
  }

  [[nodiscard]] RawImage load(const std::string& path) const {
    if (const aiTexture* embedded = job_.scene.GetEmbeddedTexture(path.c_str())) {
      return embedded_image(*embedded);
    }
    if (const auto packed = job_.archive ? job_.archive->find(path) : std::nullopt) {
      const auto bytes = std::as_bytes(std::span(*packed));
      return {.name = percent_decode(aiScene::GetShortFilename(path.c_str())),
              .mime_type = image_mime_type(bytes, path),
              .bytes = {bytes.begin(), bytes.end()}};
    }
    return load_image(job_.file, path);
  }

  void warn_of_unused_maps(const aiMaterial& source) {
    for (int number = aiTextureType_DIFFUSE; number <= AI_TEXTURE_TYPE_MAX; ++number) {
      const auto type = static_cast<aiTextureType>(number);
      aiString path;
      for (unsigned int i = 0; source.GetTexture(type, i, &path) == aiReturn_SUCCESS; ++i) {
        if (path.length > 0 && used_.insert(path.C_Str()).second) {
          job_.file.warn(fmt::format("material '{}': its {} map '{}' is left out",
                                     source.GetName().C_Str(),
                                     ascii_lower(aiTextureTypeToString(type)), path.C_Str()));
        }
      }
    }
  }

  Job& job_;
  std::map<std::string, std::uint32_t> indices_;
  std::set<std::string> used_;  ///< The images of the material being read.
};

}  // namespace

void read_materials(Job& job) {
  MaterialReader reader(job);
  for (const aiMaterial* material : items(job.scene.mMaterials, job.scene.mNumMaterials)) {
    job.character.materials.push_back(reader.read(*material));
  }
}

}  // namespace osteon::assimp
