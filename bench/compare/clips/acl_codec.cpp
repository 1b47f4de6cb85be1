// Drives an installed ACL with its default settings. Built with native flags.
#include <acl/compression/compress.h>
#include <acl/compression/pre_process.h>
#include <acl/compression/transform_error_metrics.h>
#include <acl/core/ansi_allocator.h>
#include <acl/decompression/decompress.h>

#include <cstring>
#include <utility>

#include "compare/clips/codec.hpp"
#include "compare/shell.hpp"

namespace osteon::bench {
namespace {

using Context = acl::decompression_context<acl::default_transform_decompression_settings>;
using acl::default_sub_track_mode;

void require(const acl::error_result& result) {
  if (result.any()) {
    throw Error(std::string("ACL fails: ") + result.c_str());
  }
}

rtm::qvvf to_acl(const Transform& joint) {
  return rtm::qvv_set(rtm::quat_load(&joint.rotation.x), rtm::vector_load3(&joint.translation.x),
                      rtm::vector_load3(&joint.scale.x));
}

/// What a clip leaves at rest is either skipped, or taken from `rest`.
template <default_sub_track_mode Mode>
struct Writer : acl::track_writer {
  const rtm::qvvf* rest;
  rtm::qvvf* pose;

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): ACL calls these by name.
  static constexpr default_sub_track_mode get_default_rotation_mode() { return Mode; }
  static constexpr default_sub_track_mode get_default_translation_mode() { return Mode; }
  static constexpr default_sub_track_mode get_default_scale_mode() { return Mode; }
  [[nodiscard]] rtm::quatf get_variable_default_rotation(std::uint32_t joint) const {
    return rest[joint].rotation;
  }
  [[nodiscard]] rtm::vector4f get_variable_default_translation(std::uint32_t joint) const {
    return rest[joint].translation;
  }
  [[nodiscard]] rtm::vector4f get_variable_default_scale(std::uint32_t joint) const {
    return rest[joint].scale;
  }
  void write_rotation(std::uint32_t joint, rtm::quatf value) const { pose[joint].rotation = value; }
  void write_translation(std::uint32_t joint, rtm::vector4f value) const {
    pose[joint].translation = value;
  }
  void write_scale(std::uint32_t joint, rtm::vector4f value) const { pose[joint].scale = value; }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)
};

acl::track_array_qvvf tracks_of(const Source& source, const RawClip& clip,
                                acl::iallocator& allocator) {
  const auto rate = static_cast<float>(source.options.rate_hz);
  const auto frames = static_cast<std::uint32_t>(std::lround(clip.duration_seconds * rate)) + 1;
  acl::track_array_qvvf tracks(allocator, static_cast<std::uint32_t>(clip.joints.size()));
  for (const auto& [joint, translation, rotation, scale] : clip.joints) {
    const RawJoint& own = source.raw.joints[joint];
    acl::track_desc_transformf description;
    description.output_index = joint;
    description.parent_index = own.parent == kNoJoint ? acl::k_invalid_track_index : own.parent;
    description.default_value = to_acl(own.rest);
    description.precision = static_cast<float>(source.options.max_error_metres);
    description.shell_distance = kShellMetres;
    tracks[joint] = acl::track_qvvf::make_reserve(description, allocator, frames, rate);
    for (std::uint32_t frame = 0; frame < frames; ++frame) {
      const auto key = [frame](const auto& track) {
        return track.values[track.values.size() > 1 ? frame : 0];
      };
      tracks[joint][frame] = to_acl({key(translation), key(rotation), key(scale)});
    }
  }
  return tracks;
}

class AclCodec final : public Codec {
 public:
  explicit AclCodec(const Source& source) : source_clips_(source.raw.clips.size()) {
    for (const RawJoint& joint : source.raw.joints) {
      rest_.push_back(to_acl(joint.rest));
    }
    pose_ = rest_;
    acl::ansi_allocator allocator;
    acl::qvvf_transform_error_metric metric;
    acl::compression_settings settings = acl::get_default_compression_settings();
    settings.error_metric = &metric;
    for (const RawClip& clip : source.raw.clips) {
      acl::track_array_qvvf tracks = tracks_of(source, clip, allocator);
      require(acl::pre_process_track_list(
          allocator,
          {.precision_policy = acl::pre_process_precision_policy::lossy, .error_metric = &metric},
          tracks));
      acl::compressed_tracks* compressed = nullptr;
      acl::output_stats stats;
      require(acl::compress_track_list(allocator, tracks, settings, compressed, stats));
      keep_copy(*compressed);
      allocator.deallocate(compressed, compressed->get_size());
    }
  }

  [[nodiscard]] std::size_t bytes(std::size_t clip) const override { return at(clip).get_size(); }

  void grow(std::size_t clips) override {
    while (clips_.size() < clips) {
      keep_copy(at(clips_.size() % source_clips_));
    }
  }

  void replay(std::size_t clip, std::span<const float> times) override {
    pose_ = rest_;
    Writer<default_sub_track_mode::skipped> writer{{}, rest_.data(), pose_.data()};
    Context context;
    context.initialize(at(clip));
    for (const float time : times) {
      context.seek(time, acl::sample_rounding_policy::none);
      context.decompress_tracks(writer);
    }
  }

  void choose(std::span<const Pick> picks) override {
    chosen_.clear();
    for (const Pick& pick : picks) {
      chosen_.emplace_back(&at(pick.clip), pick.seconds);
    }
  }

  void sample_chosen() override {
    Writer<default_sub_track_mode::variable> writer{{}, rest_.data(), pose_.data()};
    Context context;
    for (const auto& [clip, time] : chosen_) {
      context.initialize(*clip);
      context.seek(time, acl::sample_rounding_policy::none);
      context.decompress_tracks(writer);
    }
  }

  [[nodiscard]] std::vector<Transform> pose() const override {
    std::vector<Transform> joints(pose_.size());
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
      rtm::quat_store(pose_[joint].rotation, &joints[joint].rotation.x);
      rtm::vector_store3(pose_[joint].translation, &joints[joint].translation.x);
      rtm::vector_store3(pose_[joint].scale, &joints[joint].scale.x);
    }
    return joints;
  }

 private:
  [[nodiscard]] const acl::compressed_tracks& at(std::size_t clip) const {
    return *reinterpret_cast<const acl::compressed_tracks*>(clips_[clip].bytes().data());
  }

  void keep_copy(const acl::compressed_tracks& clip) {
    Buffer copy = value_or_throw(Buffer::create(clip.get_size()));
    std::memcpy(copy.bytes().data(), &clip, clip.get_size());
    clips_.push_back(std::move(copy));
  }

  std::size_t source_clips_;
  std::vector<Buffer> clips_;
  std::vector<rtm::qvvf> rest_, pose_;
  std::vector<std::pair<const acl::compressed_tracks*, float>> chosen_;
};

}  // namespace

std::unique_ptr<Codec> make_acl_codec(const Source& source) {
  return std::make_unique<AclCodec>(source);
}

}  // namespace osteon::bench
