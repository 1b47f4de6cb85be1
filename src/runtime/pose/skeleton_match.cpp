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

/// The share of the longer name that the shorter one is, or 0 if it is no part of that.
float likeness(std::string_view a, std::string_view b) noexcept {
  if (a.size() > b.size()) {
    std::swap(a, b);
  }
  return a.empty() || b.find(a) == std::string_view::npos
             ? 0
             : static_cast<float>(a.size()) / static_cast<float>(b.size());
}

struct Twin {
  JointIndex joint = kNoJoint;
  float likeness = -1;   // Of the two names, if it was renamed.
  bool is_tied = false;  // Another is as likely.
};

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
                             : other.scene_ != nullptr && mesh_twin(joint, other).joint != kNoJoint;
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
  [[nodiscard]] Twin mesh_twin(std::size_t joint, const Nodes& other) const noexcept {
    Twin namesake;
    Twin renamed;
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
        return {twin};
      }
      if (is_namesake) {
        namesake.joint = std::min(namesake.joint, twin);
      } else if (const float share = likeness(name(joint), other.name(twin));
                 share >= renamed.likeness && !other.has_name(name(joint)) &&
                 !has_name(other.name(twin))) {
        renamed = share > renamed.likeness ? Twin{twin, share} : Twin{renamed.joint, share, true};
      }
    }
    return namesake.joint != kNoJoint ? namesake : renamed;
  }

  /// Whether `node` is one of several that are named after `joint`, as its levels of detail are.
  [[nodiscard]] bool has_heir(std::size_t joint, const Nodes& other,
                              std::size_t node) const noexcept {
    const Twin back =
        other.has_flag(node, format::kMeshNode) ? other.mesh_twin(node, *this) : Twin{};
    return back.joint == joint && back.likeness > 0;
  }

  /// Whether the clips move or hide a mesh node that may have become either of two.
  [[nodiscard]] bool is_in_doubt(std::size_t joint, const Nodes& other) const noexcept {
    if (!has_flag(joint, format::kMeshNode) ||
        !has_flag(joint, format::kMoved | format::kToggled)) {
      return false;
    }
    const Twin twin = mesh_twin(joint, other);
    if (twin.likeness < 0) {
      return false;
    }
    const Twin back = other.mesh_twin(twin.joint, *this);
    return (twin.is_tied && twin.likeness == 0) || back.is_tied || back.joint != joint;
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
    } else if (from.may_move(joint)) {
      const Twin twin = from.mesh_twin(joint, to);
      if (!visit(joint, twin.joint, false)) {
        return;
      }
      for (std::size_t node = 0; twin.is_tied && node < to.count(); ++node) {
        if (from.has_heir(joint, to, node)) {
          visit(joint, node, false);
        }
      }
    }
  }
  if (bone = to.next_bone(bone, from); bone < to.count()) {
    visit(from.count(), bone, true);
  }
}

/// The channels of one of the two skeletons.
class Channels {
 public:
  explicit Channels(const Skeleton& skeleton) noexcept
      : names(Access::data(skeleton).channel_names), scene_(Access::scene(skeleton)) {}

  [[nodiscard]] std::uint32_t count() const noexcept { return names.ends.count; }
  [[nodiscard]] bool has_owners() const noexcept { return scene_ != nullptr; }
  [[nodiscard]] std::string_view owner(std::uint32_t channel) const noexcept {
    return scene_ != nullptr ? scene_->channel_owners[channel] : "";
  }
  [[nodiscard]] bool is_keyed(std::uint32_t channel) const noexcept {
    return scene_ == nullptr || scene_->keyed_channels[channel] != 0;
  }

  /// The namesake of a channel of `wanted` on the same mesh. Else that on a mesh which `wanted`
  /// lacks, since it may have been renamed, and else any. Keyed ones come first, then those from
  /// `next` on.
  [[nodiscard]] std::uint32_t twin(const Channels& wanted, std::uint32_t channel,
                                   std::uint32_t next) const noexcept {
    std::uint32_t best = count();
    int best_rank = -1;
    for (std::uint32_t step = 0; step < count(); ++step) {
      const std::uint32_t own = (next + step) % count();
      if (names[own] != wanted.names[channel]) {
        continue;
      }
      if (!has_owners() || !wanted.has_owners() || owner(own) == wanted.owner(channel)) {
        return own;
      }
      const bool is_gone = wanted.scene_->channel_owners.find(owner(own)) == wanted.count();
      if (const int rank = (is_gone ? 2 : 0) + (is_keyed(own) ? 1 : 0); rank > best_rank) {
        best = own;
        best_rank = rank;
      }
    }
    return best;
  }

  const format::Names& names;

 private:
  const format::Scene* scene_;
};

void carry_channels(const Channels& offered, const float* from, const Channels& wanted,
                    float* to) noexcept {
  std::uint32_t next = 0;
  bool is_paired = false;
  for (std::uint32_t channel = 0; channel < wanted.count(); ++channel) {
    // A run of keyed channels goes on between the same two meshes with no search.
    const bool follows = is_paired && next < offered.count() && offered.is_keyed(next) &&
                         offered.names[next] == wanted.names[channel] &&
                         offered.owner(next) == offered.owner(next - 1) &&
                         wanted.owner(channel) == wanted.owner(channel - 1);
    std::uint32_t twin = follows ? next : offered.twin(wanted, channel, next);
    // One that kept its number and lost its name was renamed with its mesh.
    if (twin == offered.count() && offered.count() == wanted.count() &&
        wanted.names.find(offered.names[channel]) == wanted.count()) {
      twin = channel;
    }
    is_paired = twin < offered.count();
    if (is_paired) {
      to[channel] = offered.is_keyed(twin) ? from[twin] : to[channel];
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
               "has another parent or place in the order of joints"};
    }
    ++pairs;
    return !found;
  });
  for (std::size_t joint = 0; !found && joint < from.count(); ++joint) {
    if (from.is_in_doubt(joint, to)) {
      found = {from.name(joint), "was renamed, and several nodes rest where it did"};
    }
  }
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
  carry_channels(Channels(baked_for), from + layout::first_channel(own.count()), Channels(skeleton),
                 to + layout::first_channel(other.count()));
}

bool is_same_node(const Skeleton& baked_for, JointIndex joint, const Skeleton& skeleton,
                  JointIndex node) noexcept {
  if (baked_for.id() == skeleton.id()) {
    return joint == node;
  }
  const Nodes from(baked_for);
  const Nodes to(skeleton);
  const Twin twin = from.is_mesh_node(joint, to) ? from.mesh_twin(joint, to) : Twin{};
  if (twin.joint == kNoJoint) {
    return from.name(joint) == to.name(node);
  }
  return twin.joint == node || (twin.is_tied && from.has_heir(joint, to, node));
}

}  // namespace osteon
