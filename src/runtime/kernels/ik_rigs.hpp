// The characters that a solver works on, as a Rig: their settings, their joints in model space, and
// the way to write a rotation. `joint(index, above)` takes a joint that is that one or an ancestor.
#pragma once

#include <algorithm>
#include <array>
#include <type_traits>

#include "runtime/core/access.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/ik/edit.hpp"
#include "runtime/ik/ik_kernels.hpp"
#include "runtime/kernels/affine.hpp"
#include "runtime/kernels/turns.hpp"
#include "runtime/pose/pose_floats.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

HWY_INLINE Condition is_lane(std::size_t lane) {
  alignas(32) static constexpr float kNumbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  return load(kNumbers) == splat(kNumbers[lane]);
}

/// `get` is a member's pointer or a function.
template <class Get, class Settings>
HWY_INLINE decltype(auto) setting(const Get& get, const Settings& settings) {
  if constexpr (std::is_member_pointer_v<Get>) {
    return settings.*get;
  } else {
    return get(settings);
  }
}

/// One character, whose matrices are at hand and are kept up to date.
template <class Settings>
struct PosedRig {
  using P = Point;

  struct Joint {
    Axes<P> pivot_rows;
    const Mat3x4* model;
    const float* rotation_rows;

    [[nodiscard]] HWY_INLINE Pivot<P> pivot() const { return Pivot<P>::from_rows(pivot_rows); }
    [[nodiscard]] HWY_INLINE Axes<P> axes() const { return transposed(rows_of(*model)); }
    [[nodiscard]] HWY_INLINE P position() const { return splat_point<P>(model->translation()); }
    [[nodiscard]] HWY_INLINE Turn<P> rotation() const {
      const auto row = [this](std::size_t index)
                           HWY_ATTR { return splat(rotation_rows[index * layout::kRowFloats]); };
      return {P::of(row(0), row(1), row(2)), row(3)};
    }
  };

  static HWY_INLINE Axes<P> rows_of(const Mat3x4& matrix) {
    return {{hn::LoadDup128(kFloats, matrix.rows[0])},
            {hn::LoadDup128(kFloats, matrix.rows[1])},
            {hn::LoadDup128(kFloats, matrix.rows[2])}};
  }

  [[nodiscard]] HWY_INLINE const format::Skeleton& skeleton() const {
    return Access::data(posed.skeleton);
  }
  [[nodiscard]] HWY_INLINE const Settings& first() const { return settings; }
  HWY_INLINE Vector number(auto get) const { return splat(setting(get, settings)); }
  HWY_INLINE P point(auto get) const { return splat_point<P>(setting(get, settings)); }
  HWY_INLINE Condition where(auto get) const {
    return splat(setting(get, settings) ? 1.0F : 0.0F) > splat(0);
  }

  [[nodiscard]] HWY_INLINE Joint joint(JointIndex index, const Joint& /*above*/) const {
    return joint(index);
  }
  [[nodiscard]] HWY_INLINE Joint joint(JointIndex index) const {
    const JointIndex parent = skeleton().parents[index];
    const bool is_plain = parent != kNoJoint && skeleton().inherit_modes[index] == Inherit::kNormal;
    return {HWY_LIKELY(is_plain) ? rows_of(posed.model[parent])
                                 : rows_of(ik::pivot_space(posed, index)),
            &posed.model[index],
            Access::values(posed.pose) + layout::joint_float(index, layout::kRotation)};
  }

  /// Writes whole rows, since that is how they are about to be read.
  HWY_INLINE void set_rotation(JointIndex index, const Turn<P>& rotation) const {
    float* pose = Access::values(posed.pose);
    float* row = pose + layout::joint_float(index - index % kLanes, layout::kRotation);
    const auto [x, y, z] = components(rotation.v);
    const Condition is_own = is_lane(index % kLanes);
    for (const Vector& value : {x, y, z, rotation.w}) {
      store(select(is_own, value, load(row)), row);
      row += layout::kRowFloats;
    }
    layout::set_stamp(Access::shape(posed.pose), 0, pose);
  }

  HWY_INLINE void update_below(JointIndex top) const { ik::update_subtree(posed, top); }

  const PosedSkeleton& posed;
  const Settings& settings;
};

/// A joint of several characters. `descend` follows the inherit modes as `local_to_model` does.
struct LaneJoint {
  using P = LanePoint;

  [[nodiscard]] HWY_INLINE Pivot<P> pivot() const {
    return Pivot<P>::from_rows(transposed(pivot_axes));
  }
  [[nodiscard]] HWY_INLINE Axes<P> axes() const {
    return {unscaled.x * scale.x, unscaled.y * scale.y, unscaled.z * scale.z};
  }
  [[nodiscard]] HWY_INLINE P position() const { return origin; }
  [[nodiscard]] HWY_INLINE Turn<P> rotation() const { return own_rotation; }

  /// Becomes a child, whose transform is in `block` as it would be in a pose's.
  HWY_INLINE void descend(const float* block, Inherit mode) {
    const auto point = [block](std::size_t row) HWY_ATTR {
      const float* x = block + row * layout::kRowFloats;
      return P{load(x), load(x + layout::kRowFloats), load(x + 2 * layout::kRowFloats)};
    };
    const Axes<P> parent = axes();
    origin = origin + parent * point(layout::kTranslation);
    if (mode == Inherit::kNormal) {
      pivot_axes = parent;
      inherited = splat_point<P>({1, 1, 1});
    } else {
      pivot_axes = unscaled;
      inherited = mode == Inherit::kPerAxis ? scale : inherited;
    }
    const P own = point(layout::kScale);
    scale = {own.x * inherited.x, own.y * inherited.y, own.z * inherited.z};
    own_rotation = {point(layout::kRotation),
                    load(block + (layout::kRotation + 3) * layout::kRowFloats)};
    const LaneMatrices local = rigid_matrices(block);
    const auto column = [&](std::size_t at) HWY_ATTR {
      return pivot_axes * P{local.rows[0][at], local.rows[1][at], local.rows[2][at]};
    };
    unscaled = {column(0), column(1), column(2)};
  }

  Axes<P> pivot_axes, unscaled;
  P origin, scale, inherited;
  Turn<P> own_rotation;
  JointIndex index;
};

/// Up to `kLanes` poses, one in each lane. It finds the few matrices that a solver asks for.
class LanePoses {
 public:
  using P = LanePoint;

  HWY_INLINE LanePoses(const format::Skeleton& skeleton, std::span<const IkLane> lanes)
      : skeleton_(skeleton), lanes_(lanes) {}

  [[nodiscard]] HWY_INLINE const format::Skeleton& skeleton() const { return skeleton_; }

  [[nodiscard]] HWY_INLINE LaneJoint joint(JointIndex index) const {
    const Axes<P> axes{splat_point<P>({1, 0, 0}), splat_point<P>({0, 1, 0}),
                       splat_point<P>({0, 0, 1})};
    const P ones = splat_point<P>({1, 1, 1});
    const P zero = splat_point<P>({});
    return joint(index, {axes, axes, zero, ones, ones, {zero, splat(1)}, kNoJoint});
  }

  [[nodiscard]] HWY_NOINLINE LaneJoint joint(JointIndex index, const LaneJoint& above) const {
    LaneJoint found = above;
    while (found.index != index) {
      // Parents lead up, so this keeps the last joints of the way up, and takes those down.
      std::array<JointIndex, 64> path;
      std::size_t count = 0;
      for (JointIndex step = index; step != found.index; step = skeleton_.parents[step]) {
        path[count++ % path.size()] = step;
      }
      for (std::size_t left = std::min(count, path.size()); left > 0; --left) {
        found.index = path[--count % path.size()];
        alignas(64) float block[layout::kBlockFloats];
        gather(layout::joint_float(found.index, 0), block);
        found.descend(block, skeleton_.inherit_modes[found.index]);
      }
    }
    return found;
  }

  HWY_INLINE void set_rotation(JointIndex index, const Turn<P>& rotation) const {
    alignas(64) float rows[4][kLanes];
    store(rotation.v.x, rows[0]);
    store(rotation.v.y, rows[1]);
    store(rotation.v.z, rows[2]);
    store(rotation.w, rows[3]);
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      float* pose = lanes_[lane].pose;
      set_rotation_of(pose, index, {rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane]});
    }
  }

  HWY_INLINE void update_below(JointIndex /*top*/) const {}

 protected:
  [[nodiscard]] HWY_INLINE std::span<const IkLane> lanes() const { return lanes_; }

 private:
  HWY_INLINE void set_rotation_of(float* pose, JointIndex index, const Quat& rotation) const {
    osteon::set_rotation(rotation, index, pose);
    layout::set_stamp({skeleton_.parents.count, skeleton_.rest_channels.count}, 0, pose);
  }

  /// Spare lanes repeat the first character.
  HWY_INLINE void gather(std::size_t first_float, float* block) const {
    Vector rows[layout::kBlockRows];
    HWY_UNROLL(10)
    for (std::size_t row = 0; row < layout::kBlockRows; ++row) {
      rows[row] = splat(lanes_[0].pose[first_float + row * layout::kRowFloats]);
    }
    for (std::size_t lane = 1; lane < lanes_.size(); ++lane) {
      const float* values = lanes_[lane].pose + first_float;
      const Condition is_own = is_lane(lane);
      HWY_UNROLL(10)
      for (std::size_t row = 0; row < layout::kBlockRows; ++row) {
        rows[row] = select(is_own, splat(values[row * layout::kRowFloats]), rows[row]);
      }
    }
    HWY_UNROLL(10)
    for (std::size_t row = 0; row < layout::kBlockRows; ++row) {
      store(rows[row], block + row * layout::kRowFloats);
    }
  }

  const format::Skeleton& skeleton_;
  std::span<const IkLane> lanes_;
};

/// Those poses, with settings that name the same joints.
template <class Settings>
class LaneRig : public LanePoses {
 public:
  HWY_INLINE LaneRig(const format::Skeleton& skeleton, std::span<const IkLane> lanes)
      : LanePoses(skeleton, lanes) {}

  [[nodiscard]] HWY_INLINE const Settings& first() const { return settings(0); }
  HWY_INLINE Vector number(auto get) const {
    return collect([&](const Settings& ik) HWY_ATTR { return splat(setting(get, ik)); });
  }
  HWY_INLINE P point(auto get) const {
    return collect([&](const Settings& ik) HWY_ATTR { return splat_point<P>(setting(get, ik)); });
  }
  HWY_INLINE Condition where(auto get) const {
    return number([&](const Settings& ik) HWY_ATTR { return setting(get, ik) ? 1.0F : 0.0F; }) >
           splat(0);
  }

 private:
  [[nodiscard]] HWY_INLINE const Settings& settings(std::size_t lane) const {
    return *static_cast<const Settings*>(lanes()[lane].settings);
  }

  HWY_INLINE auto collect(auto spread) const {
    auto values = spread(first());
    for (std::size_t lane = 1; lane < lanes().size(); ++lane) {
      values = select(is_lane(lane), spread(settings(lane)), values);
    }
    return values;
  }
};

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
