#include "offline/bake/compact/compact_writer.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "offline/bake/clip/playback_writer.hpp"
#include "runtime/format/compact_view.hpp"

namespace osteon::compact {
namespace {

using format::kGroupSize;

class CompactWriter {
 public:
  CompactWriter(const Skeleton& skeleton, const RawClip& source, const Codebook& book)
      : book_(book), tracks_(book.tracks), order_(tracks_.curves.size()), numbers_(order_.size()) {
    std::iota(order_.begin(), order_.end(), std::size_t{0});
    const auto is_plain = [&](std::size_t curve) {
      return book.prediction.controls[curve].empty();
    };
    std::ranges::sort(order_, {},
                      [&](std::size_t curve) { return std::pair(is_plain(curve), curve); });
    const auto splines = std::ranges::find_if(order_, is_plain) - order_.begin();
    for (std::size_t number = 0; number < order_.size(); ++number) {
      numbers_[order_[number]] = static_cast<std::uint8_t>(number);
    }
    format::Clip& clip = blob_.header;
    clip.skeleton_id = skeleton.id();
    clip.joint_count = static_cast<std::uint16_t>(skeleton.joint_count());
    clip.channel_count = static_cast<std::uint16_t>(skeleton.channel_count());
    clip.duration_seconds = source.duration_seconds;
    const Frames& frames = book.frames;
    const auto is_channel = [&](const std::pair<std::size_t, float>& constant) {
      return constant.first >= layout::first_channel(clip.joint_count);
    };
    clip.compact = {
        .skeleton_distance = 0,
        .marker = format::kCompactMarker,
        .frame_rate = frames.rate,
        .frame_count = static_cast<std::uint32_t>(frames.knots.size()),
        .segment_bytes = 0,
        .wide_groups = 0,
        .moving_rotations = static_cast<std::uint16_t>(tracks_.rotations.size()),
        .moving_linears = static_cast<std::uint16_t>(tracks_.linears.size()),
        .constant_rotations = static_cast<std::uint16_t>(tracks_.constant_rotations.size()),
        .constant_floats = static_cast<std::uint16_t>(tracks_.constant_floats.size()),
        .constant_channels =
            static_cast<std::uint16_t>(std::ranges::count_if(tracks_.constant_floats, is_channel)),
        .curve_count = static_cast<std::uint8_t>(order_.size()),
        .spline_count = static_cast<std::uint8_t>(splines),
        .segment_shift = static_cast<std::uint8_t>(book.prediction.segment_shift),
        .control_spacing = static_cast<std::uint8_t>(book.prediction.control_spacing),
        .loops = static_cast<std::uint8_t>(frames.loops),
        .short_name = {}};
    for (std::size_t index = 0; index < tracks_.rotations.size(); ++index) {
      clip.compact.wide_groups |=
          tracks_.rotations[index].scales[3] != 0 ? 1U << index / kGroupSize : 0;
    }
  }

  void add_segment(const CodedSegment& coded, std::size_t frame_count) {
    std::size_t bits = 0;
    for (const ResidualFormat& format : coded.formats) {
      bits += static_cast<std::size_t>(format.width);
    }
    const std::size_t frame_bytes = (bits + 7) / 8;
    segments_.push_back({static_cast<std::uint16_t>(data_.size()),
                         static_cast<std::uint16_t>(data_.size() >> 16),
                         static_cast<std::uint16_t>(frame_bytes)});
    for (const std::size_t curve : order_) {
      data_.push_back(
          static_cast<std::uint8_t>(coded.formats[curve].level << 4 | coded.formats[curve].width));
    }
    for (std::size_t frame = 0; frame < frame_count; ++frame) {
      std::size_t bit = 8 * data_.size();
      data_.resize(data_.size() + frame_bytes);
      for (const std::size_t curve : order_) {
        std::uint32_t code = std::uint32_t{coded.codes[frame * order_.size() + curve]} << bit % 8;
        for (std::size_t byte = bit / 8; code != 0; code >>= 8) {
          data_[byte++] |= static_cast<std::uint8_t>(code);
        }
        bit += static_cast<std::size_t>(coded.formats[curve].width);
      }
    }
  }

  Bytes finish(const RawClip& source, std::span<const format::RootKey> root_keys) && {
    format::Clip& clip = blob_.header;
    clip.compact.segment_bytes = static_cast<std::uint32_t>(data_.size());
    const format::CompactLayout at(clip);
    body_.resize(at.size(clip.compact));
    write_constants(at);
    write_moving_tracks(at);
    write_curves(at);
    blob_.append(std::span(body_).last(static_cast<std::uint32_t>(body_.size() - sizeof(clip))));
    if (source.name.size() <= sizeof(clip.compact.short_name)) {
      std::ranges::copy(source.name, clip.compact.short_name);
      blob_.point(clip.name, clip.compact.short_name, source.name.size());
    } else {
      blob_.put(clip.name, source.name);
    }
    write_playback(source, root_keys, blob_);
    clip.size_bytes = static_cast<std::uint32_t>(blob_.size());
    return std::move(blob_).finish();
  }

 private:
  template <class T>
  void put(std::uint64_t array, std::size_t index, T value) {
    std::memcpy(&body_[array + index * sizeof(T)], &value, sizeof(T));
  }

  void put_rotation(std::uint64_t mask, JointIndex joint, std::uint64_t rows, std::size_t index,
                    std::size_t count, const StoredQuat& rotation) {
    body_[mask + joint / 8] |= std::byte{1} << joint % 8;
    for (std::size_t row = 0; row < 4; ++row) {
      put(rows, row * count + index, rotation[row]);
    }
  }

  void write_constants(const format::CompactLayout& at) {
    for (std::size_t index = 0; const auto& [place, value] : tracks_.constant_floats) {
      put(at.constant_values, index, value);
      put(at.constant_places, index++, static_cast<std::uint16_t>(place));
    }
    for (std::size_t index = 0; const auto& [joint, rotation] : tracks_.constant_rotations) {
      put_rotation(at.constant_joints, joint, at.constant_rotations, index++,
                   tracks_.constant_rotations.size(), rotation);
    }
  }

  void write_moving_tracks(const format::CompactLayout& at) {
    for (std::size_t index = 0; const MovingLinear& linear : tracks_.linears) {
      put(at.linear_terms, index, format::LinearTerm{linear.base, linear.scale});
      put(at.linear_places, index, static_cast<std::uint16_t>(linear.place));
      put(at.linear_curves, index++, numbers_[linear.curve]);
    }
    const std::size_t count = tracks_.rotations.size();
    const std::uint32_t wide_groups = blob_.header.compact.wide_groups;
    for (std::size_t index = 0, next_wide = 3 * count; index < count; ++index) {
      const MovingRotation& rotation = tracks_.rotations[index];
      put_rotation(at.moving_joints, rotation.joint, at.references, index, count,
                   rotation.reference);
      for (std::size_t part = 0; part < 3 + (wide_groups >> index / kGroupSize & 1); ++part) {
        const std::size_t entry = part < 3 ? part * count + index : next_wide++;
        put(at.rotation_scales, entry, rotation.scales[part]);
        put(at.rotation_curves, entry, numbers_[rotation.curves[part]]);
      }
    }
    // Two clips with one id move the same joints, and give the others the same values.
    const auto hash = [this](std::uint64_t first, std::uint64_t end) {
      return format::hash(std::span(body_).subspan(first, end - first));
    };
    const std::uint64_t hashes[] = {
        hash(at.constant_values, at.constant_rotations), hash(at.constant_rotations, at.references),
        hash(at.constant_joints, at.step_bases), blob_.header.skeleton_id};
    blob_.header.constants_id = format::hash(std::as_bytes(std::span(hashes))) | 1;
  }

  void write_curves(const format::CompactLayout& at) {
    const std::size_t spline_count = blob_.header.compact.spline_count;
    for (std::size_t number = 0; const std::size_t curve : order_) {
      const int flag = tracks_.curves[curve].channel_step > 0 ? format::kUnsignedCurve : 0;
      put(at.step_bases, number, static_cast<std::uint8_t>(book_.step_bases[curve] | flag));
      for (std::size_t row = 0; const std::int8_t control : book_.prediction.controls[curve]) {
        put(at.controls, row++ * spline_count + number, control);
      }
      ++number;
    }
    for (std::size_t frame = 0; book_.frames.rate == 0 && frame < book_.frames.knots.size();
         ++frame) {
      put(at.times, frame, static_cast<float>(book_.frames.knots[frame].time));
    }
    std::ranges::copy(std::as_bytes(std::span(segments_)), &body_[at.segments]);
    std::ranges::copy(std::as_bytes(std::span(data_)), &body_[at.segment_data]);
  }

  const Codebook& book_;
  const Tracks& tracks_;
  std::vector<std::size_t> order_;     // The curves as they are stored: splines first.
  std::vector<std::uint8_t> numbers_;  // Each curve's place in that order.
  std::vector<format::Segment> segments_;
  std::vector<std::uint8_t> data_;
  Bytes body_;  // The section so far, with room for its header.
  Blob<format::Clip> blob_;
};

}  // namespace

bool fits_format(const Skeleton& skeleton, const Tracks& tracks) {
  return tracks.curves.size() <= format::kMaxCurves &&
         tracks.rotations.size() <= format::kMaxMovingRotations &&
         layout::value_count(skeleton.joint_count(), skeleton.channel_count()) <=
             std::numeric_limits<std::uint16_t>::max();
}

Bytes write_clip(const Skeleton& skeleton, const RawClip& source, const Codebook& book,
                 std::span<const CodedSegment> segments,
                 std::span<const format::RootKey> root_keys) {
  CompactWriter writer(skeleton, source, book);
  std::size_t frames_left = book.frames.stored_count();
  for (const CodedSegment& segment : segments) {
    const std::size_t count = std::min(frames_left, book.prediction.segment_frames());
    writer.add_segment(segment, count);
    frames_left -= count;
  }
  return std::move(writer).finish(source, root_keys);
}

}  // namespace osteon::compact
