// The rows of the comparison. docs/reference/performance.md gives the work of each in words.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace osteon::bench {

enum class Job : std::uint8_t {
  kSample,
  kBlend,
  kLayers,
  kPalette,
  kTwoBone,
  kLookAt,
  kSkin,
  kAnimators,
  kCrowd,
  kOpen
};

/// How osteon's crowd solves both legs and a look-at. ozz has one way.
enum class Ik : std::uint8_t { kNone, kHook, kOps };

/// What is skinned.
enum class Vertices : std::uint8_t {
  kNone,
  kPlain,       ///< A PlainVertex, whose normal is not normalised.
  kPlainExact,  ///< The same from ozz, but an exact normal from osteon.
  kGame,        ///< A GameVertex, with unit directions. Its UV is there already.
  kWholeGame    ///< The same from ozz, but osteon writes the UV too.
};

struct Task {
  std::string_view key;
  Job job;
  std::size_t characters = 1;
  int frames = 1;  ///< In one turn, which lasts hundreds of times longer than reading the clock.
  int rounds = 100;
  bool upper_body = false;  ///< A third clip takes over from the spine up.
  Ik ik = Ik::kNone;
  Vertices vertices = Vertices::kNone;
  bool streaming = false;

  [[nodiscard]] bool has_game_vertices() const { return vertices >= Vertices::kGame; }
  [[nodiscard]] bool needs_body() const {
    return ik != Ik::kNone || job == Job::kLayers || job == Job::kTwoBone || job == Job::kLookAt;
  }
};

inline constexpr std::size_t kCrowdSize = 1000;
inline constexpr std::size_t kGameSize = 300;

// clang-format off
inline constexpr Task kTasks[] = {
    {.key = "game_frame", .job = Job::kCrowd, .characters = kGameSize, .rounds = 40,
     .upper_body = true, .ik = Ik::kHook, .vertices = Vertices::kGame},
    {.key = "game_frame_streamed", .job = Job::kCrowd, .characters = kGameSize, .rounds = 40,
     .upper_body = true, .ik = Ik::kHook, .vertices = Vertices::kWholeGame, .streaming = true},
    {.key = "crowd_frame", .job = Job::kCrowd, .characters = kCrowdSize, .rounds = 20,
     .vertices = Vertices::kPlain, .streaming = true},
    {.key = "crowd_pose", .job = Job::kCrowd, .characters = kCrowdSize, .frames = 4, .rounds = 60},
    {.key = "crowd_ik", .job = Job::kCrowd, .characters = kCrowdSize, .frames = 2, .rounds = 60,
     .ik = Ik::kHook},
    {.key = "crowd_ik_ops", .job = Job::kCrowd, .characters = kCrowdSize, .frames = 2, .rounds = 60,
     .ik = Ik::kOps},
    {.key = "animators", .job = Job::kAnimators, .characters = kCrowdSize, .frames = 4,
     .rounds = 60},
    {.key = "sample", .job = Job::kSample, .frames = 4000},
    {.key = "sample_crowd", .job = Job::kSample, .characters = kCrowdSize, .frames = 6,
     .rounds = 60},
    {.key = "blend", .job = Job::kBlend, .frames = 8000},
    {.key = "layers", .job = Job::kLayers, .frames = 4000},
    {.key = "palette", .job = Job::kPalette, .frames = 2000},
    {.key = "two_bone", .job = Job::kTwoBone, .frames = 3200},
    {.key = "look_at", .job = Job::kLookAt, .frames = 1600},
    {.key = "skin", .job = Job::kSkin, .frames = 50, .vertices = Vertices::kPlain},
    {.key = "skin_exact", .job = Job::kSkin, .frames = 50, .rounds = 60,
     .vertices = Vertices::kPlainExact},
    {.key = "skin_vertex", .job = Job::kSkin, .frames = 25, .vertices = Vertices::kGame},
    {.key = "open", .job = Job::kOpen, .frames = 20}};
// clang-format on

/// `layers` mixes the two clips, an upper body, and clip A's change over a short time.
inline constexpr float kUpperBodyWeight = 2;
inline constexpr float kAdditiveWeight = 0.6F;
inline constexpr float kAdditiveSeconds = 0.05F;

/// `two_bone` and `look_at` go from goal to goal, and start again from the clip after this many.
inline constexpr std::size_t kSolvesInARow = 32;

}  // namespace osteon::bench
