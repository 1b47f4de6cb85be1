// Skinning moves a mesh's vertices with its skeleton. `build_palette` turns the joints' model
// matrices into a palette, with one matrix for each bone, and `skin` blends those for each vertex,
// on the CPU and straight into the caller's vertex buffer. A bone is not a joint: it is a joint
// with an inverse bind matrix, and a palette is indexed by bone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "osteon/export.hpp"
#include "osteon/math.hpp"
#include "osteon/mesh.hpp"
#include "osteon/simd.hpp"
#include "osteon/skeleton.hpp"
#include "osteon/status.hpp"

namespace osteon {

/// The bones that vertices follow: each is a joint and an offset (inverse bind) matrix.
/// An Asset has one for all its meshes. An engine may also point one at its own arrays.
struct Skin {
  std::span<const JointIndex> joints;
  std::span<const Mat3x4> offsets;
};

/// How a vertex blends its bones.
enum class SkinMethod : std::uint8_t {
  kLinear,
  kDualQuaternion,  ///< Keeps the volume of a twisted or bent joint. See dual_quaternion.hpp.
};

/// Writes `model[skin.joints[bone]] * skin.offsets[bone]` for each bone.
///
/// Fails with kBufferTooSmall if `palette` has fewer entries than bones or `model` lacks a joint;
/// `palette` may then be partly written. `model` and `palette` must not overlap.
OSTEON_API Status build_palette(const Skin& skin, std::span<const Mat3x4> model,
                                std::span<Mat3x4> palette, Simd simd = Simd::kBest) noexcept;

/// One attribute in a caller's vertex buffer: `count` values, `stride_bytes` apart.
/// The bytes between the values are never touched. The default is an attribute left out.
template <class T>
struct Strided {
  Strided() noexcept = default;
  Strided(void* first_value, std::size_t value_count, std::size_t stride) noexcept
      : first(first_value), count(value_count), stride_bytes(stride) {}
  Strided(std::span<T> packed) noexcept : Strided(packed.data(), packed.size(), sizeof(T)) {}
  Strided(std::vector<T>& packed) noexcept : Strided(std::span<T>(packed)) {}

  void* first = nullptr;
  std::size_t count = 0;
  std::size_t stride_bytes = sizeof(T);
};

enum class NormalMode : std::uint8_t {
  /// Unit length, and right under non-uniform and mirrored scale. Mirroring flips `tangent.w`.
  /// A direction that the bones scale to nothing comes out as zero.
  kExact,
  /// Multiplied by the blended matrix alone, for a shader that normalises. The direction is right
  /// under rotation and uniform scale.
  kFast,
};

/// Where `skin` writes. Positions are required, and tangents need normals.
struct SkinOutput {
  Strided<Vec3> positions{};
  Strided<Vec3> normals{};
  Strided<Vec4> tangents{};
  NormalMode normal_mode = NormalMode::kExact;
  /// Writes past the cache, for output that the processor will not read again soon. It is a hint,
  /// taken on x86 for buffers that start on a multiple of 16 bytes and have no gaps.
  bool streaming = false;
  /// The mesh's first UV set, copied as it is. With it `skin` can fill a whole vertex, which then
  /// has no gap and so can be streamed.
  Strided<Vec2> uvs{};
};

/// Morphs `mesh`, then blends its bones linearly, and writes its vertices in model space.
///
/// `channels` holds the morph weights, as `pose.channels()` gives them; empty means no morphing.
/// Outputs must overlap neither each other nor an input. Vertices are blended in groups, so a bone
/// that is not finite may also spoil vertices that do not follow it.
/// Fails, writing nothing, with kBufferTooSmall if a span is too short, or with kInvalidArgument
/// for an attribute that the mesh lacks or a stride smaller than its value.
OSTEON_API Status skin(const Mesh& mesh, std::span<const Mat3x4> palette,
                       std::span<const float> channels, const SkinOutput& output,
                       Simd simd = Simd::kBest) noexcept;

/// A model-space box around every vertex that `skin` would write for the same arguments.
/// Costs one box for each bone and visits no vertex. A mesh with no vertex has an empty box.
/// Fails with kBufferTooSmall.
OSTEON_API Result<Box> skinned_bounds(const Mesh& mesh, std::span<const Mat3x4> palette,
                                      std::span<const float> channels) noexcept;

}  // namespace osteon
