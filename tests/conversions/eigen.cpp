#include "osteon/eigen.hpp"

#include "cases.hpp"

int main() {
  using namespace osteon;
  using namespace osteon::test;

  expect(to_eigen(Vec2{1, 2}) == Eigen::Vector2f(1, 2), "to Vector2f");
  expect(to_eigen(kPoint) == Eigen::Vector3f(1, 2, 3), "to Vector3f");
  expect(from_eigen(Eigen::RowVector2f(1, 2)) == Vec2{1, 2}, "from a row");
  expect(from_eigen(Eigen::Vector3d(2, 4, 6) / 2) == kPoint, "from an expression of doubles");

  const Eigen::Quaternionf q = to_eigen(kDistinct);
  expect(q.x() == 1 && q.y() == 2 && q.z() == 3 && q.w() == 4, "to Quaternionf");
  expect(from_eigen(q) == kDistinct, "from Quaternionf");
  expect(from_eigen(to_eigen(kTurn) * to_eigen(kPoint)) == kTurnedPoint, "turning a point");

  const Eigen::Affine3f m = to_eigen(kMatrix);
  expect(from_eigen(m.matrix() * to_eigen(Vec4{1, 2, 3, 1})) == kMovedPoint, "moving a point");
  expect(from_eigen(m) == kMatrix, "from Affine3f");
  expect(from_eigen(m.affine()) == kMatrix, "from a 3x4 block");
}
