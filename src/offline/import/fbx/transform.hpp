// Folds a Model's chain of pivots, offsets and rotations into one translation, rotation and scale.
#pragma once

#include <array>
#include <glm/gtc/quaternion.hpp>

#include "offline/import/fbx/graph.hpp"

namespace osteon::fbx {

/// The axes in the order in which they turn.
using RotationOrder = std::array<int, 3>;
inline constexpr RotationOrder kXyz{0, 1, 2};

glm::dquat from_euler(const glm::dvec3& degrees, const RotationOrder& order);
glm::dvec3 to_euler(const glm::dquat& rotation, const RotationOrder& order);

class TransformChain {
 public:
  enum Part : std::uint8_t {
    kTranslation,
    kScale,
    kRotation,
    kPreRotation,
    kPostRotation,
    kRotationOffset,
    kRotationPivot,
    kScaleOffset,
    kScalePivot,
    kPartCount
  };
  static constexpr std::array<std::string_view, kPartCount> kProperties{
      "Lcl Translation", "Lcl Scaling",   "Lcl Rotation",  "PreRotation", "PostRotation",
      "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot"};

  /// The model at rest.
  explicit TransformChain(const Object& model);

  [[nodiscard]] const glm::dvec3& get(Part part) const { return parts_[part]; }
  void set(Part part, const glm::dvec3& value);

  [[nodiscard]] const RotationOrder& order() const { return order_; }
  /// Whether turning or scaling also moves the joint.
  [[nodiscard]] bool has_pivots() const;
  [[nodiscard]] glm::dvec3 translation() const;
  [[nodiscard]] glm::dquat rotation() const;

 private:
  std::array<glm::dvec3, kPartCount> parts_{};
  bool is_rotation_active_;
  RotationOrder order_ = kXyz;
  glm::dquat before_{1, 0, 0, 0};
  glm::dquat after_{1, 0, 0, 0};
};

}  // namespace osteon::fbx
