#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "osteon/math.hpp"
#include "osteon/skinning.hpp"
#include "runtime/format/mesh_format.hpp"

namespace osteon {

struct Destination {
  std::byte* first;
  std::size_t stride;
};

/// The floats of a position, a normal and a tangent, and where each starts in a whole vertex.
inline constexpr std::size_t kWidths[] = {3, 3, 4};
inline constexpr std::size_t kStarts[] = {0, 3, 6, 10};

/// How the skinned attributes lie in memory. Those up to kWhole can be streamed.
enum class VertexLayout : std::uint8_t {
  kArrays,       ///< Each is an array with no gaps.
  kInterleaved,  ///< They follow one another, with no gaps.
  kWhole,        ///< They follow one another, and then the UV, with no gaps.
  kUvGap,        ///< They follow one another, and then comes a gap of the size of a UV.
  kSpaced,       ///< They follow one another, and then comes some other gap.
  kAny,
};

/// Where the next vertex goes.
struct VertexCursor {
  Destination outputs[3];  ///< Position, normal and tangent.
  const Vec2* uvs;         ///< The mesh's, which only kWhole reads.
  bool streaming;          ///< It was asked for, and the addresses allow it.
};

/// The checked arguments of the skinning kernel, which writes every lane of every block.
struct SkinJob {
  const format::Mesh* mesh;
  std::span<const format::Run> runs;
  const void* palette;    ///< Bones of the type that the kernel blends.
  const float* channels;  ///< Null for no morphing.
  VertexCursor start;     ///< At the first vertex of `runs`.
  VertexLayout layout;
  std::uint32_t attribute_count;  ///< Of position, normal and tangent.
  bool exact;                     ///< False if there are no normals.
};

/// Matrices or dual quaternions.
struct AnyPalette {
  const void* bones;
  std::size_t size;
};

using SkinKernel = void (*)(const SkinJob& job) noexcept;

/// Checks the arguments of either `skin` and runs `kernel`, without a fence.
Status run_skin_kernel(SkinKernel kernel, const Mesh& mesh, AnyPalette palette,
                       std::span<const float> channels, const SkinOutput& output) noexcept;

/// As `skin`, but another thread may not see streamed vertices until `fence_streams` is called.
/// A fence waits for memory, so one should serve many meshes.
Status skin_unfenced(const Mesh& mesh, std::span<const Mat3x4> palette,
                     std::span<const float> channels, const SkinOutput& output, Simd simd) noexcept;
void fence_streams() noexcept;

/// Fails as `skin` would for a palette of that size and these channels.
Status check_skin_inputs(const format::Mesh& mesh, std::size_t palette_size,
                         std::span<const float> channels) noexcept;
/// Fails as `skin` would for this output.
Status check_skin_output(const format::Mesh& mesh, const SkinOutput& output) noexcept;

}  // namespace osteon
