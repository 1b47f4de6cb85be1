// Finds the arrays of a compact clip. They follow its header with no offsets between them, since
// those would take a twentieth of a short clip.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "runtime/format/clip_format.hpp"

namespace osteon::format {

/// Where each array starts in the section. Rotations are in rows, with one entry a rotation.
struct CompactLayout {
  explicit CompactLayout(const Clip& clip) noexcept {
    const CompactKeys& keys = clip.compact;
    const std::size_t moving = keys.moving_rotations;
    // Hardly a clip has any, and a baseline x86-64 has no instruction for the count.
    const std::size_t wide =
        keys.wide_groups == 0
            ? 0
            : kGroupSize * static_cast<std::size_t>(std::popcount(keys.wide_groups));
    const std::size_t blocks = layout::block_count(clip.joint_count);
    const std::size_t spare_lanes = (kGroupSize - moving % kGroupSize) % kGroupSize;
    std::uint64_t end = sizeof(Clip);
    const auto take = [&end](std::uint64_t bytes) { return (end += bytes) - bytes; };
    linear_terms = take(keys.moving_linears * sizeof(LinearTerm));
    constant_values = take(keys.constant_floats * sizeof(float));
    constant_places = take(keys.constant_floats * sizeof(std::uint16_t));
    constant_rotations = take(4 * sizeof(std::int16_t) * keys.constant_rotations);
    linear_places = take(keys.moving_linears * sizeof(std::uint16_t));
    references = take(4 * moving * sizeof(std::int16_t));
    rotation_scales = take((3 * moving + wide) * sizeof(std::int16_t));
    rotation_curves = take(3 * moving + wide);
    linear_curves = take(std::max<std::size_t>(keys.moving_linears, wide > 0 ? 0 : spare_lanes));
    constant_joints = take(blocks);
    moving_joints = take(blocks);
    step_bases = take(keys.curve_count);
    end = (end + 3) / 4 * 4;
    times = take(keys.frame_rate > 0 ? 0 : std::uint64_t{keys.frame_count} * sizeof(float));
    segments = take(std::uint64_t{keys.segment_count()} * sizeof(Segment));
    segment_data = take(keys.segment_bytes);
    controls = end;
  }

  /// With the padding that whole registers need. It divides, so sampling does not ask.
  [[nodiscard]] std::uint64_t size(const CompactKeys& keys) const noexcept {
    const std::uint64_t rows = std::uint64_t{keys.first_control(keys.stored_frames() - 1)} + 3;
    return controls + std::max<std::uint64_t>(rows * keys.spline_count + kGroupSize, kFramePadding);
  }

  std::uint64_t linear_terms;
  std::uint64_t constant_values, constant_places;  ///< A place counts a pose's floats.
  std::uint64_t constant_rotations;                ///< Rows x, y, z and w.
  std::uint64_t linear_places;
  std::uint64_t references;  ///< Rows x, y, z and w.
  /// Rows x, y and z, and then w for the wide groups.
  std::uint64_t rotation_scales, rotation_curves;
  std::uint64_t linear_curves;
  std::uint64_t constant_joints, moving_joints;  ///< A bit a joint, for its rotation.
  std::uint64_t step_bases;
  std::uint64_t times;
  std::uint64_t segments, segment_data;
  std::uint64_t controls;  ///< Rows, with an int8 for each spline.
};

/// A clip whose section is known to hold its layout.
struct CompactView {
  explicit CompactView(const Clip& own) noexcept : clip(own), keys(own.compact), layout(own) {}

  template <class T = std::uint8_t>
  [[nodiscard]] const T* at(std::uint64_t offset) const noexcept {
    return reinterpret_cast<const T*>(reinterpret_cast<const std::byte*>(&clip) + offset);
  }
  [[nodiscard]] const float* times() const noexcept { return at<float>(layout.times); }
  [[nodiscard]] const Skeleton& skeleton() const noexcept {
    return *reinterpret_cast<const Skeleton*>(at(0) - keys.skeleton_distance * kAlignment);
  }

  const Clip& clip;
  const CompactKeys& keys;
  CompactLayout layout;
};

}  // namespace osteon::format
