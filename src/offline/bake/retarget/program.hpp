// Builds the steps of a RetargetMap from formulas. Constants fold, and no step is made twice.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/raw/maths.hpp"
#include "osteon/skeleton.hpp"
#include "runtime/format/retarget_format.hpp"

namespace osteon {

/// `matrix * input + shift`: a quaternion (xyzw) or a vector that depends on the source's pose.
struct Formula {
  enum class Input : std::uint8_t { kNone, kSourceRotation, kStep };

  Input input = Input::kNone;
  std::uint16_t index = 0;  ///< Of the joint or the step.
  glm::dmat4 matrix{1};
  glm::dvec4 shift{0};

  static Formula of(const glm::dquat& q) { return {.shift = {q.x, q.y, q.z, q.w}}; }
  static Formula of(const glm::dvec3& v) { return {.shift = {v, 0}}; }

  [[nodiscard]] bool is_constant() const { return input == Input::kNone; }
  [[nodiscard]] bool is_zero() const { return is_constant() && shift == glm::dvec4(0); }
  /// The value of a constant.
  [[nodiscard]] glm::dquat rotation() const { return {shift.w, shift.x, shift.y, shift.z}; }
  [[nodiscard]] Formula mapped(const glm::dmat4& by) const {
    return {input, index, by * matrix, by * shift};
  }
  /// Multiplies x, y and z.
  [[nodiscard]] Formula scaled(const glm::dvec3& by) const {
    return mapped(glm::dmat3(by.x, 0, 0, 0, by.y, 0, 0, 0, by.z));
  }
  /// A rotation's inverse, or a vector's negative.
  [[nodiscard]] Formula opposite() const { return scaled(glm::dvec3(-1)); }
};

format::Four to_four(const glm::dvec4& v);

class RetargetProgram {
 public:
  Formula multiply(const Formula& a, const Formula& b);
  Formula slerp(const Formula& a, const Formula& b, double share);
  /// A share of the turn of `rotation` about a unit axis.
  Formula twist(const Formula& rotation, const glm::dvec3& axis, double share);
  Formula rotate(const Formula& rotation, const Formula& vector);
  Formula add(const Formula& a, const Formula& b);
  /// From the space of the source's `joint` to its parent's.
  Formula carry(JointIndex joint, const Formula& point);

  /// The step that gives `formula`. Like the others, throws an Error if the program gets too long.
  std::uint16_t step_of(const Formula& formula);

  [[nodiscard]] const std::vector<format::RetargetStep>& steps() const { return steps_; }
  [[nodiscard]] const std::vector<format::Terms>& terms() const { return terms_; }

 private:
  Formula emit(format::Operation operation, std::uint16_t a, std::uint16_t b,
               const format::Terms& terms = {});
  Formula join(format::Operation operation, const Formula& a, const Formula& b,
               const format::Terms& terms = {});

  std::vector<format::RetargetStep> steps_;
  std::vector<format::Terms> terms_;
};

}  // namespace osteon
