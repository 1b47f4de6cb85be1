#include "offline/import/decompose.hpp"

#include <gtest/gtest.h>

namespace osteon {
namespace {

TEST(Decompose, AMirrorBecomesOneNegativeScale) {
  Mat3x4 matrix;
  matrix.rows[1][1] = -2;
  const Decomposition parts = decompose(matrix);
  EXPECT_FALSE(parts.sheared);
  EXPECT_FLOAT_EQ(parts.transform.scale.x, 1);
  EXPECT_FLOAT_EQ(parts.transform.scale.y, -2);
  EXPECT_FLOAT_EQ(parts.transform.rotation.w, 1);
}

}  // namespace
}  // namespace osteon
