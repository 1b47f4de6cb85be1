#pragma once

#include <span>
#include <string_view>

#include "compare/side.hpp"

namespace osteon::bench {

struct Task {
  std::string_view key;
  Job job;
  double target;  ///< The ratio that osteon aims for; 0 for a task that is only reported.
  std::size_t characters;
  int frames;  ///< In one timed batch, which lasts hundreds of times longer than reading the clock.
  int rounds;
};

inline constexpr Task kTasks[] = {{"sample", Job::kSample, 4, 1, 4000, 100},
                                  {"sample_crowd", Job::kSampleCrowd, 5.5, kCrowdSize, 6, 60},
                                  {"blend", Job::kBlend, 3, 1, 8000, 100},
                                  {"palette", Job::kPalette, 1.8, 1, 2000, 100},
                                  {"crowd_pose", Job::kCrowdPose, 6, kCrowdSize, 4, 60},
                                  {"skin", Job::kSkin, 2.9, 1, 50, 100},
                                  {"skin_exact", Job::kSkinExact, 0, 1, 50, 60},
                                  {"crowd_frame", Job::kCrowdFrame, 2.8, kCrowdSize, 1, 20}};

struct Timing {
  Task task;
  double osteon_ns;  ///< For one character.
  double ozz_ns;
  double difference;  ///< The farthest apart that the two sides put a point, in the model's unit.

  [[nodiscard]] double ratio() const { return ozz_ns / osteon_ns; }
};

/// Times the two sides in turns. Throws an Error if their outputs disagree.
Timing measure(const Scene& scene, const Task& task, Side& osteon, Side& ozz);

struct ClipCost {
  std::size_t bytes;
  double error;  ///< From the source, 3 cm from any joint, at 120 Hz; in the model's unit.
};

ClipCost measure_clip(const Scene& scene, std::size_t clip, Side& side);

}  // namespace osteon::bench
