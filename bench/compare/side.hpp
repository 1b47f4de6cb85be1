#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "compare/scene.hpp"

namespace osteon::bench {

enum class Job : std::uint8_t {
  kSample,
  kSampleCrowd,
  kBlend,
  kPalette,
  kCrowdPose,
  kSkin,
  kSkinExact,
  kCrowdFrame
};

/// One library's way to do each job. Joints, bones and vertices come back in the asset's order.
class Side {
 public:
  virtual ~Side() = default;

  /// Rewinds, clears the outputs, and gives a job the inputs that it does not compute itself.
  virtual void prepare(Job job) = 0;
  /// Does the prepared job for that many frames.
  virtual void run(Job job, int frames) = 0;

  /// The model matrices of the pose that a character was left with.
  virtual std::vector<Mat3x4> posed_model(std::size_t character) = 0;
  virtual std::vector<Mat3x4> palette(std::size_t character) = 0;
  virtual std::vector<SkinnedVertex> vertices(std::size_t character) = 0;

  virtual std::vector<Mat3x4> sampled_model(std::size_t clip, float time_seconds) = 0;
  [[nodiscard]] virtual std::size_t clip_bytes(std::size_t clip) const = 0;
};

std::unique_ptr<Side> make_osteon_side(const Scene& scene);
std::unique_ptr<Side> make_ozz_side(const Scene& scene);

}  // namespace osteon::bench
