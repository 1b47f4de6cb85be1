// A foot is planted while some point of it is low and moves with the ground. In a clip that plays
// in place the ground itself moves, like a treadmill.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "offline/raw/chain.hpp"
#include "offline/raw/limits.hpp"
#include "offline/raw/root_track.hpp"
#include "offline/rig/landmarks.hpp"
#include "osteon/locomotion.hpp"

namespace osteon {
namespace {

constexpr double kRateHz = 120;
// Heights are in leg lengths, and speeds in leg lengths a second.
constexpr double kTouchingHeight = 0.02;
constexpr double kPlantedHeight = 0.08;
constexpr double kSlowestSwing = 1;
constexpr double kSlowestPace = 0.15;
/// As a share of the fastest swing.
constexpr double kPlantedSlip = 0.3;
/// A foot lands below a looseness of 1, but only after it has been above this.
constexpr double kLifted = 2;

/// Where an ankle or a toe is at each sample.
struct Trace {
  Foot foot = Foot::kLeft;
  std::vector<glm::dvec3> positions{};
  double floor = 0;
  double rest_height = 0;  ///< Above `floor`.

  [[nodiscard]] double height(std::size_t at) const { return positions[at].y - floor; }
  [[nodiscard]] glm::dvec3 step(std::size_t at) const { return positions[at + 1] - positions[at]; }
};

class PlantFinder {
 public:
  PlantFinder(const RawCharacter& character, const RawClip& clip, const Legs& legs)
      : leg_length_(legs.length),
        steps_(static_cast<std::size_t>(std::ceil(clip.duration_seconds * kRateHz))),
        step_seconds_(clip.duration_seconds / static_cast<double>(steps_)) {
    check_key_count(4 * static_cast<double>(steps_));
    for (const Foot foot : {Foot::kLeft, Foot::kRight}) {
      const auto [ankle, toe] = legs.feet[static_cast<std::size_t>(foot)];
      add_trace(Chain(character, clip, ankle), clip, foot);
      if (toe != kNoJoint) {
        add_trace(Chain(character, clip, toe), clip, foot);
        const double at_rest = rest_matrices(character.joints)[toe][3].y;
        traces_.back().rest_height =
            std::clamp(at_rest - traces_.back().floor, 0.0, kPlantedHeight * leg_length_ / 2);
      }
    }
    ground_step_ = find_ground_step();
    swing_step_ = kSlowestSwing * leg_length_ * step_seconds_;
    for (const Trace& trace : traces_) {
      for (std::size_t at = 0; at < steps_; ++at) {
        swing_step_ = std::max(swing_step_, glm::distance(trace.step(at), ground_step_));
      }
    }
  }

  [[nodiscard]] std::vector<FootMarker> find() const {
    std::vector<FootMarker> markers;
    std::array<bool, 2> lifted{};
    // A loop begins with its feet as the previous lap left them.
    for (int lap = is_loop() ? 0 : 1; lap < 2; ++lap) {
      markers.clear();
      for (std::size_t at = 0; at < steps_; ++at) {
        for (const Foot foot : {Foot::kLeft, Foot::kRight}) {
          bool& is_lifted = lifted[static_cast<std::size_t>(foot)];
          const double loose = looseness(foot, at);
          if (is_lifted && loose < 1) {
            markers.push_back({from_glm(static_cast<double>(at) * step_seconds_), foot});
          }
          is_lifted = loose >= (is_lifted ? 1 : kLifted);
        }
      }
    }
    return markers;
  }

  /// When the toe comes down after `plant`. A walk lands on the heel and a run on the ball, so it
  /// is these times that blends must line up to keep a toe from sliding.
  [[nodiscard]] FootMarker toe_down(const FootMarker& plant) const {
    const Trace& toe = *std::find_if(traces_.rbegin(), traces_.rend(),
                                     [&](const Trace& trace) { return trace.foot == plant.foot; });
    const auto first = static_cast<std::size_t>(std::lround(plant.time_seconds / step_seconds_));
    const std::size_t end = is_loop() ? first + steps_ : steps_;
    for (std::size_t at = first; at < end && looseness(plant.foot, at % steps_) < kLifted; ++at) {
      if (toe.height(at % steps_) <= toe.rest_height + kTouchingHeight / 2 * leg_length_) {
        return {from_glm(static_cast<double>(at % steps_) * step_seconds_), plant.foot};
      }
    }
    return plant;
  }

  /// How fast the ground moves under a clip that plays in place. Zero if the feet go somewhere.
  [[nodiscard]] glm::dvec3 treadmill_velocity() const {
    glm::dvec3 travel(0);
    for (const Trace& trace : traces_) {
      travel += trace.positions.back() - trace.positions.front();
    }
    const double mean_travel = glm::length(travel) / static_cast<double>(traces_.size());
    return mean_travel < leg_length_ / 2 ? ground_step_ / step_seconds_ : glm::dvec3(0);
  }

 private:
  void add_trace(const Chain& chain, const RawClip& clip, Foot foot) {
    Trace& trace = traces_.emplace_back(Trace{foot});
    trace.positions.reserve(steps_ + 1);
    for (std::size_t at = 0; at <= steps_; ++at) {
      const double time = static_cast<double>(at) * step_seconds_;
      const RigidTransform root = evaluate(clip.root_motion, time);
      trace.positions.push_back(root.translation + root.rotation * chain.at(time).position());
    }
    trace.floor = std::ranges::min(trace.positions, {}, [](auto& p) { return p.y; }).y;
  }

  /// The median motion of the points that touch the ground.
  [[nodiscard]] glm::dvec3 find_ground_step() const {
    glm::dvec3 ground(0);
    for (const int axis : {0, 2}) {
      std::vector<double> moves;
      for (const Trace& trace : traces_) {
        for (std::size_t at = 0; at < steps_; ++at) {
          if (std::min(trace.height(at), trace.height(at + 1)) <= kTouchingHeight * leg_length_) {
            moves.push_back(trace.step(at)[axis]);
          }
        }
      }
      std::ranges::sort(moves);
      ground[axis] = moves.empty() ? 0 : moves[moves.size() / 2];
    }
    return ground;
  }

  [[nodiscard]] double looseness(Foot foot, std::size_t at) const {
    double least = INFINITY;
    for (const Trace& trace : traces_) {
      if (trace.foot == foot) {
        const double slip = glm::distance(trace.step(at), ground_step_);
        least = std::min(least, std::hypot(trace.height(at) / (kPlantedHeight * leg_length_),
                                           slip / (kPlantedSlip * swing_step_)));
      }
    }
    return least;
  }

  /// Whether the feet end as they began, in height and in their distances from each other.
  [[nodiscard]] bool is_loop() const {
    const std::vector<glm::dvec3>& first = traces_[0].positions;
    return std::ranges::all_of(traces_, [&](const Trace& trace) {
      const double spread = glm::distance(trace.positions.back(), first.back()) -
                            glm::distance(trace.positions.front(), first.front());
      return std::hypot(spread, trace.height(steps_) - trace.height(0)) <
             kPlantedHeight * leg_length_;
    });
  }

  double leg_length_;
  std::size_t steps_;
  double step_seconds_;
  std::vector<Trace> traces_;
  glm::dvec3 ground_step_{0};
  double swing_step_ = 0;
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
    for (const FootMarker& plant : finder.find()) {
      clip.events.push_back(
          {"footstep", plant.time_seconds, plant.foot == Foot::kLeft ? "left" : "right"});
      clip.foot_markers.push_back(finder.toe_down(plant));
    }
    std::ranges::sort(clip.foot_markers, {}, [](const FootMarker& marker) {
      return std::pair(marker.time_seconds, marker.foot);
    });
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
