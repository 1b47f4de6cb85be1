#include "runtime/format/scene_format.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace osteon::format {
namespace {

template <class T, class Predicate>
bool holds_valid(const Bounds& bounds, const Array<T>& items, const Predicate& is_valid) noexcept {
  return bounds.holds(items) && std::all_of(items.begin(), items.end(), is_valid);
}

}  // namespace

Status check(const Scene& scene, const Bounds& bounds, std::uint32_t joint_count,
             std::uint32_t channel_count, std::uint32_t mesh_count) noexcept {
  if (!std::isfinite(scene.units_per_metre) || scene.units_per_metre <= 0 ||
      scene.up > Axis::kNegativeZ || scene.handedness > Handedness::kLeft) {
    return corrupt("the file's axes or unit are damaged");
  }
  const auto is_joint = [=](JointIndex joint) { return joint < joint_count; };
  const auto is_place = [=](const MeshPlace& mesh) {
    return mesh.node == kNoJoint || is_joint(mesh.node);
  };
  if (!bounds.holds(scene.joint_flags) || scene.joint_flags.count != joint_count ||
      !holds_valid(bounds, scene.mesh_nodes, is_joint) || scene.mesh_nodes.count > joint_count ||
      !holds_valid(bounds, scene.meshes, is_place) || scene.meshes.count != mesh_count) {
    return corrupt("the meshes' nodes are damaged");
  }
  if (!scene.channel_owners.is_valid(bounds, channel_count) ||
      !bounds.holds(scene.keyed_channels) || scene.keyed_channels.count != channel_count) {
    return corrupt("the channels' owners are damaged");
  }
  return {};
}

Status check(const Visibility& visibility, const Bounds& bounds, std::uint32_t joint_count,
             std::uint32_t clip_count) noexcept {
  std::uint32_t clip = 0;
  std::uint64_t end = 0;
  const auto is_track = [&](const VisibilityTrack& track) {
    const bool follows = track.clip >= clip && track.first_toggle == end;
    clip = track.clip;
    end += track.toggle_count;
    if (!follows || clip >= clip_count || track.joint >= joint_count ||
        end > visibility.toggles.count) {
      return false;
    }
    const float* first = visibility.toggles.data() + track.first_toggle;
    return std::is_sorted(first, first + track.toggle_count);
  };
  if (!holds_valid(bounds, visibility.toggles, [](float time) { return std::isfinite(time); }) ||
      !holds_valid(bounds, visibility.tracks, is_track)) {
    return corrupt("the clips' visibility is damaged");
  }
  return {};
}

Status check(const Windows& section, const Bounds& bounds, const Asset* asset) noexcept {
  std::uint32_t clip = 0;
  std::size_t count = 0;
  const auto is_window = [&](const Window& window) {
    count = window.clip == clip ? count + 1 : 1;
    return window.clip >= std::exchange(clip, window.clip) && count <= kMaxWindows &&
           window.begin < window.end && window.end < asset->clip(clip).event_count();
  };
  return holds_valid(bounds, section.windows, is_window)
             ? Status{}
             : corrupt("the clips' windows are damaged");
}

Status check(const Contacts& section, const Bounds& bounds, std::uint32_t clip_count) noexcept {
  Contact last{};
  bool valid = bounds.holds(section.contacts);
  for (std::uint32_t index = 0; valid && index < section.contacts.count; ++index) {
    const Contact& own = section.contacts[index];
    const bool follows = std::tuple(own.clip, own.foot, own.begin_seconds) >=
                         std::tuple(last.clip, last.foot, last.end_seconds);
    valid = follows && own.clip < clip_count && own.foot <= Foot::kRight &&
            own.begin_seconds <= own.end_seconds;
    last = own;
  }
  return valid ? Status{} : corrupt("the clips' contacts are damaged");
}

Status check(const Avatar& avatar, const Bounds& bounds, std::uint32_t joint_count,
             std::uint32_t channel_count) noexcept {
  std::uint64_t end = 0;
  const auto is_expression = [&](const StoredExpression& expression) {
    const bool follows = expression.first_part == end;
    end += expression.part_count;
    return follows && end <= avatar.parts.count;
  };
  const auto is_part = [=](const ExpressionPart& part) {
    return part.channel < channel_count && std::isfinite(part.weight);
  };
  if (!avatar.roles.is_valid(bounds, joint_count) || !bounds.holds(avatar.constraints) ||
      !avatar.expression_names.is_valid(bounds, avatar.expressions.count) ||
      !holds_valid(bounds, avatar.expressions, is_expression) ||
      !holds_valid(bounds, avatar.parts, is_part)) {
    return corrupt("the avatar's roles, expressions or constraints are damaged");
  }
  return {};
}

}  // namespace osteon::format
