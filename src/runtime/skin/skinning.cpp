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

std::uintptr_t address(const Destination& out) {
  return reinterpret_cast<std::uintptr_t>(out.first);
}

/// Whether `out` starts that many floats into each vertex of `positions`.
bool lies_within(const Destination& positions, std::size_t floats, const Destination& out) {
  return out.stride == positions.stride &&
         address(out) == address(positions) + floats * sizeof(float);
}

VertexLayout layout_of(const SkinOutput& output) {
  const Destination positions = destination(output.positions);
  const std::size_t count = attribute_count(output);
  if (count == 1 || !lies_within(positions, kStarts[1], destination(output.normals)) ||
      (count == 3 && !lies_within(positions, kStarts[2], destination(output.tangents)))) {
    const bool are_arrays = positions.stride == sizeof(Vec3) &&
                            (count < 2 || output.normals.stride_bytes == sizeof(Vec3)) &&
                            (count < 3 || output.tangents.stride_bytes == sizeof(Vec4));
    return are_arrays ? VertexLayout::kArrays : VertexLayout::kAny;
  }
  const std::size_t space = positions.stride - kStarts[count] * sizeof(float);
  if (space == sizeof(Vec2)) {
    const bool is_filled = lies_within(positions, kStarts[count], destination(output.uvs));
    return is_filled ? VertexLayout::kWhole : VertexLayout::kUvGap;
  }
  return space == 0 ? VertexLayout::kInterleaved : VertexLayout::kSpaced;
}

bool can_stream(const SkinOutput& output, VertexLayout layout) {
  std::uintptr_t starts = address(destination(output.positions));
  if (layout == VertexLayout::kArrays) {
    starts |= address(destination(output.normals)) | address(destination(output.tangents));
  }
  return layout <= VertexLayout::kWhole && starts % 16 == 0;
}

/// Copies `count` values to the vertices from `first` on, if that output is wanted.
template <class T>
void copy_values(const void* values, std::size_t count, Destination to, std::size_t first) {
  for (std::size_t i = 0; to.first != nullptr && i < count; ++i) {
    std::memcpy(to.first + (first + i) * to.stride,
                static_cast<const std::byte*>(values) + i * sizeof(T), sizeof(T));
  }
}

/// Kernels write whole blocks, so the short one goes through the stack.
void skin_short_block(SkinKernel kernel, const SkinJob& whole) {
  const format::Mesh& mesh = *whole.mesh;
  alignas(64) std::byte values[3][format::kBlockSize * sizeof(Vec4)];
  SkinJob job = whole;
  job.runs = mesh.runs.span().last(1);
  job.start = {{{values[0], sizeof(Vec3)}, {values[1], sizeof(Vec3)}, {values[2], sizeof(Vec4)}},
               nullptr,
               false};
  job.layout = VertexLayout::kArrays;
  kernel(job);

  const std::size_t count = mesh.vertex_count % format::kBlockSize;
  const std::size_t first = mesh.vertex_count - count;
  copy_values<Vec3>(values[0], count, whole.start.outputs[0], first);
  copy_values<Vec3>(values[1], count, whole.start.outputs[1], first);
  copy_values<Vec4>(values[2], count, whole.start.outputs[2], first);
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
  const VertexLayout layout = layout_of(output);
  const SkinJob job = {
      .mesh = &data,
      .runs = data.runs.span().first(data.runs.count - (has_short_block ? 1 : 0)),
      .palette = palette.bones,
      .channels = channels.empty() ? nullptr : channels.data(),
      .start = {.outputs = {destination(output.positions), destination(output.normals),
                            destination(output.tangents)},
                .uvs = data.uvs.data(),
                .streaming = output.streaming && can_stream(output, layout)},
      .layout = layout,
      .attribute_count = attribute_count(output),
      .exact = output.normal_mode == NormalMode::kExact && is_wanted(output.normals),
  };
#ifdef OSTEON_HAS_SSE4
  // The short block is not streamed, and a store that misses the cache holds up all later ones.
  // GCC would drop a call to a function that only prefetches.
  const std::size_t end = data.vertex_count;
  for (std::size_t vertex = end - end % format::kBlockSize; job.start.streaming && vertex < end;
       ++vertex) {
    for (const auto [first, stride] : std::span(job.start.outputs, job.attribute_count)) {
      _mm_prefetch(reinterpret_cast<const char*>(first + vertex * stride), _MM_HINT_T0);
    }
  }
#endif
  kernel(job);
  if (has_short_block) {
    skin_short_block(kernel, job);
  }
  if (is_wanted(output.uvs)) {
    const std::size_t in_short_block = data.vertex_count % format::kBlockSize;
    const std::size_t written =
        layout == VertexLayout::kWhole ? data.vertex_count - in_short_block : 0;
    copy_values<Vec2>(data.uvs.data() + written, data.vertex_count - written,
                      destination(output.uvs), written);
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
