// Plays a baked clip through the runtime, and measures how far it strays from its source.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "offline/bake/blob.hpp"
#include "offline/bake/clip/probes.hpp"
#include "offline/bake/clip/timeline.hpp"
#include "offline/raw/root_track.hpp"
#include "osteon/clip.hpp"
#include "osteon/executor.hpp"
#include "osteon/skeleton.hpp"

namespace osteon {

/// What the clips of one character share.
struct Rig {
  const RawCharacter& character;
  Skeleton skeleton;
  Probes probes;
  /// Threads for the work within one clip. There are none while clips bake side by side.
  Executor executor{};
};

/// The share of the bound that measured errors may take. The rest covers times in between.
inline constexpr double kMeasuredShare = 0.97;

/// Whether `clip` makes some joint smaller than its least scale.
bool hides_joints(const Rig& rig, const RawClip& clip);

enum class View : std::uint8_t {
  kAsPlayed,
  kUnhidden,  ///< With every joint raised to its least scale, in the source and the clip alike.
};

class ErrorMeter {
 public:
  /// Will look at each of `corners` and at times between them. Keeps `rig` and `clip` by reference.
  ErrorMeter(const Rig& rig, const RawClip& clip, std::span<const Knot> corners,
             const Tolerance& root_error, View view);

  /// For each joint, the largest distance between one of its probes and the source's, with
  /// `overhead()` added.
  [[nodiscard]] std::vector<double> measure(std::span<const std::byte> baked) const;

  struct Excess {
    float time = 0;
    JointIndex joint = 0;
    double error = 0;
  };
  /// Each look at which a joint's error, with its overhead, is above `limit`.
  [[nodiscard]] std::vector<Excess> find_excesses(std::span<const std::byte> baked,
                                                  double limit) const;

  /// For each joint, what no encoding of the pose takes away: the error of the root motion, and
  /// what float arithmetic may add at other times or on other instruction sets.
  [[nodiscard]] std::span<const double> overhead() const { return overhead_; }

  /// How many joints one measurement poses.
  [[nodiscard]] std::size_t work() const { return times_.size() * all_.size(); }

 private:
  /// The source at one time.
  struct Expected {
    std::vector<glm::dmat4x3> model;  ///< For each of `joints_at` that time.
    std::vector<double> channels;
    std::vector<std::pair<JointIndex, glm::dvec3>> raises;  ///< What was added to these scales.
  };

  /// How the played clip differs from the source at one time, joint by joint.
  struct Look {
    std::vector<glm::dmat4x3> differences;
    double morph_error = 0;
  };

  [[nodiscard]] SourcePose source_pose(double time, Side side = Side::kAfter) const;
  /// The joints to look at, at one of `times_`.
  [[nodiscard]] std::span<const std::size_t> joints_at(std::size_t index) const {
    return index == 0 ? all_ : moving_;
  }
  /// Reuses the memory of `pose` and of `expected`.
  void find_expected(std::size_t index, SourcePose& pose, Expected& expected) const;
  void choose_times(std::span<const Knot> corners);
  void survey_source(const Tolerance& root_error);
  [[nodiscard]] double probe_error(std::size_t joint, const glm::dmat4x3& difference,
                                   double morph_error) const;
  /// Raises `error` to that of the probes of `joint`.
  void cover(std::size_t joint, const glm::dmat4x3& difference, double morph_error,
             double& error) const;
  /// Raises `errors` to cover the times between three evenly spaced looks.
  void cover_arcs(const std::array<Look, 3>& looks, std::span<double> errors) const;
  /// Raises `errors` to those at `times_` from `begin` to `end`, and on the way to them. Calls
  /// `after_look` with each time that it has covered.
  void measure_run(std::span<const std::byte> baked, std::size_t begin, std::size_t end,
                   std::span<double> errors,
                   const std::function<void(float time)>& after_look) const;

  const Rig& rig_;
  const RawClip& clip_;
  View view_;
  SourcePose rest_;
  std::vector<std::size_t> moving_, all_;
  std::vector<float> times_;
  std::vector<bool> is_between_;     // Whether each of `times_` lies between corners.
  std::vector<Expected> expected_;   // For the first of `times_`; memory limits how many.
  std::vector<double> shell_radii_;  // In each joint's own space.
  std::vector<double> reaches_;      // To the farthest probe, in the same space.
  std::vector<double> overhead_;
  double morph_scale_ = 1;  // How much larger than at rest the clip makes a morphed joint.
};

}  // namespace osteon
