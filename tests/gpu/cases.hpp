// Seeded meshes and poses, and the comparison with the CPU that every GPU back end must pass.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <span>
#include <vector>

#include "headless/backend.hpp"
#include "osteon/gpu.hpp"
#include "support/baked.hpp"
#include "support/random.hpp"

namespace osteon::test {

struct GpuCaseShape {
  std::uint32_t seed = 1;
  MeshShape mesh{};
  std::uint32_t instances = 3;
  SkinMethod method = SkinMethod::kLinear;
  bool previous_frame = true;
  std::uint32_t attributes = 3;  ///< Of position, normal and tangent.
  std::uint32_t joints = 13;
};

/// A random mesh, and for each instance two frames of turned and unevenly scaled bones. Some
/// instances are mirrored, some have no morph weights, and some have no previous frame.
class GpuCase {
 public:
  explicit GpuCase(const GpuCaseShape& shape = {});

  /// Positions must be within 1e-5 of each instance's size, and directions within 1e-5.
  [[nodiscard]] testing::AssertionResult matches_cpu(
      std::span<const headless::SkinnedVertex> vertices) const;

  Baked baked;
  Mesh mesh;
  gpu::PoseFormat format;
  std::vector<gpu::InstancePose> instances;

 private:
  std::vector<Mat3x4> palettes_;
  std::vector<float> channels_;
};

/// Runs both methods on meshes with 0 to 11 bones a vertex, with and without morphs, normals and
/// tangents, and on 1,000 instances. The driver must have nothing to say.
void expect_agreement_with_cpu(headless::Backend& backend);

}  // namespace osteon::test
