// Checks and printers for osteon's types. Use the checks inside EXPECT_TRUE or ASSERT_TRUE.
#pragma once

#include <gtest/gtest.h>

#include <ostream>

#include "osteon/math.hpp"
#include "osteon/simd.hpp"
#include "osteon/status.hpp"
#include "support/reference.hpp"

namespace osteon {

inline void PrintTo(Simd simd, std::ostream* out) { *out << to_string(simd); }

namespace test {

inline testing::AssertionResult succeeds(const Status& status) {
  return testing::AssertionResult(status.ok()) << status.message;
}

/// A failure must also say why.
inline testing::AssertionResult fails_with(Code code, const Status& status) {
  return testing::AssertionResult(status.code == code && *status.message != '\0')
         << "code " << static_cast<int>(status.code) << ", '" << status.message << "'";
}

inline testing::AssertionResult is_near(const Vec3& actual, const reference::Point& expected,
                                        double tolerance = 1e-5) {
  const double distance = reference::distance(expected, actual);
  if (distance <= tolerance) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "(" << actual.x << ", " << actual.y << ", " << actual.z << ") is " << distance
         << " from (" << expected[0] << ", " << expected[1] << ", " << expected[2] << ")";
}

inline Vec3 xyz(const Vec4& v) { return {v.x, v.y, v.z}; }

/// The base of a suite that runs on every instruction set; see OSTEON_ON_EVERY_SIMD.
using SimdTest = testing::TestWithParam<Simd>;

}  // namespace test
}  // namespace osteon

#define OSTEON_ON_EVERY_SIMD(suite)                                                         \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::ValuesIn(::osteon::test::supported_simds()), \
                           testing::PrintToStringParamName())
