// An Asset is one baked character: its skeleton, clips, meshes, materials and animation graph.
// Opening checks the bytes of an .osteon file once and then uses them where they lie, so any number
// of characters and threads can share it. It does not own those bytes. The game must keep them
// alive and unchanged for as long as it uses the Asset or anything that came from it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "osteon/clip.hpp"
#include "osteon/export.hpp"
#include "osteon/expression.hpp"
#include "osteon/material.hpp"
#include "osteon/mesh.hpp"
#include "osteon/skeleton.hpp"
#include "osteon/skinning.hpp"
#include "osteon/status.hpp"

namespace osteon {

namespace format {
struct Avatar;
struct Graph;
struct GraphV1;
}  // namespace format

/// The bytes of an .osteon file, used in place. A view: cheap to copy, thread-safe.
/// It and every view that it hands out are valid for as long as the bytes stay unchanged.
class OSTEON_API Asset {
 public:
  /// Checks the checksum and every offset and index, once; it neither copies nor allocates.
  ///
  /// Fails with kNotAnAsset, kNewerVersion, kTruncated or kCorrupt, or with kInvalidArgument
  /// unless `bytes` is aligned to 16 bytes (64, as a Buffer is, is fastest).
  static Result<Asset> open(std::span<const std::byte> bytes) noexcept;

  [[nodiscard]] Skeleton skeleton() const noexcept;
  /// The bones of all the meshes, so that one palette serves the whole character.
  [[nodiscard]] Skin skin() const noexcept;

  /// The entries of `skin()`, and so of a palette.
  [[nodiscard]] std::uint32_t bone_count() const noexcept;
  [[nodiscard]] std::uint32_t clip_count() const noexcept { return clips_.count; }
  [[nodiscard]] std::uint32_t mesh_count() const noexcept { return meshes_.count; }
  [[nodiscard]] std::uint32_t material_count() const noexcept { return materials_.count; }
  [[nodiscard]] std::uint32_t image_count() const noexcept { return images_.count; }

  /// Past the count, each of these four is empty: a clip with no joints, a mesh with no vertices,
  /// the default material and an image with no bytes. `sample` and `skin` refuse the first two.
  [[nodiscard]] Clip clip(std::uint32_t index) const noexcept;
  [[nodiscard]] Mesh mesh(std::uint32_t index) const noexcept;
  [[nodiscard]] Material material(std::uint32_t index) const noexcept;
  [[nodiscard]] Image image(std::uint32_t index) const noexcept;

  /// How the mesh's source blends its bones. It is kLinear past the count.
  [[nodiscard]] SkinMethod skin_method(std::uint32_t mesh_index) const noexcept;

  /// Which level of detail a mesh is. It has no group past the count. See `is_visible`.
  [[nodiscard]] MeshDetail mesh_detail(std::uint32_t mesh_index) const noexcept;

  [[nodiscard]] std::uint32_t expression_count() const noexcept;
  /// It has no parts past the count.
  [[nodiscard]] Expression expression(std::uint32_t index) const noexcept;
  /// Fails with kNotFound.
  Result<Expression> find_expression(std::string_view name) const noexcept;

  /// The first clip of that name. Fails with kNotFound.
  Result<Clip> find_clip(std::string_view name) const noexcept;

  /// Whether it holds an animation graph, for an Animator to run.
  [[nodiscard]] bool has_graph() const noexcept {
    return graph_ != nullptr || graph_v1_ != nullptr;
  }

 private:
  friend struct Access;
  friend class AssetReader;
  /// Consecutive entries of the file's section table.
  struct Sections {
    std::uint32_t first = 0, count = 0;
  };

  Asset() noexcept = default;
  template <class T>
  const T& section(Sections sections, std::uint32_t index) const noexcept;

  const std::byte* bytes_ = nullptr;
  const format::Graph* graph_ = nullptr;
  const format::GraphV1* graph_v1_ = nullptr;
  const format::Scene* scene_ = nullptr;
  const format::Avatar* avatar_ = nullptr;
  Sections skeleton_, skin_, clips_, meshes_, materials_, images_, skin_methods_, windows_;
};

}  // namespace osteon
