#include "offline/import/fbx/transform.hpp"

#include <cmath>

#include "offline/import/fbx/parts.hpp"

namespace osteon::fbx {

glm::dquat from_euler(const glm::dvec3& degrees, const RotationOrder& order) {
  glm::dquat result(1, 0, 0, 0);
  for (const int axis : order) {
    if (degrees[axis] != 0) {
      const double half = glm::radians(degrees[axis]) / 2;
      glm::dvec3 vector(0);
      vector[axis] = std::sin(half);
      result = glm::dquat(std::cos(half), vector) * result;
    }
  }
  return result;
}

glm::dvec3 to_euler(const glm::dquat& rotation, const RotationOrder& order) {
  const auto [i, j, k] = order;
  const double sign = (i + 1) % 3 == j ? 1 : -1;
  const glm::dmat3 m = glm::mat3_cast(rotation);
  const auto [first, second, third] = std::array{m[i], m[j], m[k]};
  const double cosine = std::hypot(first[i], first[j]);
  const bool is_locked = cosine < 1e-8;
  glm::dvec3 radians(0);
  radians[i] =
      is_locked ? std::atan2(-sign * third[j], second[j]) : std::atan2(sign * second[k], third[k]);
  radians[j] = std::atan2(-sign * first[k], cosine);
  radians[k] = is_locked ? 0 : std::atan2(sign * first[j], first[i]);
  return glm::degrees(radians);
}

glm::dmat4 geometric_transform(const Object& model) {
  glm::dmat4 matrix =
      glm::mat4_cast(from_euler(model.vector("GeometricRotation", glm::dvec3(0)), kXyz));
  const glm::dvec3 scale = model.vector("GeometricScaling", glm::dvec3(1));
  for (int axis = 0; axis < 3; ++axis) {
    matrix[axis] *= scale[axis];
  }
  matrix[3] = glm::dvec4(model.vector("GeometricTranslation", glm::dvec3(0)), 1);
  return matrix;
}

TransformChain::TransformChain(const Object& model)
    : is_rotation_active_(model.number("RotationActive", 1) != 0 &&
                          model.number("RotationSpaceForLimitOnly", 0) == 0) {
  constexpr std::array<RotationOrder, 6> kOrders{
      {kXyz, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
  if (const double order = model.number("RotationOrder", 0);
      is_rotation_active_ && order >= 0 && order < kOrders.size()) {
    order_ = kOrders[static_cast<std::size_t>(order)];
  }
  for (std::size_t part = 0; part < kPartCount; ++part) {
    set(static_cast<Part>(part),
        model.vector(kProperties[part], glm::dvec3(part == kScale ? 1 : 0)));
  }
}

void TransformChain::set(Part part, const glm::dvec3& value) {
  parts_[part] = value;
  if (is_rotation_active_ && part == kPreRotation) {
    before_ = from_euler(value, kXyz);
  } else if (is_rotation_active_ && part == kPostRotation) {
    after_ = glm::conjugate(from_euler(value, kXyz));
  }
}

bool TransformChain::has_pivots() const {
  const glm::dvec3 zero(0);
  return parts_[kRotationPivot] != zero || parts_[kScaleOffset] != zero ||
         parts_[kScalePivot] != zero;
}

glm::dvec3 TransformChain::translation() const {
  const glm::dvec3 pivot = parts_[kTranslation] + parts_[kRotationOffset] + parts_[kRotationPivot];
  const glm::dvec3 arm =
      parts_[kScaleOffset] + parts_[kScalePivot] * (1.0 - parts_[kScale]) - parts_[kRotationPivot];
  return arm == glm::dvec3(0) ? pivot : pivot + rotation() * arm;
}

glm::dquat TransformChain::rotation() const {
  return before_ * from_euler(parts_[kRotation], order_) * after_;
}

}  // namespace osteon::fbx
