#include "offline/import/decompose.hpp"

#include <Eigen/Geometry>
#include <Eigen/SVD>

#include "osteon/error.hpp"

namespace osteon {
namespace {

// Text formats round a matrix to about six digits, which skews its axes by less than this.
constexpr double kShearTolerance = 2e-5;

/// left * diagonal(scale) * right, where both factors are rotations and a mirror is in the scale.
struct Factors {
  Eigen::Matrix3d left;
  Eigen::Vector3d scale;
  Eigen::Matrix3d right;
};

Factors factorise(const Eigen::Matrix3d& matrix) {
  const Eigen::JacobiSVD<Eigen::Matrix3d, Eigen::NoQRPreconditioner> svd(
      matrix, Eigen::ComputeFullU | Eigen::ComputeFullV);
  Factors factors{svd.matrixU(), {}, svd.matrixV().transpose()};
  if (factors.left.determinant() < 0) {
    factors.left.col(2) *= -1;
  }
  if (factors.right.determinant() < 0) {
    factors.right.row(2) *= -1;
  }
  factors.scale = (factors.left.transpose() * matrix * factors.right.transpose()).diagonal();
  return factors;
}

/// The matrix's axes at unit length and right-handed. A flattened axis stays zero.
Eigen::Matrix3d unit_axes(Eigen::Matrix3d axes) {
  for (int axis = 0; axis < 3; ++axis) {
    axes.col(axis).normalize();
  }
  if (axes.determinant() < 0) {
    // Right angles make ties, which rounding must not decide: two exports would disagree.
    const Eigen::Vector3d bias(0, 1e-3, 2e-3);
    int most_reversed = 0;
    (axes.diagonal() + bias).minCoeff(&most_reversed);
    axes.col(most_reversed) *= -1;
  }
  return axes;
}

Vec3 to_vec3(const Eigen::Vector3d& v) {
  return {static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z())};
}

Quat to_quat(const Eigen::Matrix3d& rotation) {
  const Eigen::Quaternionf q = Eigen::Quaterniond(rotation).normalized().cast<float>();
  return {q.x(), q.y(), q.z(), q.w()};
}

}  // namespace

Decomposition decompose(const Mat3x4& matrix) {
  Eigen::Matrix3d linear;
  Eigen::Vector3d translation;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      linear(row, column) = matrix.rows[row][column];
    }
    translation[row] = matrix.rows[row][3];
  }
  if (!linear.allFinite() || !translation.allFinite()) {
    throw Error("a node's matrix holds a number that is not finite");
  }

  // The nearest rotation to the axes; it also supplies the direction of a flattened one.
  const Eigen::Matrix3d axes = unit_axes(linear);
  const Factors polar = factorise(axes);
  const Eigen::Matrix3d rotation = polar.left * polar.right;
  Eigen::Matrix3d cosines = axes.transpose() * axes;
  cosines.diagonal().setZero();

  Decomposition result;
  result.transform = {.translation = to_vec3(translation),
                      .rotation = to_quat(rotation),
                      .scale = to_vec3((rotation.transpose() * linear).diagonal())};
  result.sheared = cosines.cwiseAbs().maxCoeff() > kShearTolerance;
  result.outer = result.transform;
  if (result.sheared) {
    const Factors exact = factorise(linear);
    result.outer.rotation = to_quat(exact.left);
    result.outer.scale = to_vec3(exact.scale);
    result.inner.rotation = to_quat(exact.right);
  }
  return result;
}

}  // namespace osteon
