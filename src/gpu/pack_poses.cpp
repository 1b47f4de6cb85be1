// The packed poses, as skinning.glsl reads them: a header texel, then for each instance its bones
// and its channels, and the same again if the previous frame is sent.
#include <algorithm>
#include <cstring>

#include "gpu/limits.hpp"
#include "osteon/dual_quaternion.hpp"
#include "osteon/gpu.hpp"

namespace osteon::gpu {
namespace {

/// Counts of texels.
struct PoseSizes {
  explicit PoseSizes(const PoseFormat& format)
      : bone((format.method == SkinMethod::kLinear ? sizeof(Mat3x4) : sizeof(DualQuaternionBone)) /
             kTexelBytes),
        bones(bone * format.bone_count),
        frame(bones + (std::uint64_t{format.channel_count} + 3) / 4),
        instance(format.previous_frame ? 2 * frame : frame) {}

  std::uint64_t bone, bones, frame, instance;
};

template <class T>
std::byte* append_values(std::span<const T> values, std::byte* out) {
  const std::span bytes = std::as_bytes(values);
  return std::copy(bytes.begin(), bytes.end(), out);
}

std::byte* append_dual_quaternions(std::span<const Mat3x4> palette, std::byte* out) {
  std::array<DualQuaternionBone, 16> bones;
  while (!palette.empty()) {
    const std::size_t count = std::min(palette.size(), bones.size());
    (void)build_dual_quaternions(palette.first(count), bones);  // `bones` is long enough.
    out = append_values<DualQuaternionBone>(std::span(bones).first(count), out);
    palette = palette.subspan(count);
  }
  return out;
}

std::byte* append_frame(const PoseFormat& format, std::span<const Mat3x4> palette,
                        std::span<const float> channels, std::byte* out) {
  std::byte* const end = out + PoseSizes(format).frame * kTexelBytes;
  palette = palette.first(format.bone_count);
  out = format.method == SkinMethod::kLinear ? append_values(palette, out)
                                             : append_dual_quaternions(palette, out);
  out = append_values(channels.first(channels.empty() ? 0 : format.channel_count), out);
  std::fill(out, end, std::byte{});
  return end;
}

/// The palette and channels of the frame before.
InstancePose previous_of(const InstancePose& pose) {
  return pose.previous_palette.empty()
             ? pose
             : InstancePose{pose.previous_palette, pose.previous_channels};
}

bool fills(const PoseFormat& format, const InstancePose& pose) {
  return pose.palette.size() >= format.bone_count &&
         (pose.channels.empty() || pose.channels.size() >= format.channel_count);
}

}  // namespace

Result<std::size_t> packed_size(const PoseFormat& format, std::size_t instance_count) noexcept {
  // The header holds sizes as floats, which count exactly up to here.
  constexpr std::uint64_t kMaxInstanceTexels = 1U << 24;
  const std::uint64_t instance = PoseSizes(format).instance;
  if (instance > kMaxInstanceTexels) {
    return Status{Code::kUnsupported, "one instance's pose would take more than 256 MiB"};
  }
  if (instance_count > kMaxBytes || (1 + instance * instance_count) * kTexelBytes > kMaxBytes) {
    return Status{Code::kUnsupported, "the poses would take more than 2 GiB on the GPU"};
  }
  return static_cast<std::size_t>((1 + instance * instance_count) * kTexelBytes);
}

Status pack_poses(const PoseFormat& format, std::span<const InstancePose> instances,
                  std::span<std::byte> texels) noexcept {
  const Result<std::size_t> size = packed_size(format, instances.size());
  if (!size.ok()) {
    return size.status();
  }
  if (texels.size() < size.value()) {
    return {Code::kBufferTooSmall, "there are more poses than there is room for"};
  }
  for (const InstancePose& pose : instances) {
    if (!fills(format, pose) || (format.previous_frame && !fills(format, previous_of(pose)))) {
      return {Code::kBufferTooSmall, "an instance has fewer bones or channels than the format"};
    }
  }

  const PoseSizes sizes(format);
  const std::array header{static_cast<float>(sizes.instance), static_cast<float>(sizes.bones),
                          static_cast<float>(sizes.instance - sizes.frame),
                          static_cast<float>(sizes.bone)};
  std::byte* out = append_values<float>(header, texels.data());
  for (const InstancePose& pose : instances) {
    out = append_frame(format, pose.palette, pose.channels, out);
    if (format.previous_frame) {
      const InstancePose previous = previous_of(pose);
      out = append_frame(format, previous.palette, previous.channels, out);
    }
  }
  return {};
}

}  // namespace osteon::gpu
