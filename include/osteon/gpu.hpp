// The part of GPU skinning that calls no graphics API. The shader, osteon/skinning.glsl, reads two
// arrays of 16-byte texels: a mesh, which is packed once, and the poses of its instances, which are
// packed each frame. This header packs both, and describes and checks the jobs that a compute
// shader runs. With gl.hpp or vulkan.hpp, a game needs only PoseFormat, InstancePose and Job from
// here. The rest is for writing a back end for another API.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "osteon/export.hpp"
#include "osteon/math.hpp"
#include "osteon/memory.hpp"
#include "osteon/mesh.hpp"
#include "osteon/skinning.hpp"
#include "osteon/status.hpp"

namespace osteon::gpu {

/// The text of osteon/skinning.glsl.
OSTEON_API const char* skinning_glsl() noexcept;

/// Shaders read arrays of texels: four floats or four integers.
inline constexpr std::size_t kTexelBytes = 16;

/// What a job must know of a mesh.
struct MeshInfo {
  std::uint32_t vertex_count = 0;
  std::uint32_t bone_count = 0;     ///< Above every bone that the mesh names.
  std::uint32_t channel_count = 0;  ///< Above every channel that the mesh names.
  bool has_normals = false;
  bool has_tangents = false;
};

struct PackedMesh {
  MeshInfo info;
  Buffer texels;  ///< What OSTEON_FETCH_MESH reads. Never empty.
};

/// Packs vertices in the mesh's order, so its indices and UVs apply unchanged.
///
/// A vertex with up to four bones takes 48 bytes. Only those with more, be it eight or any number,
/// pay for them, and only those that a morph target moves pay for that target.
/// Fails with kOutOfMemory, or with kUnsupported past 65,536 bones or 2 GiB.
OSTEON_API Result<PackedMesh> pack_mesh(const Mesh& mesh, const Allocator& allocator = {}) noexcept;

/// What is sent for each instance. All meshes of an Asset can share one set of poses.
struct PoseFormat {
  std::uint32_t bone_count = 0;     ///< `asset.bone_count()`.
  std::uint32_t channel_count = 0;  ///< `asset.skeleton().channel_count()`, or 0 with no morphs.
  SkinMethod method = SkinMethod::kLinear;  ///< A bone takes 48 bytes, or 80 if not linear.
  bool previous_frame = false;              ///< Sends the frame before too, for motion vectors.
};

/// One instance's frame, as `skin` takes it. Spans may be longer than the format needs.
struct InstancePose {
  std::span<const Mat3x4> palette{};
  std::span<const float> channels{};  ///< Empty means no morphing.
  /// Empty means that the instance has not moved: `palette` and `channels` stand in.
  std::span<const Mat3x4> previous_palette{};
  std::span<const float> previous_channels{};
};

/// The bytes that `pack_poses` writes. Fails with kUnsupported past 2 GiB.
OSTEON_API Result<std::size_t> packed_size(const PoseFormat& format,
                                           std::size_t instance_count) noexcept;

/// Writes what OSTEON_FETCH_POSES reads, converting palettes to the format's method.
/// Never reads `texels`, which may be mapped device memory.
/// Fails, writing nothing, as `packed_size` does, or with kBufferTooSmall if a span is too short.
OSTEON_API Status pack_poses(const PoseFormat& format, std::span<const InstancePose> instances,
                             std::span<std::byte> texels) noexcept;

/// Fails with kSkeletonMismatch if poses of `format` lack a bone or a morph weight of `mesh`.
OSTEON_API Status check_match(const MeshInfo& mesh, const PoseFormat& format) noexcept;

/// One attribute in the game's buffer, in multiples of four bytes. A stride of 0 leaves it out.
/// The bytes between the values are never touched.
struct Attribute {
  std::size_t offset_bytes = 0;
  std::size_t stride_bytes = 0;
};

/// Where compute skinning writes. Each instance's vertices follow those of the one before.
/// Positions are required. Attributes must not overlap.
struct OutputLayout {
  Attribute positions{};           ///< Three floats.
  Attribute normals{};             ///< Three floats.
  Attribute tangents{};            ///< Four floats.
  Attribute previous_positions{};  ///< Three floats. The poses must hold the previous frame.
};

/// Skins some instances of the poses. The first of them is written at the layout's offsets.
struct Job {
  OutputLayout output{};
  std::uint32_t first_instance = 0;
  std::uint32_t instance_count = 1;
};

/// The bytes from `begin` up to `end`.
struct ByteRange {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Checks a job against its mesh and `pose_count` poses, and gives the part of the buffer that it
/// writes within, which is empty if there is nothing to do.
/// Fails as `check_match` does, with kInvalidArgument for a bad layout, an attribute that is not
/// there or an instance with no pose, and with kUnsupported for output past 2 GiB.
OSTEON_API Result<ByteRange> check_job(const MeshInfo& mesh, const PoseFormat& format,
                                       std::uint32_t pose_count, const Job& job) noexcept;

/// The compute shader's `uvec4 job[3]`. Offsets and strides count floats.
struct DispatchConstants {
  std::uint32_t first_vertex = 0;
  std::uint32_t vertex_count = 0;
  std::uint32_t first_pose = 0;
  std::uint32_t first_output_instance = 0;
  std::array<std::uint32_t, 4> offsets{};
  std::array<std::uint32_t, 4> strides{};
};

struct Dispatch {
  DispatchConstants constants;
  std::uint32_t groups_x = 0;
  std::uint32_t groups_y = 0;
};

/// Splits a job that passed `check_job` into dispatches that every device takes:
/// `for (Dispatches parts(mesh, job, bound); const auto part = parts.next();)`.
class OSTEON_API Dispatches {
 public:
  /// The output buffer is bound from `bound_offset_bytes`, at or before the job's range.
  Dispatches(const MeshInfo& mesh, const Job& job, std::size_t bound_offset_bytes) noexcept;

  [[nodiscard]] std::optional<Dispatch> next() noexcept;

 private:
  DispatchConstants next_;
  std::uint32_t instance_count_;
};

}  // namespace osteon::gpu
