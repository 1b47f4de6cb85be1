#include <gtest/gtest.h>

#include "gpu/cases.hpp"
#include "headless/gl_backend.hpp"

namespace osteon::test {
namespace {

void expect_gl_agreement(gl::Stage stage, headless::GlVersion version) {
  expect_agreement_with_cpu(
      *headless::make_gl_backend(stage, version, headless::GlContext::Debug::kOn));
}

TEST(GlAgreement, VertexShader) { expect_gl_agreement(gl::Stage::kVertex, headless::kGl33); }
TEST(GlAgreement, VertexShaderOnEs) { expect_gl_agreement(gl::Stage::kVertex, headless::kGles30); }
TEST(GlAgreement, Compute) { expect_gl_agreement(gl::Stage::kCompute, headless::kGl43); }
TEST(GlAgreement, ComputeOnEs) { expect_gl_agreement(gl::Stage::kCompute, headless::kGles31); }

}  // namespace
}  // namespace osteon::test
