#include "offline/bake/clip/clip_writer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "offline/bake/clip/playback_writer.hpp"
#include "runtime/format/clip_format.hpp"

namespace osteon {
namespace {

using layout::kRowFloats;

/// A field with bits, and where it lies in each frame.
struct PlacedField {
  const Field* field = nullptr;
  std::size_t first_bit = 0;

  [[nodiscard]] std::size_t first_byte() const { return first_bit / 8; }
  [[nodiscard]] std::size_t end_bit() const {
    return first_bit + static_cast<std::size_t>(field->bits);
  }
};

/// The lanes of a group that has at least one field with bits.
struct MovingGroup {
  std::size_t pose_row = 0;
  std::size_t rows = 0;
  std::array<std::array<PlacedField, kRowFloats>, 4> lanes{};
};

/// Exporters leave specks such as 1e-24, whose squares are denormals, which slow a kernel down.
float without_speck(float value) { return std::abs(value) < 1e-15F ? 0 : value; }

/// The first byte of these lanes' fields, and whether one window from there holds them all.
std::pair<std::size_t, bool> find_window(std::span<const PlacedField> lanes) {
  const auto first = std::ranges::find_if(lanes, &PlacedField::field);
  if (first == lanes.end()) {
    return {0, true};
  }
  const std::size_t end_bit = (first->first_byte() + format::kWindowBytes) * 8;
  return {first->first_byte(), std::ranges::all_of(lanes, [&](const PlacedField& lane) {
            return lane.field == nullptr || lane.end_bit() <= end_bit;
          })};
}

/// Calls `visit` on each field with bits, in the order that a frame holds them.
template <class Visit>
void for_each_field(std::span<MovingGroup> groups, const Visit& visit) {
  for (MovingGroup& group : groups) {
    for (auto& row : group.lanes) {
      for (PlacedField& lane : row) {
        if (lane.field != nullptr) {
          visit(lane);
        }
      }
    }
  }
}

class ClipWriter {
 public:
  explicit ClipWriter(const KeyedClip& keys)
      : bases_(keys.constants), moves_(bases_.size() / kRowFloats) {
    std::ranges::transform(bases_, bases_.begin(), without_speck);
  }

  void add_stream(const KeyedStream& keys, std::span<const QuantizedCurve> curves) {
    std::vector<MovingGroup> groups = find_groups(keys, curves);
    if (groups.empty()) {
      return;
    }
    format::Stream stream{};
    stream.frame_count = static_cast<std::uint32_t>(keys.knots.size());
    if (keys.uniform) {
      stream.frame_rate = (stream.frame_count - 1) / keys.knots.back().time;
    } else {
      stream.first_time = static_cast<std::uint32_t>(times_.size());
      for (const Knot& knot : keys.knots) {
        times_.push_back(static_cast<float>(knot.time));
      }
    }
    pack_frames(groups, stream);
    const bool split = std::ranges::any_of(groups, [](const MovingGroup& group) {
      return std::ranges::any_of(group.lanes, [](auto& row) { return !find_window(row).second; });
    });
    stream.split_windows = split ? 1 : 0;
    for (const MovingGroup& group : groups) {
      moves_[group.pose_row] = true;
      if (group.rows == 4) {
        add_table(group, split, rotation_tables_);
        ++stream.rotation_groups;
      } else {
        add_table(group, split, linear_tables_);
        ++stream.linear_groups;
      }
    }
    streams_.push_back(stream);
  }

  Bytes finish(const Skeleton& skeleton, const RawClip& source,
               std::span<const format::RootKey> root_keys) {
    std::vector<format::ConstantGroup<4>> rotations;
    std::vector<format::ConstantGroup<3>> linears;
    const std::size_t joint_rows = layout::first_channel(skeleton.joint_count()) / kRowFloats;
    for (std::size_t row = 0; row < moves_.size();) {
      const bool is_rotation = row < joint_rows && row % layout::kBlockRows == layout::kRotation;
      row += is_rotation ? add_if_constant(row, rotations) : add_if_constant(row, linears);
    }
    if (!frames_.empty()) {
      frames_.resize(frames_.size() + format::kWindowBytes - 1);
    }

    Blob<format::Clip> blob;
    format::Clip& clip = blob.header;
    clip.skeleton_id = skeleton.id();
    const std::uint64_t hashes[] = {format::hash(std::as_bytes(std::span(rotations))),
                                    format::hash(std::as_bytes(std::span(linears))),
                                    format::hash(std::as_bytes(std::span(pool_)))};
    clip.constants_id = format::hash(std::as_bytes(std::span(hashes))) | 1;
    clip.joint_count = static_cast<std::uint16_t>(skeleton.joint_count());
    clip.channel_count = static_cast<std::uint16_t>(skeleton.channel_count());
    clip.duration_seconds = source.duration_seconds;
    blob.put(clip.fast.streams, streams_);
    blob.put(clip.fast.places, places_);
    blob.put(clip.fast.constant_rotations, rotations);
    blob.put(clip.fast.constant_linears, linears);
    blob.put(clip.name, source.name);
    blob.put(clip.fast.pool, pool_, sizeof(format::PoseRow));
    blob.put(clip.fast.rotation_tables, rotation_tables_);
    blob.put(clip.fast.linear_tables, linear_tables_);
    blob.put(clip.fast.times, times_);
    blob.put(clip.fast.frames, frames_);
    write_playback(source, root_keys, blob);
    clip.size_bytes = static_cast<std::uint32_t>(blob.size());
    return std::move(blob).finish();
  }

 private:
  /// Rotations first. Also notes each field's base.
  std::vector<MovingGroup> find_groups(const KeyedStream& keys,
                                       std::span<const QuantizedCurve> curves) {
    std::vector<MovingGroup> groups;
    for (std::size_t index = 0; index < keys.curves.size(); ++index) {
      const Curve& curve = *keys.curves[index].curve;
      for (std::size_t part = 0; part < static_cast<std::size_t>(curve.width()); ++part) {
        const Field& field = curves[index][part];
        const std::size_t place = curve.first_float + part * kRowFloats;
        bases_[place] = without_speck(field.base);
        if (field.bits == 0) {
          continue;
        }
        if (groups.empty() || groups.back().pose_row != curve.group_row) {
          groups.push_back({curve.group_row, curve.is_rotation() ? 4U : 3U});
        }
        groups.back().lanes[place / kRowFloats - curve.group_row][place % kRowFloats] = {&field};
      }
    }
    std::ranges::sort(groups, {}, [](const MovingGroup& group) {
      return std::pair(group.rows != 4, group.pose_row);
    });
    return groups;
  }

  void pack_frames(std::span<MovingGroup> groups, format::Stream& stream) {
    std::size_t bit = 0;
    for_each_field(groups, [&bit](PlacedField& placed) {
      const bool fits = static_cast<int>(bit % 8) + placed.field->bits <= format::kMaxFieldBits;
      placed.first_bit = fits ? bit : round_up(bit, 8);
      bit = placed.end_bit();
    });
    stream.first_byte = static_cast<std::uint32_t>(frames_.size());
    stream.frame_bytes = static_cast<std::uint16_t>((bit + 7) / 8);
    frames_.resize(frames_.size() + std::size_t{stream.frame_count} * stream.frame_bytes);
    for_each_field(groups, [&](const PlacedField& placed) {
      std::size_t first = stream.first_byte + placed.first_byte();
      for (const std::uint32_t code : placed.field->codes) {
        std::size_t byte = first;
        for (std::uint32_t bits = code << placed.first_bit % 8; bits != 0; bits >>= 8) {
          frames_[byte++] |= static_cast<std::uint8_t>(bits);
        }
        first += stream.frame_bytes;
      }
    });
  }

  template <std::size_t Rows>
  void add_table(const MovingGroup& group, bool split,
                 std::vector<format::GroupTable<Rows>>& tables) {
    format::GroupTable<Rows>& table = tables.emplace_back();
    format::GroupPlace& place = places_.emplace_back();
    place.pose_row = static_cast<std::uint16_t>(group.pose_row);
    for (std::size_t row = 0; row < Rows; ++row) {
      const std::span<const PlacedField> lanes = group.lanes[row];
      for (std::size_t lane = 0; lane < kRowFloats; ++lane) {
        const std::size_t window =
            find_window(split ? lanes.subspan(lane / 4 * 4, 4) : lanes).first;
        place.windows[row][lane / 4] = static_cast<std::uint16_t>(window);
        table.bases[row][lane] = bases_[(group.pose_row + row) * kRowFloats + lane];
        if (const Field* field = lanes[lane].field) {
          // The sampler masks a field where it lies, so the scale takes the shift out.
          const auto shift = static_cast<int>(lanes[lane].first_bit % 8);
          const auto index = static_cast<std::uint32_t>(lanes[lane].first_byte() - window);
          const auto scale = std::bit_cast<std::uint32_t>(std::ldexp(field->step, -shift));
          table.fields[row][lane] = index << 24 | ((1U << field->bits) - 1) << shift;
          table.scales[row / 2][lane] |= row % 2 == 0 ? scale & 0xffff0000 : scale >> 16;
        }
      }
    }
  }

  template <std::size_t Rows>
  std::size_t add_if_constant(std::size_t pose_row,
                              std::vector<format::ConstantGroup<Rows>>& groups) {
    if (moves_[pose_row]) {
      return Rows;
    }
    format::ConstantGroup<Rows>& group = groups.emplace_back();
    group.pose_row = static_cast<std::uint16_t>(pose_row);
    for (std::size_t row = 0; row < Rows; ++row) {
      std::array<float, kRowFloats> lanes{};
      std::copy_n(&bases_[(pose_row + row) * kRowFloats], kRowFloats, lanes.begin());
      const auto [entry, is_new] = pooled_.emplace(lanes, static_cast<std::uint16_t>(pool_.size()));
      if (is_new) {
        pool_.push_back(std::bit_cast<format::PoseRow>(lanes));
      }
      group.pool_rows[row] = entry->second;
    }
    return Rows;
  }

  std::vector<float> bases_;
  std::vector<bool> moves_;  // Set at the first row of each moving group.
  std::vector<format::Stream> streams_;
  std::vector<format::GroupTable<4>> rotation_tables_;
  std::vector<format::GroupTable<3>> linear_tables_;
  std::vector<format::GroupPlace> places_;
  std::vector<float> times_;
  std::vector<std::uint8_t> frames_;
  std::vector<format::PoseRow> pool_;
  std::map<std::array<float, kRowFloats>, std::uint16_t> pooled_;
};

}  // namespace

Bytes write_clip(const Skeleton& skeleton, const RawClip& source, const KeyedClip& keys,
                 std::span<const QuantizedCurve> curves,
                 std::span<const format::RootKey> root_keys) {
  ClipWriter writer(keys);
  for (const KeyedStream& stream : keys.streams) {
    writer.add_stream(stream, curves.first(stream.curves.size()));
    curves = curves.subspan(stream.curves.size());
  }
  return writer.finish(skeleton, source, root_keys);
}

}  // namespace osteon
