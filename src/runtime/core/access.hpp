// The library's own way into its public views.
#pragma once

#include <cstdint>

#include "osteon/asset.hpp"
#include "osteon/pose.hpp"
#include "runtime/pose/pose_layout.hpp"

namespace osteon {

struct Access {
  /// The section behind a Skeleton, Clip or Mesh.
  template <class View>
  static const auto& data(const View& view) noexcept {
    return *view.data_;
  }

  /// The view of a section that has been checked.
  template <class View, class Data>
  static View make(const Data& data, auto... more) noexcept {
    return View(data, more...);
  }

  /// Of a clip in its file.
  static std::size_t offset(const Clip& clip) noexcept { return clip.offset_; }

  /// Each is null if the file has none.
  static const format::Scene* scene(const Skeleton& skeleton) noexcept { return skeleton.scene_; }
  static const format::Avatar* avatar(const Asset& asset) noexcept { return asset.avatar_; }
  static const format::Graph* graph(const Asset& asset) noexcept { return asset.graph_; }
  static const format::GraphV1* graph_v1(const Asset& asset) noexcept { return asset.graph_v1_; }
  static const auto* fit(const auto& retarget_map) noexcept { return retarget_map.fit_; }

  static bool has_windows(const Asset& asset) noexcept { return asset.windows_.count > 0; }
  static const std::byte* bytes(const Asset& asset) noexcept { return asset.bytes_; }

  /// The floats of a pose, as pose_layout.hpp arranges them.
  static const float* values(const ConstPoseView& pose) noexcept { return pose.values_; }
  static float* values(const PoseView& pose) noexcept { return pose.values_; }

  static std::uint64_t skeleton_id(const ConstPoseView& pose) noexcept { return pose.skeleton_id_; }
  static layout::Shape shape(const ConstPoseView& pose) noexcept {
    return {pose.joint_count_, pose.channel_count_};
  }

  /// A view of floats that are, or will be, a pose of `skeleton`.
  static PoseView view(const Skeleton& skeleton, float* values) noexcept {
    PoseView pose;
    pose.values_ = values;
    pose.skeleton_id_ = skeleton.id();
    pose.joint_count_ = static_cast<std::uint16_t>(skeleton.joint_count());
    pose.channel_count_ = static_cast<std::uint16_t>(skeleton.channel_count());
    return pose;
  }

  static bool matches(const ConstPoseView& a, const ConstPoseView& b) noexcept {
    return matches(a, b.skeleton_id_, b.joint_count_, b.channel_count_);
  }

  /// Counts are compared too, so that memory safety does not rest on a hash.
  static bool matches(const ConstPoseView& pose, std::uint64_t skeleton_id,
                      std::uint32_t joint_count, std::uint32_t channel_count) noexcept {
    return pose.skeleton_id_ == skeleton_id && pose.joint_count_ == joint_count &&
           pose.channel_count_ == channel_count;
  }
};

}  // namespace osteon
