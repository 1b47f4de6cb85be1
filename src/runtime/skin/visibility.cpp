#include "runtime/skin/visibility.hpp"

#include <algorithm>
#include <optional>

#include "runtime/format/clip_file.hpp"
#include "runtime/pose/skeleton_match.hpp"

namespace osteon {

/// Runs a list of pose operations on one number: how much of the pose shows a node.
class VisibilityMixer {
 public:
  VisibilityMixer(const Skeleton& skeleton, std::span<const PoseOp> ops) noexcept
      : skeleton_(skeleton), scene_(Access::scene(skeleton)), ops_(ops) {}

  static bool has_keys(const PoseOp& op) noexcept {
    return op.kind_ == PoseOp::Kind::kSample && op.shape_ != 0 &&
           file_of(op).visibility() != nullptr;
  }

  [[nodiscard]] bool shows_mesh(std::uint32_t mesh) const noexcept {
    if (scene_ == nullptr) {
      return true;
    }
    const format::MeshPlace& place = scene_->meshes[mesh];
    for (JointIndex node = place.node; node != kNoJoint; node = skeleton_.parents()[node]) {
      if (!shows_node(node)) {
        return false;
      }
      if ((scene_->joint_flags[node] & format::kIgnoresHiddenParent) != 0) {
        break;
      }
    }
    return place.is_hidden == 0;
  }

 private:
  /// Empty for a stored pose, which does not say.
  using Share = std::optional<float>;

  static ClipFile file_of(const PoseOp& op) noexcept {
    return {*static_cast<const format::Clip*>(op.data_), static_cast<std::size_t>(op.shape_)};
  }

  [[nodiscard]] float sample(const PoseOp& op, JointIndex node, float rest) const noexcept {
    if (!has_keys(op)) {
      return rest;
    }
    const ClipFile file = file_of(op);
    for (const format::VisibilityTrack& track : file.visibility_tracks()) {
      if (is_same_node(file.skeleton(), track.joint, skeleton_, node)) {
        const float* first = file.visibility()->toggles.data() + track.first_toggle;
        const auto passed = std::upper_bound(first, first + track.toggle_count, op.amount_) - first;
        return (passed % 2 == 0) == (track.starts_visible != 0) ? 1 : 0;
      }
    }
    return rest;
  }

  static Share overlay(const PoseOp& op, JointIndex node, Share below, Share top) noexcept {
    const float factor = node < op.shape_ ? static_cast<const float*>(op.data_)[node] : 1;
    const float weight = std::min(op.amount_ * factor, 1.0F);
    if (!below || !top) {
      return below || weight == 0 ? below : top;
    }
    return *below + (*top - *below) * weight;
  }

  [[nodiscard]] bool shows_node(JointIndex node) const noexcept {
    using Kind = PoseOp::Kind;
    const float rest = (scene_->joint_flags[node] & format::kHidden) == 0 ? 1 : 0;
    Share stack[kMaxPoseStack];
    std::size_t depth = 0;
    for (const PoseOp& op : ops_) {
      if (op.pushes()) {
        if (depth == kMaxPoseStack) {
          break;
        }
        stack[depth++] = op.kind_ == Kind::kLoad ? Share() : sample(op, node, rest);
      } else if (op.pops() && depth > 1) {
        --depth;
        if (op.kind_ == Kind::kOverlay || op.kind_ == Kind::kModelOverlay) {
          stack[depth - 1] = overlay(op, node, stack[depth - 1], stack[depth]);
        }
      }
    }
    return stack[0].value_or(rest) >= 0.5F;
  }

  Skeleton skeleton_;
  const format::Scene* scene_;
  std::span<const PoseOp> ops_;
};

bool is_at_level(const Asset& asset, std::uint32_t mesh_index,
                 std::uint32_t detail_level) noexcept {
  const format::Scene* scene = Access::scene(asset.skeleton());
  if (scene == nullptr || mesh_index >= asset.mesh_count()) {
    return mesh_index < asset.mesh_count();
  }
  const format::MeshPlace& place = scene->meshes[mesh_index];
  return place.detail.group == kNoDetailGroup || place.detail.level == detail_level ||
         (place.is_last_level != 0 && place.detail.level < detail_level);
}

bool is_visible(const Asset& asset, std::uint32_t mesh_index, std::span<const PoseOp> ops,
                std::uint32_t detail_level) noexcept {
  const bool is_keyed = std::any_of(ops.begin(), ops.end(), VisibilityMixer::has_keys);
  return is_at_level(asset, mesh_index, detail_level) &&
         VisibilityMixer(asset.skeleton(), ops.first(is_keyed ? ops.size() : 0))
             .shows_mesh(mesh_index);
}

void update_shown(const Asset& asset, std::span<const PoseOp> ops, bool& is_keyed,
                  std::span<bool> shown) noexcept {
  const bool was_keyed = is_keyed;
  is_keyed = std::any_of(ops.begin(), ops.end(), VisibilityMixer::has_keys);
  if (is_keyed || was_keyed || ops.empty()) {
    const VisibilityMixer mixer(asset.skeleton(), ops);
    for (std::uint32_t mesh = 0; mesh < shown.size(); ++mesh) {
      shown[mesh] = mixer.shows_mesh(mesh);
    }
  }
}

}  // namespace osteon
