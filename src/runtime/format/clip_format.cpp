#include "runtime/format/clip_format.hpp"

#include <algorithm>
#include <cmath>

#include "osteon/vector_math.hpp"

namespace osteon::format {
namespace {

bool fits_pose(const Clip& clip, std::size_t first_row, std::size_t rows) noexcept {
  return (first_row + rows) * layout::kRowFloats <=
         layout::value_count(clip.joint_count, clip.channel_count);
}

template <std::size_t Rows>
bool are_valid(const Array<ConstantGroup<Rows>>& groups, const Clip& clip) noexcept {
  return std::all_of(groups.begin(), groups.end(), [&](const ConstantGroup<Rows>& group) {
    return fits_pose(clip, group.pose_row, Rows) &&
           *std::max_element(group.pool_rows, group.pool_rows + Rows) < clip.fast.pool.count;
  });
}

bool has_valid_times(const Stream& stream, const Clip& clip) noexcept {
  if (stream.frame_count < 2) {
    return false;
  }
  if (stream.frame_rate != 0) {
    return stream.frame_rate > 0 && stream.frame_rate * clip.duration_seconds < stream.frame_count;
  }
  return std::uint64_t{stream.first_time} + stream.frame_count <= clip.fast.times.count;
}

bool has_valid_groups(const Stream& stream, std::span<const GroupPlace> places,
                      const Clip& clip) noexcept {
  const std::uint64_t last_frame =
      stream.first_byte + std::uint64_t{stream.frame_count - 1} * stream.frame_bytes;
  for (std::size_t group = 0; group < places.size(); ++group) {
    if (!fits_pose(clip, places[group].pose_row, group < stream.rotation_groups ? 4 : 3)) {
      return false;
    }
    for (const auto& windows : places[group].windows) {
      if (last_frame + std::max(windows[0], windows[1]) + kWindowBytes > clip.fast.frames.count) {
        return false;
      }
    }
  }
  return !places.empty();
}

Status check_streams(const Clip& clip) noexcept {
  std::uint64_t rotations = 0;
  std::uint64_t linears = 0;
  for (const Stream& stream : clip.fast.streams) {
    const std::uint64_t first = rotations + linears;
    rotations += stream.rotation_groups;
    linears += stream.linear_groups;
    if (rotations > clip.fast.rotation_tables.count || linears > clip.fast.linear_tables.count ||
        rotations + linears > clip.fast.places.count) {
      return corrupt("a clip has more groups than tables");
    }
    if (!has_valid_times(stream, clip)) {
      return corrupt("a clip's key times are damaged");
    }
    const auto places = clip.fast.places.span().subspan(first, rotations + linears - first);
    if (!has_valid_groups(stream, places, clip)) {
      return corrupt("a clip's keys lie outside its data");
    }
  }
  return {};
}

/// Whether `items` lie in the section, in order of time within the clip, and each `is_valid`.
template <class T, class Predicate>
bool is_timeline(const Array<T>& items, const Clip& clip, const Bounds& bounds,
                 const Predicate& is_valid) noexcept {
  float last = 0;
  return bounds.holds(items) && std::all_of(items.begin(), items.end(), [&](const T& item) {
           const bool in_order = item.time_seconds >= last;
           last = item.time_seconds;
           return in_order && last <= clip.duration_seconds && is_valid(item);
         });
}

bool is_rigid(const RootKey& key) noexcept {
  const auto& [translation, rotation] = key.transform;
  return is_finite(translation) && std::abs(dot(rotation, rotation) - 1) < 1e-3F;
}

Status check_playback(const Clip& clip, const Bounds& bounds) noexcept {
  const auto has_text = [&clip](const Event& event) {
    return std::uint64_t{event.text_offset} + event.name_size + event.payload_size <=
           clip.event_text.count;
  };
  if (!bounds.holds(clip.event_text) || !is_timeline(clip.events, clip, bounds, has_text)) {
    return corrupt("a clip's events are damaged");
  }
  const auto has_foot = [](const FootMarker& marker) { return marker.foot <= Foot::kRight; };
  if (!is_timeline(clip.foot_markers, clip, bounds, has_foot)) {
    return corrupt("a clip's foot markers are damaged");
  }
  if (!is_timeline(clip.root_keys, clip, bounds, is_rigid)) {
    return corrupt("a clip's root motion is damaged");
  }
  return {};
}

Status check_fast(const Clip& clip, const Bounds& bounds) noexcept {
  const FastKeys& keys = clip.fast;
  if (!bounds.holds_all(keys.pool, keys.constant_rotations, keys.constant_linears, keys.streams,
                        keys.rotation_tables, keys.linear_tables, keys.places, keys.times,
                        keys.frames)) {
    return kClipOutsideSection;
  }
  if (!are_valid(keys.constant_rotations, clip) || !are_valid(keys.constant_linears, clip)) {
    return corrupt("a clip's constant values are damaged");
  }
  return check_streams(clip);
}

}  // namespace

Status check(const Clip& clip, const Bounds& bounds, const Skeleton* skeleton) noexcept {
  if (!bounds.holds(clip.name) || clip.size_bytes != bounds.size()) {
    return kClipOutsideSection;
  }
  if (!std::isfinite(clip.duration_seconds) || clip.duration_seconds < 0) {
    return corrupt("a clip's duration is damaged");
  }
  if (clip.constants_id == 0) {
    return corrupt("a clip's constant values are damaged");
  }
  if (const Status playback = check_playback(clip, bounds); !playback.ok()) {
    return playback;
  }
  return clip.is_compact() ? check_compact(clip, *skeleton) : check_fast(clip, bounds);
}

}  // namespace osteon::format
