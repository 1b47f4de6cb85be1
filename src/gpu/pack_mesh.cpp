// The packed mesh, as skinning.glsl reads it. Vertex v has the texels from 3 * v:
//
//   position, and the index of its list or 0
//   four bones of 16 bits, heaviest first, and twice the weights of the last three
//   normal and tangent
//
// A list is a header, then further bones with their weights, two a texel, then morph deltas. The
// header gives where the deltas start and end, and the texels in each.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "gpu/limits.hpp"
#include "osteon/gpu.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/mesh_format.hpp"

namespace osteon::gpu {
namespace {

using Texel = std::array<std::uint32_t, 4>;

constexpr std::size_t kVertexTexels = 3;
constexpr std::size_t kInlineBones = 4;
constexpr std::uint32_t kMaxBones = 1U << 16;

std::uint32_t bits_of(float value) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  return bits;
}

Texel texel_of(Vec3 v, float divisor = 1, std::uint32_t w = 0) {
  return {bits_of(v.x / divisor), bits_of(v.y / divisor), bits_of(v.z / divisor), w};
}

/// The inverse of osteon_unpack, for `v / divisor` within [-1, 1].
std::array<std::uint32_t, 2> pack_fractions(Vec3 v, float divisor) {
  const auto code = [=](float value) {
    constexpr double kOne = (1 << 20) - 1;
    const double fraction = std::fmax(-1.0, std::fmin(double{value} / divisor, 1.0));
    return static_cast<std::uint32_t>(std::lround(fraction * kOne)) & 0x1FFFFFU;
  };
  const std::uint32_t third = code(v.z);
  return {code(v.x) << 11 | (third >> 11) << 1, code(v.y) << 11 | (third & 0x7FFU)};
}

/// Skinning normalises, so a direction and its deltas may be divided by this to fill the codes.
float largest_component(Vec3 v) {
  const float largest = std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
  return largest > 0 ? largest : 1;
}

Vec3 direction_of(Vec4 tangent) { return {tangent.x, tangent.y, tangent.z}; }

/// How many of position, normal and tangent must be stored.
std::uint32_t delta_texels(const Vertex& delta) {
  if (direction_of(delta.tangent) != Vec3{}) {
    return 3;
  }
  if (delta.normal != Vec3{}) {
    return 2;
  }
  return delta.position != Vec3{} ? 1 : 0;
}

/// With no `texels` it only counts them.
class MeshPacker {
 public:
  MeshPacker(const Mesh& mesh, std::span<Influence> scratch, std::span<std::byte> texels)
      : mesh_(mesh), influences_(scratch), texels_(texels) {}

  std::uint64_t pack() {
    end_ = std::uint64_t{kVertexTexels} * mesh_.vertex_count();
    for (std::uint32_t index = 0; index < mesh_.vertex_count(); ++index) {
      pack_vertex(index);
    }
    return std::max<std::uint64_t>(end_, 1);
  }

 private:
  void put(std::uint64_t index, const Texel& texel) {
    if (!texels_.empty()) {
      std::memcpy(&texels_[static_cast<std::size_t>(index) * kTexelBytes], &texel, kTexelBytes);
    }
  }

  void pack_vertex(std::uint32_t index) {
    mesh_.influences(index, influences_);
    const Vertex vertex = mesh_.vertex(index);
    const Vec3 along = direction_of(vertex.tangent);
    const float normal_size = largest_component(vertex.normal);
    const float tangent_size = largest_component(along);
    const std::span<const Influence> in = influences_;
    const auto weights = pack_fractions({in[1].weight, in[2].weight, in[3].weight}, 0.5F);
    const auto normal = pack_fractions(vertex.normal, normal_size);
    const auto tangent = pack_fractions(along, tangent_size);
    const std::uint32_t flipped = vertex.tangent.w < 0 ? 1 : 0;

    const std::uint64_t first = std::uint64_t{kVertexTexels} * index;
    put(first, texel_of(vertex.position, 1, append_list(index, normal_size, tangent_size)));
    put(first + 1,
        {in[0].bone | in[1].bone << 16, in[2].bone | in[3].bone << 16, weights[0], weights[1]});
    put(first + 2, {normal[0], normal[1], tangent[0] | flipped, tangent[1]});
  }

  /// Returns the list's index, or 0 if the vertex needs none.
  std::uint32_t append_list(std::uint32_t vertex, float normal_size, float tangent_size) {
    const std::uint64_t header = end_++;
    const std::span<const Influence> in = influences_;
    for (std::size_t slot = kInlineBones; slot < in.size() && in[slot].weight > 0; slot += 2) {
      put(end_++, {in[slot].bone, bits_of(in[slot].weight), in[slot + 1].bone,
                   bits_of(in[slot + 1].weight)});
    }
    const std::uint64_t first_delta = end_;
    const std::uint32_t delta_size = append_deltas(vertex, normal_size, tangent_size);
    if (end_ == header + 1) {
      end_ = header;
      return 0;
    }
    put(header,
        {static_cast<std::uint32_t>(first_delta), static_cast<std::uint32_t>(end_), delta_size, 0});
    return static_cast<std::uint32_t>(header);
  }

  /// Returns the texels in each delta.
  std::uint32_t append_deltas(std::uint32_t vertex, float normal_size, float tangent_size) {
    std::uint32_t size = 0;
    for (std::uint32_t target = 0; target < mesh_.morph_target_count(); ++target) {
      size = std::max(size, delta_texels(mesh_.morph_delta(target, vertex)));
    }
    for (std::uint32_t target = 0; size > 0 && target < mesh_.morph_target_count(); ++target) {
      const Vertex delta = mesh_.morph_delta(target, vertex);
      if (delta_texels(delta) == 0) {
        continue;
      }
      const std::array parts{texel_of(delta.position, 1, mesh_.morph_target(target).channel),
                             texel_of(delta.normal, normal_size),
                             texel_of(direction_of(delta.tangent), tangent_size)};
      for (const Texel& part : std::span(parts).first(size)) {
        put(end_++, part);
      }
    }
    return size;
  }

  Mesh mesh_;
  std::span<Influence> influences_;  ///< An even count, and at least kInlineBones.
  std::span<std::byte> texels_;
  std::uint64_t end_ = 0;
};

}  // namespace

Result<PackedMesh> pack_mesh(const Mesh& mesh, const Allocator& allocator) noexcept {
  const format::Mesh& data = Access::data(mesh);
  if (data.palette_size > kMaxBones) {
    return Status{Code::kUnsupported, "GPU skinning takes at most 65,536 bones"};
  }
  const std::size_t most = std::clamp<std::size_t>(mesh.max_influences(), kInlineBones, kMaxBones);
  const std::size_t slots = most + most % 2;
  Result<Buffer> scratch = Buffer::create(slots * sizeof(Influence), allocator);
  if (!scratch.ok()) {
    return scratch.status();
  }
  const std::span influences(reinterpret_cast<Influence*>(scratch.value().bytes().data()), slots);

  const std::uint64_t size = MeshPacker(mesh, influences, {}).pack() * kTexelBytes;
  if (size > kMaxBytes) {
    return Status{Code::kUnsupported, "the mesh would take more than 2 GiB on the GPU"};
  }
  Result<Buffer> texels = Buffer::create(static_cast<std::size_t>(size), allocator);
  if (!texels.ok()) {
    return texels.status();
  }
  MeshPacker(mesh, influences, texels.value().bytes()).pack();
  const MeshInfo info{mesh.vertex_count(), data.palette_size, data.channel_count,
                      mesh.has_normals(), mesh.has_tangents()};
  return PackedMesh{info, std::move(texels).value()};
}

}  // namespace osteon::gpu
