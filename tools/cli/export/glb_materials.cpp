#include <algorithm>

#include "cli/export/glb_writer.hpp"
#include "common/text.hpp"

namespace osteon::cli {
namespace {

struct ImageFormat {
  std::string_view mime_type;
  std::size_t magic_offset;
  std::string_view magic;
  std::string_view extension;  ///< Empty if every reader knows the format.
};

constexpr ImageFormat kImageFormats[] = {
    {"image/png", 0, "\x89PNG", ""},
    {"image/jpeg", 0, "\xff\xd8\xff", ""},
    {"image/webp", 8, "WEBP", "EXT_texture_webp"},
    {"image/ktx2", 0, "\xabKTX 20", "KHR_texture_basisu"},
};

const ImageFormat* find_format(const Image& image) {
  const std::string_view bytes(reinterpret_cast<const char*>(image.bytes.data()),
                               image.bytes.size());
  for (const ImageFormat& format : kImageFormats) {
    if (bytes.substr(std::min(format.magic_offset, bytes.size())).starts_with(format.magic)) {
      return &format;
    }
  }
  return nullptr;
}

float fraction(float number) { return std::clamp(number, 0.0F, 1.0F); }

int wrap_code(Wrap wrap) {
  constexpr int kRepeatClampMirror[] = {10497, 33071, 33648};
  return kRepeatClampMirror[static_cast<std::size_t>(wrap)];
}

class MaterialWriter {
 public:
  explicit MaterialWriter(GlbExport& glb) : glb_(glb), json_(glb.json) {}

  void write() && {
    write_images();
    write_objects("materials", glb_.asset.material_count(), json_,
                  [&](std::uint32_t index) { write_material(glb_.asset.material(index)); });
    write_objects("textures", textures_.size(), json_,
                  [&](std::uint32_t index) { write_texture(index); });
    write_objects("samplers", textures_.size(), json_,
                  [&](std::uint32_t index) { write_sampler(textures_[index]); });
  }

 private:
  void write_images() {
    for (std::uint32_t index = 0; index < glb_.asset.image_count(); ++index) {
      const Image image = glb_.asset.image(index);
      if (find_format(image) != nullptr) {
        images_.push_back(index);
      } else {
        glb_.warn("image '" + display_name(image.name) + "' is left out: " +
                  (image.bytes.empty() ? "it was missing" : "glTF cannot hold its format"));
      }
    }
    write_objects("images", images_.size(), json_, [&](std::uint32_t index) {
      const Image image = glb_.asset.image(images_[index]);
      json_.key("name").value(image.name);
      json_.key("mimeType").value(find_format(image)->mime_type);
      json_.key("bufferView").value(glb_.file.add_view(image.bytes));
    });
  }

  void write_material(const Material& material) {
    const Surface& surface = material.surface;
    json_.key("name").value(material.name);
    json_.key("pbrMetallicRoughness").object([&] {
      const auto [r, g, b, a] = surface.base_color;
      write_list<float>({fraction(r), fraction(g), fraction(b), fraction(a)},
                        json_.key("baseColorFactor"));
      json_.key("metallicFactor").value(fraction(surface.metallic));
      json_.key("roughnessFactor").value(fraction(surface.roughness));
      write_use("baseColorTexture", surface.base_color_texture);
      write_use("metallicRoughnessTexture", surface.metallic_roughness_texture);
    });
    write_use("normalTexture", surface.normal_texture, "scale", surface.normal_scale);
    write_use("occlusionTexture", surface.occlusion_texture, "strength",
              fraction(surface.occlusion_strength));
    write_use("emissiveTexture", surface.emissive_texture);
    write_emissive(surface.emissive);
    if (surface.alpha_mode != AlphaMode::kOpaque) {
      json_.key("alphaMode").value(surface.alpha_mode == AlphaMode::kMask ? "MASK" : "BLEND");
    }
    if (surface.alpha_mode == AlphaMode::kMask) {
      json_.key("alphaCutoff").value(std::max(surface.alpha_cutoff, 0.0F));
    }
    json_.key("doubleSided").boolean(surface.double_sided);
  }

  void write_emissive(const Vec3& color) {
    const float strength = std::max({1.0F, color.x, color.y, color.z});
    json_.key("emissiveFactor")
        .value(Vec3{fraction(color.x / strength), fraction(color.y / strength),
                    fraction(color.z / strength)});
    if (strength > 1) {
      write_extension("KHR_materials_emissive_strength",
                      [&] { json_.key("emissiveStrength").value(strength); });
    }
  }

  void write_use(std::string_view key, const Texture& texture, std::string_view factor_key = {},
                 float factor = 1) {
    if (!std::ranges::binary_search(images_, texture.image)) {
      return;
    }
    json_.key(key).object([&] {
      json_.key("index").value(textures_.size());
      json_.key("texCoord").value(texture.uv_set);
      if (!factor_key.empty()) {
        json_.key(factor_key).value(factor);
      }
      if (texture.offset != Vec2{} || texture.scale != Vec2{1, 1} ||
          texture.rotation_radians != 0) {
        write_extension("KHR_texture_transform", [&] {
          write_list<float>({texture.offset.x, texture.offset.y}, json_.key("offset"));
          write_list<float>({texture.scale.x, texture.scale.y}, json_.key("scale"));
          json_.key("rotation").value(texture.rotation_radians);
        });
      }
    });
    textures_.push_back(texture);
  }

  void write_texture(std::uint32_t index) {
    const std::uint32_t image = textures_[index].image;
    const auto write_source = [&] {
      json_.key("source").value(std::ranges::lower_bound(images_, image) - images_.begin());
    };
    json_.key("sampler").value(index);
    const std::string_view extension = find_format(glb_.asset.image(image))->extension;
    if (extension.empty()) {
      write_source();
    } else {
      glb_.required_extensions.emplace(extension);
      write_extension(extension, write_source);
    }
  }

  void write_sampler(const Texture& texture) {
    constexpr int kNearest = 9728;
    json_.key("wrapS").value(wrap_code(texture.wrap_u));
    json_.key("wrapT").value(wrap_code(texture.wrap_v));
    if (texture.filter == Filter::kNearest) {
      json_.key("magFilter").value(kNearest);
      json_.key("minFilter").value(kNearest);
    }
  }

  void write_extension(std::string_view name, const auto& write_members) {
    glb_.extensions.emplace(name);
    json_.key("extensions").object([&] { json_.key(name).object(write_members); });
  }

  GlbExport& glb_;
  JsonWriter& json_;
  std::vector<std::uint32_t> images_;  ///< The asset's images that the file holds, in order.
  std::vector<Texture> textures_;
};

}  // namespace

void write_materials(GlbExport& glb) { MaterialWriter(glb).write(); }

}  // namespace osteon::cli
