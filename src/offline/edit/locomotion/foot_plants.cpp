// A foot is planted while some point of it is low and moves with the ground. In a clip that plays
// in place the ground itself moves, like a treadmill.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "offline/edit/locomotion/trace.hpp"
#include "offline/raw/root_track.hpp"
#include "offline/raw/source_pose.hpp"
#include "offline/rig/landmarks.hpp"
#include "osteon/locomotion.hpp"

namespace osteon {
namespace {

// Heights are in leg lengths, and speeds in leg lengths a second.
constexpr double kTouchingHeight = 0.02;
constexpr double kPlantedHeight = 0.08;
constexpr double kSlowestSwing = 1;
constexpr double kSlowestPace = 0.15;
/// As a share of the fastest swing nearby, since one take may both shuffle and sprint.
constexpr double kPlantedSlip = 0.3;
/// A foot lands below a looseness of 1, but only after it has been above this.
constexpr double kLifted = 2;
/// A foot that stands, goes this far and stands again has stepped, however low and slow it went.
constexpr double kShortestStep = 0.1;

/// The share of a point's samples that may lie under its floor, as a first frame in a T-pose does.
constexpr double kUnderFloor = 0.02;

/// An ankle or a toe.
struct FootPoint : Trace {
  FootPoint(const RawCharacter& character, const RawClip& clip, JointIndex joint, Foot side)
      : Trace(character, clip, joint), foot(side) {
    std::vector<double> heights(positions.size());
    std::ranges::transform(positions, heights.begin(), [](auto& point) { return point.y; });
    std::ranges::sort(heights);
    floor = heights[static_cast<std::size_t>(kUnderFloor * static_cast<double>(steps()))];
  }

  [[nodiscard]] double height(std::size_t at) const {
    return std::max(positions[at].y - floor, 0.0);
  }

  Foot foot;
  double floor = 0;
  double rest_height = 0;  ///< Above `floor`.
};

class PlantFinder {
 public:
  PlantFinder(const RawCharacter& character, const RawClip& clip, const Legs& legs)
      : leg_length_(legs.length) {
    for (const Foot foot : {Foot::kLeft, Foot::kRight}) {
      const auto [ankle, toe] = legs.feet[static_cast<std::size_t>(foot)];
      traces_.emplace_back(character, clip, ankle, foot);
      if (toe != kNoJoint) {
        FootPoint& point = traces_.emplace_back(character, clip, toe, foot);
        const double at_rest = rest_matrices(character.joints)[toe][3].y;
        point.rest_height =
            std::clamp(at_rest - point.floor, 0.0, kPlantedHeight * leg_length_ / 2);
      }
    }
    steps_ = traces_[0].steps();
    step_seconds_ = traces_[0].step_seconds;
    ground_velocity_ = find_ground_velocity();
    is_loop_ = is_loop();
    measure_looseness();
  }

  [[nodiscard]] std::vector<FootPlant> find() const {
    std::vector<FootPlant> plants;
    for (const Foot foot : {Foot::kLeft, Foot::kRight}) {
      // A loop begins with its feet as the previous lap left them.
      bool is_lifted = looseness(foot, 0) >= kLifted;
      for (std::size_t at = 0; is_loop_ && at < steps_; ++at) {
        is_lifted = looseness(foot, at) >= (is_lifted ? 1 : kLifted);
      }
      if (!is_lifted) {
        plants.push_back({foot});
      }
      std::size_t leaves = 0;      // The step after the last in which it was firmly down.
      std::size_t stood = steps_;  // The last in which it stood still in this plant, if any.
      for (std::size_t at = 0; at < steps_; ++at) {
        const double loose = looseness(foot, at);
        const bool stands = stands_[static_cast<std::size_t>(foot)][at];
        if (is_lifted && loose < 1) {
          plants.push_back({foot, time(at)});
        } else if (!is_lifted && loose >= kLifted) {
          plants.back().lift_off_seconds = time(leaves);
          stood = steps_;
        } else if (stands && stood + 1 < at &&
                   travel(foot, stood, at) > kShortestStep * leg_length_) {
          plants.back().lift_off_seconds = time(stood + 1);
          plants.push_back({foot, time(at)});
        }
        stood = stands ? at : stood;
        leaves = loose < 1 ? at + 1 : leaves;
        is_lifted = loose >= (is_lifted ? 1 : kLifted);
      }
    }
    return plants;
  }

  /// When the toe comes down after `plant`. A walk lands on the heel and a run on the ball, so it
  /// is these times that blends must line up to keep a toe from sliding.
  [[nodiscard]] FootMarker toe_down(const FootMarker& plant) const {
    const FootPoint& toe = *std::find_if(traces_.rbegin(), traces_.rend(),
                                         [&](auto& trace) { return trace.foot == plant.foot; });
    const auto first = static_cast<std::size_t>(std::lround(plant.time_seconds / step_seconds_));
    const std::size_t end = is_loop_ ? first + steps_ : steps_;
    for (std::size_t at = first; at < end && looseness(plant.foot, at % steps_) < kLifted; ++at) {
      if (toe.height(at % steps_) <= toe.rest_height + kTouchingHeight / 2 * leg_length_) {
        return {time(at % steps_), plant.foot};
      }
    }
    return plant;
  }

  /// How fast the ground moves under a clip that plays in place. Zero if the feet go somewhere.
  [[nodiscard]] glm::dvec3 treadmill_velocity() const {
    glm::dvec3 total(0);
    for (const Trace& trace : traces_) {
      total += trace.positions.back() - trace.positions.front();
    }
    const double mean_travel = glm::length(total) / static_cast<double>(traces_.size());
    return mean_travel < leg_length_ / 2 ? ground_velocity_ : glm::dvec3(0);
  }

 private:
  [[nodiscard]] float time(std::size_t at) const {
    return from_glm(static_cast<double>(at) * step_seconds_);
  }

  /// The median motion of the points that touch the ground.
  [[nodiscard]] glm::dvec3 find_ground_velocity() const {
    glm::dvec3 ground(0);
    for (const int axis : {0, 2}) {
      std::vector<double> moves;
      for (const FootPoint& trace : traces_) {
        for (std::size_t at = 0; at < steps_; ++at) {
          if (std::min(trace.height(at), trace.height(at + 1)) <= kTouchingHeight * leg_length_) {
            moves.push_back(trace.velocity(at)[axis]);
          }
        }
      }
      std::ranges::sort(moves);
      ground[axis] = moves.empty() ? 0 : moves[moves.size() / 2];
    }
    return ground;
  }

  /// Over the ground, of the foot's point that goes least far.
  [[nodiscard]] double travel(Foot foot, std::size_t from, std::size_t to) const {
    const glm::dvec3 ground = ground_velocity_ * (static_cast<double>(to - from) * step_seconds_);
    double least = INFINITY;
    for (const FootPoint& trace : traces_) {
      const double own = glm::distance(trace.positions[to], trace.positions[from] + ground);
      least = trace.foot == foot ? std::min(least, own) : least;
    }
    return least;
  }

  void measure_looseness() {
    stands_.fill(std::vector<bool>(steps_));
    looseness_.fill(std::vector<double>(steps_, INFINITY));
    for (const FootPoint& trace : traces_) {
      const std::vector<double> slips = trace.slips(ground_velocity_);
      const std::vector<double> swings = nearby_peaks(slips, step_seconds_);
      for (std::size_t at = 0; at < steps_; ++at) {
        const auto loose = [&](double swing) {
          return std::hypot(
              trace.height(at) / (kPlantedHeight * leg_length_),
              slips[at] / (kPlantedSlip * std::max(swing, kSlowestSwing * leg_length_)));
        };
        const auto side = static_cast<std::size_t>(trace.foot);
        looseness_[side][at] = std::min(looseness_[side][at], loose(swings[at]));
        stands_[side][at] = stands_[side][at] || loose(0) < 1;
      }
    }
  }

  [[nodiscard]] double looseness(Foot foot, std::size_t at) const {
    return looseness_[static_cast<std::size_t>(foot)][at];
  }

  /// Whether the feet end as they began, in height and in their distances from each other.
  [[nodiscard]] bool is_loop() const {
    const std::vector<glm::dvec3>& first = traces_[0].positions;
    return std::ranges::all_of(traces_, [&](const FootPoint& trace) {
      const double spread = glm::distance(trace.positions.back(), first.back()) -
                            glm::distance(trace.positions.front(), first.front());
      return std::hypot(spread, trace.height(steps_) - trace.height(0)) <
             kPlantedHeight * leg_length_;
    });
  }

  double leg_length_;
  std::size_t steps_ = 0;
  double step_seconds_ = 0;
  std::vector<FootPoint> traces_;
  glm::dvec3 ground_velocity_{0};
  bool is_loop_ = false;
  std::array<std::vector<double>, 2> looseness_;
  std::array<std::vector<bool>, 2> stands_;  // Down, even by the measure of the slowest swing.
};

std::optional<Legs> legs_or_warning(const FootPlantOptions& options,
                                    const RawCharacter& character) {
  const std::optional<Legs> legs = find_legs(character, {options.left_foot, options.right_foot});
  if (!legs && options.on_warning) {
    options.on_warning("found no left and right foot, so no foot plants; name the ankle joints");
  }
  return legs;
}

}  // namespace

std::vector<FootPlant> find_foot_plants(const FootPlantOptions& options, const RawCharacter& rig,
                                        const RawClip& clip) {
  const std::optional<Legs> legs = legs_or_warning(options, rig);
  return legs && clip.duration_seconds > 0 ? PlantFinder(rig, clip, *legs).find()
                                           : std::vector<FootPlant>();
}

void detect_foot_plants(const FootPlantOptions& options, RawCharacter& character) {
  const std::optional<Legs> legs = legs_or_warning(options, character);
  if (!legs) {
    return;
  }
  for (RawClip& clip : character.clips) {
    if (!clip.foot_markers.empty() || clip.duration_seconds == 0) {
      continue;
    }
    const PlantFinder finder(character, clip, *legs);
    const auto order = [](const FootMarker& own) { return std::pair(own.time_seconds, own.foot); };
    std::vector<FootMarker> landings;
    for (const FootPlant& plant : finder.find()) {
      if (plant.landing_seconds) {
        landings.push_back({*plant.landing_seconds, plant.foot});
      }
    }
    std::ranges::sort(landings, {}, order);
    for (const FootMarker& landing : landings) {
      clip.events.push_back(
          {"footstep", landing.time_seconds, landing.foot == Foot::kLeft ? "left" : "right"});
      clip.foot_markers.push_back(finder.toe_down(landing));
    }
    std::ranges::sort(clip.foot_markers, {}, order);
  }
}

void pace_clip(const FootPlantOptions& options, const RawCharacter& rig, RawClip& clip) {
  const std::optional<Legs> legs = legs_or_warning(options, rig);
  if (!legs || !clip.root_motion.empty()) {
    return;
  }
  const float duration = clip.duration_seconds;
  const glm::dvec3 velocity =
      duration > 0 ? -PlantFinder(rig, clip, *legs).treadmill_velocity() : glm::dvec3(0);
  if (glm::length(velocity) >= kSlowestPace * legs->length) {
    store_keys({{}, {duration, {velocity * static_cast<double>(duration)}}}, clip.root_motion);
  } else if (options.on_warning) {
    options.on_warning("clip '" + clip.name + "' does not walk or run in place, so has no pace");
  }
}

}  // namespace osteon
