#include "viewer/render/meshes.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <limits>
#include <set>
#include "osteon/visibility.hpp"

namespace osteon::viewer {
namespace {

// The attributes of shaders/mesh.glsl that follow the skinned ones.
constexpr GLuint kWeightAttribute = 3;
constexpr GLuint kColorAttribute = 4;
constexpr GLuint kUvAttributes = 5;

struct Paint {
  Vec4 color{1, 1, 1, 1};
  std::array<Vec2, kMapCount> uvs{};  ///< Each from its map's set, and already transformed.
};

std::vector<Paint> paint_of(const Mesh& mesh, const Surface& surface) {
  std::vector<Paint> paint(mesh.vertex_count());
  for (std::size_t vertex = 0; const Vec4& color : mesh.colors(0)) {
    paint[vertex++].color = color;
  }
  for (std::size_t index = 0; const Texture& map : maps_of(surface)) {
    const float cos = std::cos(map.rotation_radians);
    const float sin = std::sin(map.rotation_radians);
    const auto uvs = mesh.uvs(map.uv_set < mesh.uv_set_count() ? map.uv_set : 0);
    for (std::size_t vertex = 0; const Vec2& uv : uvs) {
      const float u = uv.x * map.scale.x;
      const float v = uv.y * map.scale.y;
      paint[vertex++].uvs[index] = {map.offset.x + cos * u + sin * v,
                                    map.offset.y - sin * u + cos * v};
    }
    ++index;
  }
  return paint;
}

/// A fragment is kept if its alpha is at least `x` and below `y`.
Vec2 kept_alphas(const Surface& surface, Layer layer) {
  constexpr float kAny = std::numeric_limits<float>::max();
  constexpr float kSolid = 0.98F;
  if (surface.alpha_mode != AlphaMode::kBlend) {
    return {surface.alpha_mode == AlphaMode::kMask ? surface.alpha_cutoff : -kAny, kAny};
  }
  if (layer == Layer::kTranslucent) {
    return {0, kSolid};
  }
  return {layer == Layer::kShadow ? 0.5F : kSolid, kAny};
}

std::vector<std::uint32_t> bones_of(const Mesh& mesh) {
  std::set<std::uint32_t> bones;
  std::vector<Influence> influences(mesh.max_influences());
  for (std::uint32_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    mesh.influences(vertex, influences);
    for (const auto [bone, weight] : influences) {
      if (weight > 0) {
        bones.insert(bone);
      }
    }
  }
  return {bones.begin(), bones.end()};
}

bool mirrors(const Mat3x4& matrix) {
  const auto row = [&](int i) {
    return glm::vec3(matrix.rows[i][0], matrix.rows[i][1], matrix.rows[i][2]);
  };
  return glm::determinant(glm::mat3(row(0), row(1), row(2))) < 0;
}

}  // namespace

Meshes::Meshes(const Asset& asset, const DecodedImages& images)
    : asset_(asset), materials_(asset, images), parts_(asset.mesh_count()) {
  for (std::uint32_t index = 0; Part & part : parts_) {
    const Mesh mesh = asset.mesh(index++);
    glBindVertexArray(part.vertex_array);
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, part.indices, mesh.indices(), GL_STATIC_DRAW);
    fill_buffer(GL_ARRAY_BUFFER, part.weights, std::vector<float>(mesh.vertex_count()),
                GL_STATIC_DRAW);
    set_attribute(kWeightAttribute, 1, sizeof(float), 0);
    fill_buffer(GL_ARRAY_BUFFER, part.paint, paint_of(mesh, materials_.surface(mesh)),
                GL_STATIC_DRAW);
    set_attribute(kColorAttribute, 4, sizeof(Paint), offsetof(Paint, color));
    for (GLuint map = 0; map < kMapCount; ++map) {
      set_attribute(kUvAttributes + map, 2, sizeof(Paint),
                    offsetof(Paint, uvs) + map * sizeof(Vec2));
    }
    part.bones = bones_of(mesh);
  }
}

bool Meshes::any_translucent() const {
  for (std::uint32_t mesh = 0; mesh < asset_.mesh_count(); ++mesh) {
    if (materials_.surface(asset_.mesh(mesh)).alpha_mode == AlphaMode::kBlend) {
      return true;
    }
  }
  return false;
}

void Meshes::show_weights(JointIndex joint) {
  if (std::exchange(weights_of_, joint) == joint) {
    return;
  }
  const std::span<const JointIndex> joints = asset_.skin().joints;
  for (std::uint32_t index = 0; const Part& part : parts_) {
    const Mesh mesh = asset_.mesh(index++);
    std::vector<Influence> influences(mesh.max_influences());
    std::vector<float> weights(mesh.vertex_count());
    for (std::uint32_t vertex = 0; vertex < weights.size(); ++vertex) {
      mesh.influences(vertex, influences);
      for (const auto [bone, weight] : influences) {
        weights[vertex] += joints[bone] == joint ? weight : 0;
      }
    }
    fill_buffer(GL_ARRAY_BUFFER, part.weights, weights, GL_STATIC_DRAW);
  }
}

void Meshes::draw(const SkinnedBatch& batch, std::span<const Instance> instances, Layer layer,
                  Programs& programs, std::string_view pass) const {
  for (std::uint32_t index = 0; index < parts_.size(); ++index) {
    const Mesh mesh = asset_.mesh(index);
    const Surface& surface = materials_.surface(mesh);
    if (mesh.indices().empty() ||
        (layer == Layer::kTranslucent && surface.alpha_mode != AlphaMode::kBlend)) {
      continue;
    }
    const bool cutout = layer == Layer::kShadow && surface.alpha_mode != AlphaMode::kOpaque;
    const GLuint program = programs.use("mesh", cutout ? "shadow_cutout" : pass);
    materials_.bind(mesh, program);
    const Vec2 alphas = kept_alphas(surface, layer);
    glUniform2f(glGetUniformLocation(program, "kept_alphas"), alphas.x, alphas.y);
    glUniform1i(glGetUniformLocation(program, "shows_weights"),
                static_cast<GLint>(weights_of_ != kNoJoint));
    const GLint world = glGetUniformLocation(program, "world");
    const GLint sides_by_normals = glGetUniformLocation(program, "sides_by_normals");
    const Part& part = parts_[index];
    glBindVertexArray(part.vertex_array);

    for (std::size_t slot = 0; slot < instances.size(); ++slot) {
      const Instance& instance = instances[slot];
      if ((instance.visible || layer == Layer::kShadow) &&
          is_visible(asset_, index, instance.ops)) {
        // Where some bones mirror, triangles may be wound either way. Normals still point outwards.
        const bool by_normals = std::ranges::any_of(
            part.bones, [&](std::uint32_t bone) { return mirrors(instance.palette[bone]); });
        const bool both_sides = by_normals || surface.double_sided || layer == Layer::kShadow;
        (both_sides ? glDisable : glEnable)(GL_CULL_FACE);
        glFrontFace(glm::determinant(glm::mat3(instance.world)) < 0 ? GL_CW : GL_CCW);
        glUniform1i(sides_by_normals, static_cast<GLint>(by_normals));
        glUniformMatrix4fv(world, 1, GL_FALSE, &instance.world[0][0]);
        batch.bind(index, slot);
        glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(mesh.indices().size()), GL_UNSIGNED_INT,
                       nullptr);
      }
    }
  }
  glFrontFace(GL_CCW);
  glEnable(GL_CULL_FACE);
}

}  // namespace osteon::viewer
