// Each function is compared with Eigen, in double precision.
#include "osteon/vector_math.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/build.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test::maths {
namespace {

constexpr int kRounds = 500;
/// About ten roundings of a float near 1.
constexpr double kRounding = 1.2e-6;

Eigen::Vector3d wide(const Vec3& v) { return {v.x, v.y, v.z}; }
Eigen::Quaterniond wide(const Quat& q) { return {q.w, q.x, q.y, q.z}; }

Eigen::Affine3d wide(const Transform& transform) {
  Eigen::Affine3d matrix = Eigen::Affine3d::Identity();
  matrix.linear() = wide(transform.rotation).matrix() * wide(transform.scale).asDiagonal();
  matrix.translation() = wide(transform.translation);
  return matrix;
}

Eigen::Quaterniond wide_rotation(const Vec3& axis, double radians) {
  return Eigen::Quaterniond(Eigen::AngleAxisd(radians, wide(axis).normalized()));
}

/// The distance, relative to the size of `expected` where that is above 1.
double error(const Vec3& actual, const Eigen::Vector3d& expected) {
  return (wide(actual) - expected).norm() / std::max(1.0, expected.norm());
}

/// Either sign will do, but the length must be right.
double error(const Quat& actual, const Eigen::Quaterniond& expected) {
  const double sign = wide(actual).dot(expected) < 0 ? -1 : 1;
  return (wide(actual).coeffs() - sign * expected.coeffs()).norm();
}

double error(const Mat3x4& actual, const Eigen::Affine3d& expected) {
  double squares = 0;
  for (int cell = 0; cell < 12; ++cell) {
    squares += std::pow(actual.rows[cell / 4][cell % 4] - expected(cell / 4, cell % 4), 2);
  }
  return std::sqrt(squares) / expected.matrix().norm();
}

TEST(VectorMath, Vectors) {
  Random random(1);
  for (int round = 0; round < kRounds; ++round) {
    const Vec3 a = random.vector(1);
    const Vec3 b = random.vector(1);
    const Vec3 axis = random.direction();
    const float s = random.between(0.1F, 2);
    const Eigen::Vector3d x = wide(a);
    const Eigen::Vector3d y = wide(b);
    ASSERT_LT(error(a + b, x + y), kRounding);
    ASSERT_LT(error(a - b, x - y), kRounding);
    ASSERT_LT(error(-a * s, -x * s), kRounding);
    ASSERT_LT(error(a / s, x / s), kRounding);
    ASSERT_LT(error(a * b, x.cwiseProduct(y)), kRounding);
    ASSERT_LT(error(cross(a, b), x.cross(y)), kRounding);
    ASSERT_LT(error(lerp(a, b, s), x * (1.0 - s) + y * s), kRounding);
    ASSERT_LT(error(normalize(a), x.normalized()), kRounding);
    ASSERT_LT(error(reject(a, axis), wide(axis).cross(x).cross(wide(axis))), kRounding);
    ASSERT_NEAR(dot(a, b), x.dot(y), kRounding);
    ASSERT_NEAR(length(a), x.norm(), kRounding);
    ASSERT_NEAR(distance(a, b), (x - y).norm(), kRounding);
    ASSERT_NEAR(wide(perpendicular(a)).dot(x), 0, kRounding);
    ASSERT_NEAR(wide(perpendicular(a)).norm(), 1, kRounding);
    Vec3 sum = a;
    ((sum += b) *= s) -= axis;
    ASSERT_EQ(sum, s * (a + b) - axis);
  }
}

TEST(VectorMath, Rotations) {
  Random random(2);
  for (int round = 0; round < kRounds; ++round) {
    const Quat a = random.rotation();
    const Quat b = random.one_in(2) ? random.rotation() : -random.rotation();
    const Vec3 v = random.vector(3);
    ASSERT_LT(error(a * b, wide(a) * wide(b)), kRounding);
    ASSERT_LT(error(conjugate(a), wide(a).inverse()), kRounding);
    ASSERT_LT(error(rotate(a, v), wide(a) * wide(v)), kRounding);
    ASSERT_LT(error(normalize({3 * a.x, 3 * a.y, 3 * a.z, 3 * a.w}), wide(a)), kRounding);
    ASSERT_NEAR(dot(a, b), wide(a).dot(wide(b)), kRounding);

    const float t = random.between(-0.5F, 1.5F);
    ASSERT_LT(error(slerp(a, b, t), wide(a).slerp(t, wide(b))), kRounding);
    ASSERT_LT(error(nlerp(a, b, 0.5F), wide(a).slerp(0.5, wide(b))), kRounding);
    ASSERT_LT(error(nlerp(a, b, 1), wide(b)), kRounding);
  }
}

TEST(VectorMath, AnglesOfAnySize) {
  Random random(3);
  for (int round = 0; round < kRounds; ++round) {
    const Vec3 axis = random.direction();
    const float radians = random.between(-1, 1) * std::pow(10.0F, random.between(-6, 4));
    ASSERT_LT(error(from_axis_angle(axis, radians), wide_rotation(axis, radians)), kRounding);

    const float angle = random.between(0, 3.14F);
    const Quat q = turn(axis, angle * 180 / std::numbers::pi);
    ASSERT_LT(error(from_rotation_vector(axis * angle), wide(q)), kRounding);
    ASSERT_LT(error(to_rotation_vector(q), wide(axis) * angle), kRounding);
    ASSERT_LT(error(to_rotation_vector(-q), wide(axis) * angle), kRounding);
    ASSERT_LT(error(limit_angle(-q, 1), wide_rotation(axis, std::min(angle, 1.0F))), kRounding);
  }
}

TEST(VectorMath, RotationsFromOneDirectionToAnother) {
  Random random(4);
  for (int round = 0; round < kRounds; ++round) {
    const Vec3 axis = random.direction();
    const Vec3 from = perpendicular(axis) * random.between(1, 2);
    const double degrees = random.between(-170, 170);
    const Vec3 to = rotate(turn(axis, degrees), from) * random.between(1, 2);
    const Eigen::Quaterniond expected = wide_rotation(axis, degrees * std::numbers::pi / 180);
    ASSERT_LT(error(rotation_between(from, to), expected), kRounding);
    ASSERT_LT(error(rotation_about(axis, from + axis, to - axis), expected), kRounding);
    ASSERT_LT(error(rotate(rotation_between(from, -from), from), -wide(from)), kRounding);
  }
}

TEST(VectorMath, MatricesAndTransforms) {
  Random random(5);
  for (int round = 0; round < kRounds; ++round) {
    const Transform a = random.transform();
    const Transform b = random.transform();
    const Vec3 v = random.vector(1);
    const Mat3x4 sheared = to_matrix(a) * to_matrix(b);
    const Eigen::Affine3d expected = wide(a) * wide(b);
    ASSERT_LT(error(sheared, expected), kRounding);
    ASSERT_LT(error(inverse(sheared), expected.inverse()), kRounding);
    ASSERT_NEAR(determinant(sheared) / expected.linear().determinant(), 1, 2 * kRounding);
    ASSERT_LT(error(transform_point(sheared, v), expected * wide(v)), kRounding);
    ASSERT_LT(error(transform_vector(sheared, v), expected.linear() * wide(v)), kRounding);
    ASSERT_LT(error(transform_point(a, v), wide(a) * wide(v)), kRounding);
    ASSERT_LT(error(transform_vector(a, v), wide(a).linear() * wide(v)), kRounding);
    ASSERT_LT(error(to_matrix(to_transform(to_matrix(a))), wide(a)), kRounding);
    ASSERT_LT(error(rotate(to_rotation(sheared), kAxisX), expected.linear().col(0).normalized()),
              kRounding);
    ASSERT_EQ(from_columns(column(sheared, 0), column(sheared, 1), column(sheared, 2),
                           column(sheared, 3)),
              sheared);

    const Transform between = lerp(a, b, 0.25F);
    ASSERT_LT(error(between.translation, 0.75 * wide(a.translation) + 0.25 * wide(b.translation)),
              kRounding);
    ASSERT_LT(error(between.rotation, wide(a.rotation).slerp(0.25, wide(b.rotation))), kRounding);
    ASSERT_LT(error(between.scale, 0.75 * wide(a.scale) + 0.25 * wide(b.scale)), kRounding);
  }
}

TEST(VectorMath, WhatHasNoAnswerGetsTheDocumentedOne) {
  const Quat q = turn(kAxisY, 40);
  const Mat3x4 line = to_matrix({.scale = {1, 0, 0}});
  EXPECT_EQ(normalize(Vec3{}), Vec3{});
  EXPECT_EQ(normalize_or({NAN, 0, 0}, kAxisY), kAxisY);
  EXPECT_EQ(normalize({0, 0, 0, 0}), Quat{});
  EXPECT_EQ(rotation_between({}, kAxisX), Quat{});
  EXPECT_EQ(from_rotation_vector({}), Quat{});
  EXPECT_LT(error(slerp(q, -q, 0.3F), wide(q)), kRounding);
  EXPECT_EQ(inverse(line), from_columns({}, {}, {}, {}));
  EXPECT_EQ(to_rotation(line, q), q);
  EXPECT_LT(error(to_rotation(to_matrix({{}, q, {0, 2, 3}})), wide(q)), kRounding);
  EXPECT_EQ(column(line, 4), Vec3{});
  EXPECT_TRUE(is_finite(kAxisX));
  EXPECT_FALSE(is_finite({0, 0, INFINITY}));
}

}  // namespace
}  // namespace osteon::test::maths
