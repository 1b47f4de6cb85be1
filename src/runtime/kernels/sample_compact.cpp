// Decodes a clip in the compact encoding into a pose: first two keys of every curve, then the
// moving rotations in lanes with no gaps, which are spread to their joints last.
#include <algorithm>
#include <array>

#include "runtime/core/prefetch.hpp"
#include "runtime/format/compact_view.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/kernels/compact_curves.hpp"
#include "runtime/kernels/entry_points.hpp"
#include "runtime/kernels/key_interval.hpp"
#include "runtime/kernels/lane_pose.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {
namespace {

using format::CompactView;
using format::kGroupSize;
using layout::kRowFloats;

/// From four rows of `count` stored quaternions, at any length.
HWY_INLINE LaneQuat load_stored(const std::int16_t* first, std::size_t count) {
  return {to_floats(widen(first)), to_floats(widen(first + count)),
          to_floats(widen(first + 2 * count)), to_floats(widen(first + 3 * count))};
}

/// For each set of marked lanes, how many are marked below each lane, less 128 if it is marked.
constexpr auto kSpreadSources = [] {
  std::array<std::array<std::int8_t, kLanes>, 1U << kLanes> table{};
  for (std::size_t marks = 0; marks < table.size(); ++marks) {
    for (std::size_t lane = 0, below = 0; lane < kLanes; ++lane) {
      if ((marks >> lane & 1) != 0) {
        table[marks][lane] = static_cast<std::int8_t>(static_cast<int>(below++) - 128);
      }
    }
  }
  return table;
}();

/// Gives the joints that `joints` marks the rotations from `rotations_from(index)`, in turn.
template <class Source>
HWY_INLINE void spread(const std::uint8_t* joints, std::size_t joint_count,
                       const Source& rotations_from, float* pose) {
  std::size_t first = 0;
  for (std::size_t block = 0; block < layout::block_count(joint_count); ++block) {
    if (joints[block] == 0) {
      continue;
    }
    HWY_UNROLL(1)
    for (std::size_t lane = 0; lane < kRowFloats; lane += kLanes) {
      const unsigned marks = joints[block] >> lane & ((1U << kLanes) - 1);
      const auto sources = widen(kSpreadSources[marks].data());
      const auto indices = hn::IndicesFromVec(kFloats, sources & words(kLanes - 1));
      const LaneQuat dense = rotations_from(first);
      float* rows = pose + block * layout::kBlockFloats + lane;
      const auto is_marked = hn::MaskFromVec(hn::BitCast(kFloats, spread_sign(sources)));
      const auto moved = [&indices](Vector row)
                             HWY_ATTR { return hn::TableLookupLanes(row, indices); };
      store_quat(select(is_marked, {moved(dense.x), moved(dense.y), moved(dense.z), moved(dense.w)},
                        load_quat(rows)),
                 rows);
      first += static_cast<std::size_t>(hwy::PopCount(marks));
    }
  }
}

/// The moving rotations, with no gaps.
class DenseRotations {
 public:
  /// Each step is a pass of its own, short enough for the long chains of several groups to overlap.
  HWY_INLINE DenseRotations(const CompactView& view, const CurveKeys& curves, float fraction) {
    const std::size_t count = view.keys.moving_rotations;
    const SlerpPace pace(fraction);
    std::size_t next_wide = 3 * count;
    std::size_t end = 0;
    for (std::size_t first = 0; first < count; first = end) {
      const std::size_t size = std::min((count - first + kLanes - 1) / kLanes, kMostGroups);
      end = first + size * kLanes;
      Group groups[kMostGroups];
      HWY_UNROLL(1)
      for (std::size_t index = 0; index < size; ++index) {
        groups[index].fetch(view, curves, first + index * kLanes, next_wide);
      }
      HWY_UNROLL(1)
      for (std::size_t index = 0; index < size; ++index) {
        groups[index].weigh(pace);
      }
      HWY_UNROLL(1)
      for (std::size_t index = 0; index < size; ++index) {
        put(groups[index].rotation(), first + index * kLanes);
      }
    }
    const Vector zero = hn::Zero(kFloats);
    put({zero, zero, zero, zero}, end);
  }

  HWY_INLINE LaneQuat operator()(std::size_t first) const {
    return {load(rows_[0] + first), load(rows_[1] + first), load(rows_[2] + first),
            load(rows_[3] + first)};
  }

 private:
  static constexpr std::size_t kMostGroups = 8;

  struct Group {
    HWY_INLINE void fetch(const CompactView& view, const CurveKeys& curves, std::size_t first,
                          std::size_t& next_wide) {
      const std::size_t count = view.keys.moving_rotations;
      const auto component = [&](std::size_t entry, Vector& in_from, Vector& in_to) HWY_ATTR {
        const Vector scale =
            to_floats(widen(view.at<std::int16_t>(view.layout.rotation_scales) + entry));
        curves.fetch(view.at(view.layout.rotation_curves) + entry, in_from, in_to);
        in_from = in_from * scale;
        in_to = in_to * scale;
      };
      // Lengths do not matter, so all is left in the unit of the scales.
      const Vector one = splat(1 / format::kRotationScaleUnit);
      component(first, from.x, to.x);
      component(count + first, from.y, to.y);
      component(2 * count + first, from.z, to.z);
      from.w = to.w = one;
      if (HWY_UNLIKELY((view.keys.wide_groups >> first / kGroupSize & 1U) != 0)) {
        component(next_wide, from.w, to.w);
        from.w = from.w + one;
        to.w = to.w + one;
        next_wide += kLanes;
      }
      reference = load_stored(view.at<std::int16_t>(view.layout.references) + first, count);
      from_square = dot(from, from);
      to_square = dot(to, to);
      product = dot(from, to);
      reference_square = dot(reference, reference);
    }

    /// Finds the weights that slerp, and also bring the result to unit length.
    HWY_INLINE void weigh(const SlerpPace& pace) {
      // The sign is for a loop with a full turn, which ends on its first key.
      const Vector to_cosine = flip_by(inverse_sqrt(from_square * to_square), product);
      const Vector chord = mul_add(product * splat(-2), to_cosine, splat(2));
      const Vector along = pace.along(chord);
      const Vector square = from_square * reference_square;
      const Vector to_unit =
          inverse_sqrt(neg_mul_add(neg_mul_add(along, along, along), chord * square, square));
      from_weight = (splat(1) - along) * to_unit;
      to_weight = along * (from_square * to_cosine) * to_unit;
    }

    [[nodiscard]] HWY_INLINE LaneQuat rotation() const {
      return multiply(reference, add_scaled(scaled(from, from_weight), to, to_weight));
    }

    LaneQuat from, to, reference;
    Vector from_square, to_square, product, reference_square;
    Vector from_weight, to_weight;
  };

  HWY_INLINE void put(const LaneQuat& q, std::size_t first) {
    store(q.x, rows_[0] + first);
    store(q.y, rows_[1] + first);
    store(q.z, rows_[2] + first);
    store(q.w, rows_[3] + first);
  }

  alignas(64) float rows_[4][format::kMaxMovingRotations + kGroupSize];
};

HWY_INLINE void sample_linears(const CompactView& view, const CurveKeys& curves, float fraction,
                               float* pose) {
  const auto* terms = view.at<format::LinearTerm>(view.layout.linear_terms);
  const auto* places = view.at<std::uint16_t>(view.layout.linear_places);
  const std::uint8_t* indices = view.at(view.layout.linear_curves);
  const std::size_t count = view.keys.moving_linears;
  std::size_t index = 0;
  for (; index + kLanes <= count; index += kLanes) {
    Vector from;
    Vector to;
    curves.fetch(indices + index, from, to);
    const Vector low = load(&terms[index].base);
    const Vector high = load(&terms[index + kLanes / 2].base);
    float values[kLanes];
    store(mul_add(mul_add(to - from, splat(fraction), from), hn::ConcatOdd(kFloats, high, low),
                  hn::ConcatEven(kFloats, high, low)),
          values);
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      pose[places[index + lane]] = values[lane];
    }
  }
  HWY_UNROLL(1)
  for (; index < count; ++index) {
    const float* pair = curves.pairs[indices[index]];
    const float value = pair[0] + (pair[1] - pair[0]) * fraction;
    pose[places[index]] = terms[index].base + terms[index].scale * value;
  }
}

/// Writes the rest transforms, and the identity in spare lanes.
HWY_INLINE void copy_rest(std::span<const Transform> rest, float* pose) {
  constexpr std::size_t kStride = sizeof(Transform) / sizeof(float);
  const std::size_t whole = rest.size() / kRowFloats * kRowFloats;
  Transform last[kRowFloats];
  std::copy(rest.data() + whole, rest.data() + rest.size(), last);
  for (std::size_t joint = 0; joint < layout::block_count(rest.size()) * kRowFloats;
       joint += kLanes) {
    const auto* first =
        reinterpret_cast<const float*>(joint < whole ? &rest[joint] : &last[joint - whole]);
    // Four floats of each transform, from the byte `source` on, as four rows.
    const auto rows_from = [&](std::size_t source) HWY_ATTR {
      const auto quads = [&](std::size_t lane) HWY_ATTR {
        const std::size_t skipped = source / sizeof(float);
        const float* low = first + lane * kStride + skipped;
        return kLanes == 4
                   ? load(low)
                   : hn::ConcatUpperLower(kFloats, hn::LoadDup128(kFloats, low + 4 * kStride),
                                          hn::LoadDup128(kFloats, low));
      };
      LaneQuat rows = {quads(0), quads(1), quads(2), quads(3)};
      transpose(rows.x, rows.y, rows.z, rows.w);
      return rows;
    };
    float* block = pose + layout::joint_float(joint, 0);
    store_quat(rows_from(offsetof(Transform, rotation)), block + layout::kRotation * kRowFloats);
    store_quat(rows_from(offsetof(Transform, translation)),
               block + layout::kTranslation * kRowFloats);
    const LaneQuat scale = rows_from(offsetof(Transform, scale) - sizeof(float));
    store(scale.y, block + layout::kScale * kRowFloats);
    store(scale.z, block + (layout::kScale + 1) * kRowFloats);
    store(scale.w, block + (layout::kScale + 2) * kRowFloats);
  }
}

HWY_INLINE void copy_constant_floats(const CompactView& view, std::size_t first, float* pose) {
  const auto* values = view.at<float>(view.layout.constant_values);
  const auto* places = view.at<std::uint16_t>(view.layout.constant_places);
  for (std::size_t index = first, count = view.keys.constant_floats; index < count; ++index) {
    pose[places[index]] = values[index];
  }
}

/// Meanwhile fetches what `frame` needs.
HWY_INLINE void copy_constant_joints(const CompactView& view, std::uint32_t frame, float* pose) {
  const auto& [clip, keys, at] = view;
  prefetch(&StoredFrame::segment_of(view, frame), sizeof(format::Segment));
  prefetch(control_row(view, keys.first_control(frame + 1)), 3 * std::size_t{keys.spline_count});
  copy_rest(view.skeleton().rest_transforms.span(), pose);
  const StoredFrame stored(view, frame);
  prefetch(stored.formats, keys.curve_count);
  prefetch(stored.codes, 2 * stored.size + keys.curve_count);
  const auto* rotations = view.at<std::int16_t>(at.constant_rotations);
  const std::size_t count = keys.constant_rotations;
  spread(
      view.at(at.constant_joints), clip.joint_count,
      [=](std::size_t index) HWY_ATTR { return normalized(load_stored(rotations + index, count)); },
      pose);
}

HWY_INLINE void copy_constants(const CompactView& view, std::uint32_t frame, float* pose) {
  const layout::Shape shape{view.clip.joint_count, view.clip.channel_count};
  std::size_t first_float = view.keys.constant_floats - view.keys.constant_channels;
  if (layout::stamp(shape, pose) != view.clip.constants_id) {
    layout::set_stamp(shape, view.clip.constants_id, pose);
    copy_constant_joints(view, frame, pose);
    first_float = 0;
  }
  // The stamp says nothing of channels, which callers write directly.
  if (shape.channels > 0) {
    float* channels = pose + layout::first_channel(shape.joints);
    std::fill(std::copy_n(view.skeleton().rest_channels.data(), shape.channels, channels),
              pose + layout::value_count(shape.joints, shape.channels), 0.0F);
  }
  copy_constant_floats(view, first_float, pose);
}

}  // namespace

void sample_compact(const format::Clip& clip, float time, float* pose) noexcept {
  if (layout::stamp({clip.joint_count, clip.channel_count}, pose) != clip.constants_id) {
    // The pose held another clip, so this one may well be out of the cache. A size that does not
    // come from the header lets the tables arrive together with it.
    constexpr std::size_t kUsualTableBytes = 1280;
    prefetch(&clip, kUsualTableBytes);
  }
  const CompactView view(clip);
  const format::CompactKeys& keys = clip.compact;
  auto [first, fraction] = find_frame(keys.frame_count, keys.frame_rate, view.times(), time);
  const auto from = static_cast<std::uint32_t>(first);
  if (from + 2 == keys.frame_count && keys.frame_rate > 0) {
    fraction /= static_cast<float>(clip.duration_seconds * keys.frame_rate - from);
  }
  const std::uint32_t to = from + 1 < keys.stored_frames() ? from + 1 : 0;
  const bool are_apart = to < from || (from ^ to) >> keys.segment_shift != 0;
  copy_constants(view, from, pose);
  CurveKeys curves;
  decode_curves(view, from, are_apart ? from : to, false, curves);
  if (are_apart) {
    decode_curves(view, to, to, true, curves);
  }
  const DenseRotations rotations(view, curves, fraction);
  sample_linears(view, curves, fraction, pose);
  spread(view.at(view.layout.moving_joints), clip.joint_count, rotations, pose);
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
