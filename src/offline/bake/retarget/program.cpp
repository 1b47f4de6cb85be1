#include "offline/bake/retarget/program.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "offline/raw/source_pose.hpp"
#include "osteon/error.hpp"

namespace osteon {
namespace {

using format::Operation;

/// The matrix of a linear function of a quaternion.
template <class Function>
glm::dmat4 matrix_of(const Function& function) {
  glm::dmat4 matrix(1);
  for (int axis = 0; axis < 4; ++axis) {
    matrix[axis] = Formula::of(function(Formula{.shift = matrix[axis]}.rotation())).shift;
  }
  return matrix;
}

/// The index of `item`, which is appended unless it is there.
template <class T>
std::uint16_t intern(const T& item, std::vector<T>& items) {
  const auto bits = [](const T& each) { return std::bit_cast<std::array<char, sizeof(T)>>(each); };
  const auto index = std::ranges::find(items, bits(item), bits) - items.begin();
  if (index == std::ssize(items)) {
    items.push_back(item);
  }
  return static_cast<std::uint16_t>(index);
}

}  // namespace

format::Four to_four(const glm::dvec4& v) {
  return {{from_glm(v.x), from_glm(v.y), from_glm(v.z), from_glm(v.w)}};
}

Formula RetargetProgram::multiply(const Formula& a, const Formula& b) {
  if (a.is_constant()) {
    return b.mapped(matrix_of([&a](const glm::dquat& q) { return a.rotation() * q; }));
  }
  if (b.is_constant()) {
    return a.mapped(matrix_of([&b](const glm::dquat& q) { return q * b.rotation(); }));
  }
  return join(Operation::kMultiply, a, b);
}

Formula RetargetProgram::slerp(const Formula& a, const Formula& b, double share) {
  if (a.is_constant() && b.is_constant()) {
    return Formula::of(osteon::slerp(a.rotation(), b.rotation(), share));
  }
  // sin(t * angle) / sin(angle), in powers of cos(angle) - 1.
  const glm::dvec4 t(1 - share, share, 0, 0);
  glm::dvec4 term = t;
  format::Terms series{};
  double power = 0;
  for (format::Four& each : series.at) {
    each = to_four(term);
    ++power;
    term *= (t * t - power * power) / (power * (2 * power + 1));
  }
  return join(Operation::kSlerp, a, b, series);
}

Formula RetargetProgram::twist(const Formula& rotation, const glm::dvec3& axis, double share) {
  return emit(Operation::kTwist, step_of(rotation), 0,
              {{to_four({axis, 0}), to_four({share, 0, 0, 0})}});
}

Formula RetargetProgram::rotate(const Formula& rotation, const Formula& vector) {
  if (vector.is_zero()) {
    return vector;
  }
  return rotation.is_constant() ? vector.mapped(glm::mat4_cast(rotation.rotation()))
                                : join(Operation::kRotate, rotation, vector);
}

Formula RetargetProgram::add(const Formula& a, const Formula& b) {
  if (!a.is_constant() && !b.is_constant()) {
    return join(Operation::kAdd, a, b);
  }
  Formula sum = a.is_constant() ? b : a;
  sum.shift = a.shift + b.shift;
  return sum;
}

Formula RetargetProgram::carry(JointIndex joint, const Formula& point) {
  return emit(Operation::kCarry, joint, step_of(point));
}

std::uint16_t RetargetProgram::step_of(const Formula& formula) {
  const auto& [input, index, m, shift] = formula;
  if (formula.is_constant()) {
    return emit(Operation::kConstant, 0, 0, {{to_four(shift)}}).index;
  }
  if (input == Formula::Input::kStep && m == glm::dmat4(1) && shift == glm::dvec4(0)) {
    return index;
  }
  return emit(input == Formula::Input::kStep ? Operation::kAffine : Operation::kRead, index, 0,
              {{to_four(m[0]), to_four(m[1]), to_four(m[2]), to_four(m[3]), to_four(shift)}})
      .index;
}

Formula RetargetProgram::emit(Operation operation, std::uint16_t a, std::uint16_t b,
                              const format::Terms& terms) {
  const std::uint16_t step = intern({operation, a, b, intern(terms, terms_)}, steps_);
  if (step >= format::kMaxRetargetSteps) {
    throw Error("the rigs' hierarchies differ too much for a run-time map; retarget the clips");
  }
  return {Formula::Input::kStep, step};
}

Formula RetargetProgram::join(Operation operation, const Formula& a, const Formula& b,
                              const format::Terms& terms) {
  // Apart, so that the order of the steps does not depend on the compiler.
  const std::uint16_t first = step_of(a);
  return emit(operation, first, step_of(b), terms);
}

}  // namespace osteon
