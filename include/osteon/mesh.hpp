// A Mesh is the unposed geometry that one material covers: triangles, vertices, bone weights and
// morph targets. A renderer reads its indices, UVs and colours once, and gets positions and normals
// each frame from `skin`. The baker reorders vertices for speed, so their order is not the source
// file's; `source_vertices` leads back to it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "osteon/export.hpp"
#include "osteon/math.hpp"
#include "osteon/skeleton.hpp"

namespace osteon {

namespace format {
struct Mesh;
}

/// One bone's share of a vertex.
struct Influence {
  std::uint32_t bone = 0;
  float weight = 0;
  friend bool operator==(const Influence&, const Influence&) = default;
};

/// A vertex before skinning, or what a morph target adds to one (then `tangent.w` is 0).
/// Attributes that the mesh lacks are zero.
struct Vertex {
  Vec3 position{};
  Vec3 normal{};
  Vec4 tangent{};  ///< The bitangent is cross(normal, tangent.xyz) * tangent.w.
};

struct MorphTarget {
  std::string_view name;
  ChannelIndex channel = kNoChannel;  ///< The pose channel that holds its weight.
};

inline constexpr std::uint16_t kNoDetailGroup = 0xffff;

/// The meshes of a group are one object at several levels of detail. Level 0 is the finest.
struct MeshDetail {
  std::uint16_t group = kNoDetailGroup;
  std::uint16_t level = 0;
  friend bool operator==(const MeshDetail&, const MeshDetail&) = default;
};

/// Triangles with one material. A view into an Asset's bytes: cheap to copy, thread-safe.
///
/// Vertices are in the order that `skin` writes them.
class OSTEON_API Mesh {
 public:
  [[nodiscard]] std::string_view name() const noexcept;
  [[nodiscard]] std::uint32_t vertex_count() const noexcept;
  /// Three a triangle, counter-clockwise seen from outside.
  [[nodiscard]] std::span<const std::uint32_t> indices() const noexcept;
  /// An index for `Asset::material`, or kNoMaterial.
  [[nodiscard]] std::uint32_t material() const noexcept;
  /// For each vertex, its index in the RawMesh. The baker reorders vertices for speed; use this
  /// to reorder attributes of your own.
  [[nodiscard]] std::span<const std::uint32_t> source_vertices() const noexcept;

  [[nodiscard]] bool has_normals() const noexcept;
  [[nodiscard]] bool has_tangents() const noexcept;
  [[nodiscard]] Vertex vertex(std::uint32_t index) const noexcept;
  [[nodiscard]] std::uint32_t uv_set_count() const noexcept;
  [[nodiscard]] std::span<const Vec2> uvs(std::uint32_t set) const noexcept;
  [[nodiscard]] std::uint32_t color_set_count() const noexcept;
  [[nodiscard]] std::span<const Vec4> colors(std::uint32_t set) const noexcept;

  /// The most bones that any one vertex has.
  [[nodiscard]] std::uint32_t max_influences() const noexcept;
  /// Fills `out` with a vertex's heaviest influences, heaviest first, and then with zeros.
  /// Their weights sum to 1, even if `out` is too short for them all. Bones index the palette.
  void influences(std::uint32_t vertex, std::span<Influence> out) const noexcept;

  [[nodiscard]] std::uint32_t morph_target_count() const noexcept;
  [[nodiscard]] MorphTarget morph_target(std::uint32_t target) const noexcept;
  [[nodiscard]] Vertex morph_delta(std::uint32_t target, std::uint32_t vertex) const noexcept;

 private:
  friend struct Access;
  explicit Mesh(const format::Mesh& data) noexcept : data_(&data) {}
  const format::Mesh* data_;
};

}  // namespace osteon
