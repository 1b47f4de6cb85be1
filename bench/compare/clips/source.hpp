// What every codec is given: a skeleton, and its clips as whole frames.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "osteon/osteon.hpp"
#include "osteon/raw.hpp"

namespace osteon::bench {

struct SourceOptions {
  double rate_hz = 30;
  double max_error_metres = 1e-4;
  double scale = 1;
  double frames_a_file = 0;  ///< The least, in each of the files that make a library.
};

struct Source {
  /// Throws an Error if the model has no clip that lasts some time.
  Source(const std::string& path, const SourceOptions& given);

  /// The joints of a clip, with slerp between its frames.
  [[nodiscard]] std::vector<Transform> exact(std::size_t clip, float time_seconds) const;
  [[nodiscard]] std::vector<Mat3x4> model_of(std::span<const Transform> joints) const;

  SourceOptions options;
  /// Without meshes or channels. Each clip lists every joint, and has one key or one a frame.
  RawCharacter raw;
  Buffer skeleton_file;
  Skeleton skeleton;
};

}  // namespace osteon::bench
