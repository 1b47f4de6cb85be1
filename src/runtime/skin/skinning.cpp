#include "osteon/skinning.hpp"

#include <cstring>

#include "runtime/core/access.hpp"
#include "runtime/format/mesh_format.hpp"
#include "runtime/kernels/kernels.hpp"
#include "runtime/skin/bounds.hpp"
#include "runtime/skin/skin_job.hpp"

#ifdef OSTEON_HAS_SSE4
#include <xmmintrin.h>
#endif

namespace osteon {
namespace {

template <class T>
bool is_wanted(const Strided<T>& attribute) {
  return attribute.first != nullptr || attribute.count != 0;
}

std::uint32_t attribute_count(const SkinOutput& output) {
  if (is_wanted(output.tangents)) {
    return 3;
  }
  return is_wanted(output.normals) ? 2 : 1;
}

template <class T>
Status check_buffer(const Strided<T>& attribute, std::uint32_t vertex_count) {
  if (attribute.count < vertex_count) {
    return {Code::kBufferTooSmall, "an output has fewer values than the mesh has vertices"};
  }
  if (attribute.stride_bytes < sizeof(T)) {
    return {Code::kInvalidArgument, "an output's stride is smaller than its value"};
  }
  if (attribute.first == nullptr && vertex_count > 0) {
    return {Code::kInvalidArgument, "an output is null"};
  }
  return {};
}

template <class T>
Destination destination(const Strided<T>& attribute) {
  return {static_cast<std::byte*>(attribute.first), attribute.stride_bytes};
}

/// Copies the vertices of the short block from `from` to their place in `to`.
template <class T>
void copy_short_block(const format::Mesh& mesh, const Destination& from, const Destination& to) {
  const std::size_t count = mesh.vertex_count % format::kBlockSize;
  std::byte* out = to.first + (mesh.vertex_count - count) * to.stride;
  for (std::size_t lane = 0; lane < count; ++lane) {
    std::memcpy(out + lane * to.stride, from.first + lane * sizeof(T), sizeof(T));
  }
}

/// Kernels write whole blocks, so the short one goes through the stack.
void skin_short_block(SkinKernel kernel, const SkinJob& whole) {
  const format::Mesh& mesh = *whole.mesh;
  alignas(64) std::byte values[3][format::kBlockSize * sizeof(Vec4)];
  SkinJob job = whole;
  job.runs = mesh.runs.span().last(1);
  job.streaming = false;
  job.outputs[0] = {values[0], sizeof(Vec3)};
  job.outputs[1] = {values[1], sizeof(Vec3)};
  job.outputs[2] = {values[2], sizeof(Vec4)};
  kernel(job);

  copy_short_block<Vec3>(mesh, job.outputs[0], whole.outputs[0]);
  if (job.attribute_count > 1) {
    copy_short_block<Vec3>(mesh, job.outputs[1], whole.outputs[1]);
  }
  if (job.attribute_count > 2) {
    copy_short_block<Vec4>(mesh, job.outputs[2], whole.outputs[2]);
  }
}

}  // namespace

Status check_skin_inputs(const format::Mesh& mesh, std::size_t palette_size,
                         std::span<const float> channels) noexcept {
  if (palette_size < mesh.palette_size) {
    return {Code::kBufferTooSmall, "the palette lacks a bone of the mesh"};
  }
  if (!channels.empty() && channels.size() < mesh.channel_count) {
    return {Code::kBufferTooSmall, "the channels lack a morph weight of the mesh"};
  }
  return {};
}

Status check_skin_output(const format::Mesh& mesh, const SkinOutput& output) noexcept {
  if (mesh.attribute_count == 0) {
    return {Code::kInvalidArgument, "there is no mesh with that index"};
  }
  if (attribute_count(output) > mesh.attribute_count) {
    return {Code::kInvalidArgument, "the mesh lacks the normals or tangents that were asked for"};
  }
  if (is_wanted(output.tangents) && !is_wanted(output.normals)) {
    return {Code::kInvalidArgument, "tangents were asked for without normals"};
  }
  if (is_wanted(output.uvs) && mesh.uvs.count < mesh.vertex_count) {
    return {Code::kInvalidArgument, "the mesh lacks the UVs that were asked for"};
  }
  Status status = check_buffer(output.positions, mesh.vertex_count);
  if (status.ok() && is_wanted(output.normals)) {
    status = check_buffer(output.normals, mesh.vertex_count);
  }
  if (status.ok() && is_wanted(output.tangents)) {
    status = check_buffer(output.tangents, mesh.vertex_count);
  }
  if (status.ok() && is_wanted(output.uvs)) {
    status = check_buffer(output.uvs, mesh.vertex_count);
  }
  return status;
}

Status run_skin_kernel(SkinKernel kernel, const Mesh& mesh, AnyPalette palette,
                       std::span<const float> channels, const SkinOutput& output) noexcept {
  const format::Mesh& data = Access::data(mesh);
  if (const Status status = check_skin_inputs(data, palette.size, channels); !status.ok()) {
    return status;
  }
  if (const Status status = check_skin_output(data, output); !status.ok()) {
    return status;
  }
  const bool has_short_block = data.vertex_count % format::kBlockSize != 0;
  const SkinJob job = {
      .mesh = &data,
      .runs = data.runs.span().first(data.runs.count - (has_short_block ? 1 : 0)),
      .palette = palette.bones,
      .channels = channels.empty() ? nullptr : channels.data(),
      .outputs = {destination(output.positions), destination(output.normals),
                  destination(output.tangents)},
      .attribute_count = attribute_count(output),
      .exact = output.normal_mode == NormalMode::kExact,
      .streaming = output.streaming,
  };
#ifdef OSTEON_HAS_SSE4
  // The short block is not streamed, and a store that misses the cache holds up all later ones.
  // GCC would drop a call to a function that only prefetches.
  const std::size_t end = data.vertex_count;
  for (std::size_t vertex = end - end % format::kBlockSize; job.streaming && vertex < end;
       ++vertex) {
    for (const auto [first, stride] : std::span(job.outputs, job.attribute_count)) {
      _mm_prefetch(reinterpret_cast<const char*>(first + vertex * stride), _MM_HINT_T0);
    }
  }
#endif
  kernel(job);
  if (has_short_block) {
    skin_short_block(kernel, job);
  }
  const Destination uvs = destination(output.uvs);
  for (std::size_t vertex = 0; uvs.first != nullptr && vertex < data.vertex_count; ++vertex) {
    std::memcpy(uvs.first + vertex * uvs.stride, &data.uvs[vertex], sizeof(Vec2));
  }
  return {};
}

Status skin_unfenced(const Mesh& mesh, std::span<const Mat3x4> palette,
                     std::span<const float> channels, const SkinOutput& output,
                     Simd simd) noexcept {
  const Kernels* kernels = kernels_for(simd);
  if (kernels == nullptr) {
    return kUnsupportedSimd;
  }
  return run_skin_kernel(kernels->skin, mesh, {palette.data(), palette.size()}, channels, output);
}

void fence_streams() noexcept {
#ifdef OSTEON_HAS_SSE4
  _mm_sfence();
#endif
}

Status skin(const Mesh& mesh, std::span<const Mat3x4> palette, std::span<const float> channels,
            const SkinOutput& output, Simd simd) noexcept {
  const Status status = skin_unfenced(mesh, palette, channels, output, simd);
  if (output.streaming) {
    fence_streams();
  }
  return status;
}

// A skinned vertex is a weighted mean of where each of its bones takes it, so it lies in any box
// that holds all those places.
Result<Box> skinned_bounds(const Mesh& mesh, std::span<const Mat3x4> palette,
                           std::span<const float> channels) noexcept {
  const format::Mesh& data = Access::data(mesh);
  if (const Status status = check_skin_inputs(data, palette.size(), channels); !status.ok()) {
    return status;
  }
  Box bounds = kNoBounds;
  const format::Margin* margins = data.margins.data();
  for (const format::BoneBox& bone : data.bone_boxes) {
    IntervalBox intervals = to_intervals(bone.box);
    const std::size_t targets =
        add_margins(data, {margins, bone.margin_count}, channels, intervals);
    margins += bone.margin_count;
    // Both this function and the kernel round once or twice for each bone and morph target.
    const float error = rounding_error(16 + 2 * (data.max_influences + targets));
    const IntervalBox posed = transform_box(palette[bone.bone], intervals);
    enclose(posed,
            {posed[0].magnitude * error, posed[1].magnitude * error, posed[2].magnitude * error},
            bounds);
  }
  return bounds;
}

}  // namespace osteon
