#include "osteon/glm.hpp"

#include "cases.hpp"

int main() {
  using namespace osteon;
  using namespace osteon::test;

  expect(to_glm(Vec2{1, 2}) == glm::vec2(1, 2), "to vec2");
  expect(to_glm(kPoint) == glm::vec3(1, 2, 3), "to vec3");
  expect(to_glm(Vec4{1, 2, 3, 4}) == glm::vec4(1, 2, 3, 4), "to vec4");
  expect(from_glm(glm::vec2(1, 2)) == Vec2{1, 2}, "from vec2");
  expect(from_glm(glm::dvec3(1, 2, 3)) == kPoint, "from dvec3");
  expect(from_glm(to_glm<glm::packed_lowp>(kPoint)) == kPoint, "another qualifier");

  const glm::quat q = to_glm(kDistinct);
  expect(q.x == 1 && q.y == 2 && q.z == 3 && q.w == 4, "to quat");
  expect(from_glm(q) == kDistinct, "from quat");
  expect(from_glm(to_glm(kTurn) * to_glm(kPoint)) == kTurnedPoint, "turning a point");

  const glm::mat4 m = to_glm(kMatrix);
  expect(from_glm(m * glm::vec4(to_glm(kPoint), 1)) == kMovedPoint, "moving a point");
  expect(from_glm(m) == kMatrix, "from mat4");
  expect(from_glm(glm::mat4x3(m)) == kMatrix, "from mat4x3");
}
