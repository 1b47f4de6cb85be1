#include "offline/import/fbx/textures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "offline/import/resources.hpp"
#include "offline/raw/maths.hpp"

namespace osteon::fbx {
namespace {

constexpr int kMaxSearchSteps = 64;

std::string_view own_path(const Object& object) {
  for (const std::string_view field : {"RelativeFilename", "FileName", "Filename"}) {
    if (const std::string_view path = object.node->text_of(field); !path.empty()) {
      return path;
    }
  }
  // The bitmap nodes of 3ds Max's shader graphs.
  for (const Property& property : object.properties) {
    if (property.name.ends_with("|Filename") || property.name.ends_with("|filename")) {
      return object.text(property.name);
    }
  }
  return {};
}

const Node* content_of(const Object& video) {
  const Node* content = video.node->find("Content");
  const auto has_bytes = [](const Value& value) { return value.is_text() && !value.bytes.empty(); };
  return content != nullptr && std::ranges::any_of(content->values, has_bytes) ? content : nullptr;
}

const Object* search(const Object& texture, int& steps_left) {
  if (texture.type == "Texture" && !image_path(texture).empty()) {
    return &texture;
  }
  for (const Link& link : texture.children) {
    if (--steps_left < 0) {
      break;
    }
    if (const Object* found = search(*link.object, steps_left)) {
      return found;
    }
  }
  return nullptr;
}

Wrap wrap_of(const Object& texture, std::string_view property) {
  return texture.number(property, 0) == 0 ? Wrap::kRepeat : Wrap::kClamp;
}

}  // namespace

std::string_view image_path(const Object& texture) {
  const std::string_view path = own_path(texture);
  const Object* video = path.empty() ? texture.child_of("Video") : nullptr;
  return video ? own_path(*video) : path;
}

const Object* file_texture(const Object& texture) {
  int steps_left = kMaxSearchSteps;
  return search(texture, steps_left);
}

TextureReader::TextureReader(const ModelFile& file, const ObjectGraph& graph,
                             std::vector<RawImage>& images)
    : file_(file), is_binary_(graph.document.is_binary), images_(images) {
  for (const Object& object : graph.objects) {
    if (const Node* content = object.type == "Video" ? content_of(object) : nullptr) {
      contents_.emplace(own_path(object), content);
    }
  }
}

Texture TextureReader::read(const Object& texture) {
  const auto [entry, is_new] =
      loaded_.try_emplace(image_path(texture), static_cast<std::uint32_t>(images_.size()));
  if (is_new) {
    images_.push_back(load(texture));
  }
  const glm::dvec3 shift = texture.vector("Translation", glm::dvec3(0));
  const glm::dvec3 scale = texture.vector("Scaling", glm::dvec3(1));
  const double angle = glm::radians(texture.vector("Rotation", glm::dvec3(0)).z);
  // FBX scales and turns about the image's bottom left corner, and osteon about the top left.
  return {.image = entry->second,
          .wrap_u = wrap_of(texture, "WrapModeU"),
          .wrap_v = wrap_of(texture, "WrapModeV"),
          .offset = {from_glm(shift.x - std::sin(angle) * scale.y),
                     from_glm(1 - shift.y - std::cos(angle) * scale.y)},
          .scale = {from_glm(scale.x), from_glm(scale.y)},
          .rotation_radians = from_glm(angle)};
}

RawImage TextureReader::load(const Object& texture) const {
  const std::string_view path = image_path(texture);
  const Object* video = texture.child_of("Video");
  const auto embedded =
      contents_.find(video && !own_path(*video).empty() ? own_path(*video) : path);
  if (embedded == contents_.end()) {
    return load_image(file_, path);
  }
  RawImage image{.name = std::string(path.substr(path.find_last_of("/\\") + 1))};
  try {
    for (const Value& piece : embedded->second->values) {
      std::span<const std::byte> bytes = std::as_bytes(std::span(piece.bytes));
      std::vector<std::byte> decoded;
      if (!is_binary_) {
        decoded = load_resource(file_, "data:;base64," + std::string(piece.bytes));
        bytes = decoded;
      }
      image.bytes.insert(image.bytes.end(), bytes.begin(), bytes.end());
    }
  } catch (const Error& error) {
    file_.warn(fmt::format("texture '{}' is left out: {}", image.name, error.what()));
    image.bytes.clear();
  }
  image.mime_type = image_mime_type(image.bytes, image.name);
  return image;
}

}  // namespace osteon::fbx
