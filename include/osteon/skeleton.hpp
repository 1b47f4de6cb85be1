// A skeleton is a character's tree of joints, together with its channels: the floats, such as morph
// weights, that are animated beside them. Poses, clips and meshes all refer to joints by index, and
// every parent comes before its children. Looking up a name walks the whole list, so the game
// should do it once, at load time, and keep the index.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "osteon/export.hpp"
#include "osteon/math.hpp"
#include "osteon/space.hpp"

namespace osteon {

namespace format {
struct Scene;
struct Skeleton;
}  // namespace format

using JointIndex = std::uint16_t;
/// A root's parent, and the answer when no joint is found.
inline constexpr JointIndex kNoJoint = 0xffff;

/// A channel is a float that is animated beside the joints: a morph weight or a user's curve.
using ChannelIndex = std::uint16_t;
inline constexpr ChannelIndex kNoChannel = 0xffff;

/// How a joint takes its parent's scale. docs/internals/architecture.md has the formulas.
enum class Inherit : std::uint8_t {
  kNormal,            ///< Parent matrix times local matrix; non-uniform scale shears children.
  kPerAxis,           ///< The parent's scale multiplies the joint's own, axis by axis (FBX RrSs).
  kIgnoreParentScale  ///< The parent's scale moves the joint but does not scale it (FBX Rrs).
};

/// The node hierarchy, parents first. A view into an Asset's bytes: cheap to copy, thread-safe.
/// Names may repeat or be empty. An index past the count gives an empty name.
class OSTEON_API Skeleton {
 public:
  [[nodiscard]] std::uint32_t joint_count() const noexcept;
  [[nodiscard]] std::string_view joint_name(JointIndex joint) const noexcept;
  /// The first joint of exactly that name, or else the first whose name differs only in a namespace
  /// prefix: "Hips", "rig:Hips", "Armature|Hips" and "mixamorig_Hips" find each other. kNoJoint if
  /// there is none, or if joints in several namespaces fit.
  [[nodiscard]] JointIndex find_joint(std::string_view name) const noexcept;
  /// One entry a joint; kNoJoint for a root.
  [[nodiscard]] std::span<const JointIndex> parents() const noexcept;
  [[nodiscard]] std::span<const Inherit> inherit_modes() const noexcept;
  /// Each joint's parent-relative transform when no clip moves it.
  [[nodiscard]] std::span<const Transform> rest_transforms() const noexcept;

  [[nodiscard]] std::uint32_t channel_count() const noexcept;
  [[nodiscard]] std::string_view channel_name(ChannelIndex channel) const noexcept;
  /// Matches names as `find_joint` does, or gives kNoChannel.
  [[nodiscard]] ChannelIndex find_channel(std::string_view name) const noexcept;
  [[nodiscard]] std::span<const float> rest_channels() const noexcept;

  /// A hash of the joints and channels. Clips and poses carry it, so a wrong pairing is refused.
  [[nodiscard]] std::uint64_t id() const noexcept;
  /// The axes and unit that it was baked in. It is the default for a file that does not say.
  [[nodiscard]] Space space() const noexcept;

 private:
  friend struct Access;
  explicit Skeleton(const format::Skeleton& data, const format::Scene* scene = nullptr) noexcept
      : data_(&data), scene_(scene) {}
  const format::Skeleton* data_;
  const format::Scene* scene_;
};

/// Why clips that were baked for one skeleton do not play on another.
struct SkeletonDifference {
  std::string_view joint{};  ///< A view into one of the two.
  const char* cause = "";    ///< A string literal that reads on from the joint's name.
};

/// Nothing if the clips of `baked_for` play on `skeleton`. They do if the two have the same bones,
/// whatever mesh nodes and channels an artist has added, renamed or removed.
[[nodiscard]] OSTEON_API std::optional<SkeletonDifference> first_difference(
    const Skeleton& baked_for, const Skeleton& skeleton) noexcept;

}  // namespace osteon
