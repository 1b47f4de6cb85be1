#include "runtime/pose/skeleton_match.hpp"

#include <algorithm>

#include "osteon/vector_math.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/format/scene_format.hpp"

namespace osteon {
namespace {

/// Allows for the rounding of another export.
bool is_near(const Transform& a, const Transform& b) noexcept {
  constexpr float kRounding = 1e-5F;
  const Quat turn = conjugate(a.rotation) * b.rotation;
  return length(a.translation - b.translation) <= kRounding * (length(a.translation) + 0.1F) &&
         length(Vec3{turn.x, turn.y, turn.z}) <= kRounding &&
         length(a.scale - b.scale) <= kRounding * length(a.scale);
}

/// One of the two skeletons.
class Nodes {
 public:
  explicit Nodes(const Skeleton& skeleton) noexcept
      : data_(Access::data(skeleton)), scene_(Access::scene(skeleton)) {}

  [[nodiscard]] std::size_t count() const noexcept { return data_.parents.count; }
  [[nodiscard]] std::string_view name(std::size_t joint) const noexcept {
    return data_.joint_names[joint];
  }
  [[nodiscard]] std::string_view parent_name(std::size_t joint) const noexcept {
    return name(data_.parents[joint]);
  }
  [[nodiscard]] bool has_name(std::string_view wanted) const noexcept {
    return data_.joint_names.find(wanted) < count();
  }

  [[nodiscard]] bool rests_as(std::size_t joint, const Nodes& other,
                              std::size_t twin) const noexcept {
    const Transform& a = data_.rest_transforms[joint];
    const Transform& b = other.data_.rest_transforms[twin];
    return data_.inherit_modes[joint] == other.data_.inherit_modes[twin] &&
           (a == b || is_near(a, b));
  }

  /// A file that does not mark its mesh nodes has those that the other does.
  [[nodiscard]] bool is_mesh_node(std::size_t joint, const Nodes& other) const noexcept {
    return scene_ != nullptr ? has_flag(joint, format::kMeshNode)
                             : other.scene_ != nullptr && mesh_twin(joint, other) != kNoJoint;
  }

  [[nodiscard]] bool may_move(std::size_t mesh_node) const noexcept {
    return scene_ == nullptr || has_flag(mesh_node, format::kMoved);
  }

  /// The first bone from `joint` on, or the count.
  [[nodiscard]] std::size_t next_bone(std::size_t joint, const Nodes& other) const noexcept {
    while (joint < count() && is_mesh_node(joint, other)) {
      ++joint;
    }
    return joint;
  }

  /// The mesh node of `other` that has this joint's place and name, or else was renamed from it.
  [[nodiscard]] JointIndex mesh_twin(std::size_t joint, const Nodes& other) const noexcept {
    JointIndex namesake = kNoJoint;
    JointIndex renamed = kNoJoint;
    const std::size_t candidates =
        other.scene_ != nullptr ? other.scene_->mesh_nodes.count : other.count();
    for (std::size_t index = 0; index < candidates; ++index) {
      const auto twin = static_cast<JointIndex>(
          other.scene_ != nullptr ? other.scene_->mesh_nodes[index] : index);
      const bool is_namesake = name(joint) == other.name(twin);
      const bool has_rest = rests_as(joint, other, twin);
      if ((!is_namesake && !has_rest) || !hangs_as(joint, other, twin)) {
        continue;
      }
      if (is_namesake && has_rest) {
        return twin;
      }
      if (is_namesake) {
        namesake = std::min(namesake, twin);
      } else if (renamed == kNoJoint && !other.has_name(name(joint)) &&
                 !has_name(other.name(twin))) {
        renamed = twin;
      }
    }
    return namesake != kNoJoint ? namesake : renamed;
  }

 private:
  [[nodiscard]] bool has_flag(std::size_t joint, std::uint8_t flag) const noexcept {
    return scene_ != nullptr && joint < count() && (scene_->joint_flags[joint] & flag) != 0;
  }

  /// A mesh node above may have been renamed too.
  [[nodiscard]] bool hangs_as(std::size_t joint, const Nodes& other,
                              std::size_t twin) const noexcept {
    return parent_name(joint) == other.parent_name(twin) ||
           (has_flag(data_.parents[joint], format::kMeshNode) &&
            other.has_flag(other.data_.parents[twin], format::kMeshNode) &&
            !other.has_name(parent_name(joint)));
  }

  const format::Skeleton& data_;
  const format::Scene* scene_;
};

/// Calls `visit(joint, twin, is_bone)` for each joint of `from` that its clips may move, until that
/// returns false. Bones pair up in order. A joint that the other lacks has a twin past its count.
template <class Visit>
void pair_joints(const Nodes& from, const Nodes& to, const Visit& visit) noexcept {
  std::size_t bone = 0;
  for (std::size_t joint = 0; joint < from.count(); ++joint) {
    if (!from.is_mesh_node(joint, to)) {
      bone = to.next_bone(bone, from);
      if (!visit(joint, bone++, true)) {
        return;
      }
    } else if (from.may_move(joint) && !visit(joint, from.mesh_twin(joint, to), false)) {
      return;
    }
  }
  if (bone = to.next_bone(bone, from); bone < to.count()) {
    visit(from.count(), bone, true);
  }
}

/// Channels pair up by name, and repeated names in order. One that kept its number and lost its
/// name was renamed with its mesh.
void carry_channels(const format::Skeleton& baked_for, const float* from,
                    const format::Skeleton& skeleton, float* to) noexcept {
  const format::Names& offered = baked_for.channel_names;
  const format::Names& wanted = skeleton.channel_names;
  std::uint32_t next = 0;
  for (std::uint32_t channel = 0; channel < wanted.ends.count; ++channel) {
    const std::string_view name = wanted[channel];
    std::uint32_t twin = offered[next] == name ? next : offered.find(name);
    if (twin >= offered.ends.count && offered.ends.count == wanted.ends.count &&
        wanted.find(offered[channel]) == wanted.ends.count) {
      twin = channel;
    }
    if (twin < offered.ends.count) {
      to[channel] = from[twin];
      next = twin + 1;
    }
  }
}

}  // namespace

std::optional<SkeletonDifference> first_difference(const Skeleton& baked_for,
                                                   const Skeleton& skeleton) noexcept {
  if (baked_for.id() == skeleton.id() && baked_for.joint_count() == skeleton.joint_count() &&
      baked_for.channel_count() == skeleton.channel_count()) {
    return std::nullopt;
  }
  const Nodes from(baked_for);
  const Nodes to(skeleton);
  std::optional<SkeletonDifference> found;
  std::size_t pairs = 0;
  pair_joints(from, to, [&](std::size_t joint, std::size_t twin, bool is_bone) {
    const bool has_both = joint < from.count() && twin < to.count();
    if (has_both && (!is_bone || from.name(joint) == to.name(twin))) {
      if (is_bone && from.parent_name(joint) != to.parent_name(twin)) {
        found = {from.name(joint), "hangs from another parent"};
      } else if (is_bone && !from.rests_as(joint, to, twin)) {
        found = {from.name(joint), "has another rest transform or inherit mode"};
      }
    } else if (joint < from.count() && !to.has_name(from.name(joint))) {
      found = {from.name(joint), "is in the clips' skeleton, and not in the character's"};
    } else if (twin < to.count() && !from.has_name(to.name(twin))) {
      found = {to.name(twin), "is in the character's skeleton, and not in the clips'"};
    } else {
      found = {joint < from.count() ? from.name(joint) : to.name(twin),
               "has another place in the hierarchy"};
    }
    ++pairs;
    return !found;
  });
  if (!found && pairs == 0 && baked_for.channel_count() == 0) {
    found = {from.name(0), "only shows a mesh, and no bone tells that the two are one character"};
  }
  if (!found &&
      PoseView::size_bytes(baked_for) > PoseView::size_bytes(skeleton) + kSpareClipBytes) {
    found = {from.name(0), "starts a skeleton with far more mesh nodes or channels"};
  }
  return found;
}

void carry_pose(const Skeleton& baked_for, const float* from, const Skeleton& skeleton,
                float* to) noexcept {
  const std::span memory(reinterpret_cast<std::byte*>(to), PoseView::size_bytes(skeleton));
  static_cast<void>(PoseView::create(skeleton, memory));
  const Nodes own(baked_for);
  const Nodes other(skeleton);
  pair_joints(own, other, [&](std::size_t joint, std::size_t twin, bool /*is_bone*/) {
    const bool has_both = joint < own.count() && twin < other.count();
    for (std::size_t row = 0; has_both && row < layout::kBlockRows; ++row) {
      to[layout::joint_float(twin, row)] = from[layout::joint_float(joint, row)];
    }
    return has_both;
  });
  carry_channels(Access::data(baked_for), from + layout::first_channel(own.count()),
                 Access::data(skeleton), to + layout::first_channel(other.count()));
}

JointIndex same_node(const Skeleton& baked_for, const Skeleton& skeleton,
                     JointIndex joint) noexcept {
  if (baked_for.id() == skeleton.id()) {
    return joint;
  }
  const Nodes from(baked_for);
  const Nodes to(skeleton);
  if (to.is_mesh_node(joint, from)) {
    return to.mesh_twin(joint, from);
  }
  const std::uint32_t bone = Access::data(baked_for).joint_names.find(to.name(joint));
  return bone < from.count() ? static_cast<JointIndex>(bone) : kNoJoint;
}

}  // namespace osteon
