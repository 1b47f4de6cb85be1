// The CLIP section, and its fast encoding. That works on the rows of pose_layout.hpp in groups:
// four rows of rotation, or three of translation, scale or channels. A group is either copied from
// a pool of constant rows or decoded from the bit-packed frames of a stream.
#pragma once

#include <cstddef>
#include <cstdint>

#include "osteon/playback.hpp"
#include "runtime/format/compact_format.hpp"
#include "runtime/format/format.hpp"
#include "runtime/pose/pose_layout.hpp"

namespace osteon::format {

struct PoseRow {
  float lanes[layout::kRowFloats];
};

template <std::size_t Rows>
struct ConstantGroup {
  std::uint16_t pose_row;
  std::uint16_t pool_rows[Rows];
};

/// Each row's fields lie in a window of a frame, so that one byte shuffle spreads them to lanes.
inline constexpr std::size_t kWindowBytes = 16;
/// A field lies within three bytes.
inline constexpr int kMaxFieldBits = 24;

/// A lane's value is `base + (three bytes & mask) * scale`. A constant lane's mask is zero.
template <std::size_t Rows>
struct GroupTable {
  /// The mask in the low 24 bits, and above them the first byte's index in the window.
  std::uint32_t fields[Rows][layout::kRowFloats];
  float bases[Rows][layout::kRowFloats];
  /// The top 16 bits of each float: an even row's in the high half, the next row's in the low.
  std::uint32_t scales[2][layout::kRowFloats];
};

struct GroupPlace {
  std::uint16_t pose_row;
  /// For each row, where in a frame the windows of lanes 0 to 3 and of lanes 4 to 7 start.
  std::uint16_t windows[4][2];
};

/// Groups that share key times. Each stream's tables and places follow the previous stream's,
/// with the places of its rotations first.
struct Stream {
  /// Frames a second, if they are spread evenly from 0 to the duration; else 0, and they have
  /// times.
  double frame_rate;
  std::uint32_t frame_count;  ///< At least 2.
  std::uint32_t first_time;   ///< An index into `FastKeys::times`. Two equal times make a step.
  std::uint32_t first_byte;   ///< An index into `FastKeys::frames`.
  std::uint16_t frame_bytes;
  std::uint16_t rotation_groups;
  std::uint16_t linear_groups;
  std::uint16_t split_windows;  ///< If 0, the two windows of every row are the same.
  std::uint32_t reserved;
};

struct Event {
  float time_seconds;
  std::uint32_t text_offset;  ///< An index into `Clip::event_text`: the name, then the payload.
  std::uint32_t name_size;
  std::uint32_t payload_size;
};

/// Between keys, every component is linear, and the rotation is then normalised.
struct RootKey {
  float time_seconds;
  RootMotion transform;
};

struct FastKeys {
  Array<PoseRow> pool;
  Array<ConstantGroup<4>> constant_rotations;
  Array<ConstantGroup<3>> constant_linears;
  Array<Stream> streams;
  Array<GroupTable<4>> rotation_tables;
  Array<GroupTable<3>> linear_tables;
  Array<GroupPlace> places;
  Array<float> times;
  Array<std::uint8_t> frames;  ///< Padded, so that the last window is inside.
};

struct Clip {
  [[nodiscard]] bool is_compact() const noexcept { return compact.marker == kCompactMarker; }

  std::uint64_t skeleton_id;
  std::uint64_t constants_id;  ///< A hash of what does not move, with its values. Never 0.
  std::uint16_t joint_count;
  std::uint16_t channel_count;
  std::uint32_t size_bytes;
  float duration_seconds;
  float measured_error;
  Text name;
  union {
    FastKeys fast;        ///< In version 1 of the section.
    CompactKeys compact;  ///< In version 2.
  };
  // Each of these lists is in order of time, and within the duration.
  Array<Event> events;
  Array<FootMarker> foot_markers;
  Array<RootKey> root_keys;
  Text event_text;
};

static_assert(sizeof(CompactKeys) == sizeof(FastKeys));

/// `skeleton` is the file's, and has been checked.
Status check(const Clip& clip, const Bounds& bounds, const Skeleton* skeleton) noexcept;

}  // namespace osteon::format
