#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "runtime/format/compact_view.hpp"
#include "runtime/format/rig_format.hpp"

namespace osteon::format {
namespace {

bool belongs_to(const Clip& clip, const Skeleton& skeleton) noexcept {
  const auto address = [](const void* section) {
    return std::uint64_t{reinterpret_cast<std::uintptr_t>(section)};
  };
  return address(&skeleton) + std::uint64_t{clip.compact.skeleton_distance} * kAlignment ==
             address(&clip) &&
         clip.skeleton_id == skeleton.id && clip.joint_count == skeleton.parents.count &&
         clip.channel_count == skeleton.rest_channels.count;
}

bool has_valid_counts(const Clip& clip) noexcept {
  const CompactKeys& keys = clip.compact;
  const std::size_t groups = (keys.moving_rotations + kGroupSize - 1) / kGroupSize;
  const double end = keys.frame_rate * clip.duration_seconds;
  return keys.frame_count >= 2 && keys.loops <= 1 && keys.control_spacing > 0 &&
         keys.segment_shift <= kMaxSegmentShift && keys.spline_count <= keys.curve_count &&
         keys.moving_rotations <= kMaxMovingRotations &&
         std::uint64_t{keys.wide_groups} >> groups == 0 &&
         keys.constant_channels <= keys.constant_floats &&
         (keys.frame_rate == 0 || (end > keys.frame_count - 2 && end < keys.frame_count));
}

/// Whether a mask marks `count` joints, and the four rows of them are quaternions.
bool has_rotations(const CompactView& view, std::uint64_t mask, std::uint64_t rows,
                   std::size_t count) noexcept {
  std::size_t marked = 0;
  for (std::size_t block = 0; block < layout::block_count(view.clip.joint_count); ++block) {
    const std::uint8_t bits = view.at(mask)[block];
    if (block * layout::kRowFloats + static_cast<std::size_t>(std::bit_width(bits)) >
        view.clip.joint_count) {
      return false;
    }
    marked += static_cast<std::size_t>(std::popcount(bits));
  }
  for (std::size_t index = 0; index < count; ++index) {
    float square = 0;
    for (std::size_t row = 0; row < 4; ++row) {
      const float part = view.at<std::int16_t>(rows)[row * count + index] * kQuaternionUnit;
      square += part * part;
    }
    if (square < 0.25F) {
      return false;
    }
  }
  return marked == count;
}

template <class T>
bool are_below(const T* values, std::uint64_t count, std::size_t end) noexcept {
  return std::all_of(values, values + count, [end](T value) { return value < end; });
}

bool has_valid_tracks(const CompactView& view) noexcept {
  const auto& [clip, keys, at] = view;
  const std::size_t floats = layout::value_count(clip.joint_count, clip.channel_count);
  return has_rotations(view, at.moving_joints, at.references, keys.moving_rotations) &&
         has_rotations(view, at.constant_joints, at.constant_rotations, keys.constant_rotations) &&
         are_below(view.at(at.rotation_curves), at.constant_joints - at.rotation_curves,
                   keys.curve_count) &&
         are_below(view.at<std::uint16_t>(at.linear_places), keys.moving_linears, floats) &&
         are_below(view.at<std::uint16_t>(at.constant_places), keys.constant_floats, floats) &&
         std::all_of(view.at<float>(at.linear_terms), view.at<float>(at.constant_places),
                     [](float value) { return std::isfinite(value); });
}

bool has_valid_times(const CompactView& view) noexcept {
  float last = 0;
  for (std::uint32_t frame = 0; view.keys.frame_rate == 0 && frame < view.keys.frame_count;
       ++frame) {
    const float time = view.times()[frame];
    if (!(time >= last) || (frame == 0 && time != 0)) {
      return false;
    }
    last = time;
  }
  return last <= view.clip.duration_seconds;
}

/// Segments lie end to end, and each one's frames are as long as its widths need.
bool has_valid_segments(const CompactView& view) noexcept {
  const CompactKeys& keys = view.keys;
  std::uint64_t end = 0;
  std::uint32_t frames_left = keys.stored_frames();
  for (const Segment& segment :
       std::span(view.at<Segment>(view.layout.segments), keys.segment_count())) {
    const std::uint32_t frames = std::min(frames_left, 1U << keys.segment_shift);
    frames_left -= frames;
    const std::uint64_t first = end;
    end += keys.curve_count + std::uint64_t{frames} * segment.frame_bytes;
    if (segment.first_byte() != first || end > keys.segment_bytes) {
      return false;
    }
    std::size_t bits = 0;
    for (const std::uint8_t byte :
         std::span(view.at(view.layout.segment_data + first), keys.curve_count)) {
      bits += byte & 15U;
    }
    if ((bits + 7) / 8 != segment.frame_bytes) {
      return false;
    }
  }
  return end == keys.segment_bytes;
}

}  // namespace

Status check_compact(const Clip& clip, const Skeleton& skeleton) noexcept {
  if (!belongs_to(clip, skeleton)) {
    return corrupt("a compact clip does not belong to its file's skeleton");
  }
  if (!has_valid_counts(clip)) {
    return corrupt("a compact clip's counts are damaged");
  }
  const CompactView view(clip);
  if (view.layout.size(view.keys) > clip.size_bytes) {
    return kClipOutsideSection;
  }
  if (!has_valid_tracks(view)) {
    return corrupt("a compact clip's tracks are damaged");
  }
  if (!has_valid_times(view)) {
    return corrupt("a clip's key times are damaged");
  }
  return has_valid_segments(view) ? Status{} : corrupt("a compact clip's segments are damaged");
}

}  // namespace osteon::format
