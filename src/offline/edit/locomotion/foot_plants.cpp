// A foot is planted while some point of it is low and moves with the ground. In a clip that plays
// in place the ground itself moves, like a treadmill.
#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <optional>

#include "offline/raw/chain.hpp"
#include "offline/raw/limits.hpp"
#include "offline/raw/root_track.hpp"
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

/// The lower-case words of a name: "mixamorig:LeftFoot" has "mixamorig", "left" and "foot".
std::string spaced_words(std::string_view name) {
  std::string words = " ";
  for (const unsigned char letter : name) {
    if (std::isalpha(letter) == 0 || std::isupper(letter) != 0) {
      words += ' ';
    }
    if (std::isalpha(letter) != 0) {
      words += static_cast<char>(std::tolower(letter));
    }
  }
  return words + ' ';
}

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts,
                             [&](auto part) { return text.find(part) != std::string_view::npos; });
}

/// The first joint of that side that is called a foot, or else the last but one of its leg.
JointIndex find_foot(const std::vector<RawJoint>& joints, Foot foot) {
  JointIndex leg = kNoJoint;
  for (JointIndex joint = 0; joint < static_cast<JointIndex>(joints.size()); ++joint) {
    const std::string words = spaced_words(joints[joint].name);
    const bool is_side = foot == Foot::kLeft ? has_any(words, {"left", " l ", " lfoot"})
                                             : has_any(words, {"right", " r ", " rfoot"});
    if (!is_side || has_any(words, {" ik ", " i k ", "pole", "target", "ctrl"})) {
      continue;
    }
    if (has_any(words, {"foot", "ankle"})) {
      return joint;
    }
    leg = has_any(words, {" leg"}) ? joints[joint].parent : leg;
  }
  return leg;
}

/// Where an ankle or a toe is at each sample.
struct Trace {
  Foot foot = Foot::kLeft;
  std::vector<glm::dvec3> positions{};
  double floor = 0;
  double rest_height = 0;  ///< Above `floor`.

  [[nodiscard]] double height(std::size_t at) const { return positions[at].y - floor; }
  [[nodiscard]] glm::dvec3 step(std::size_t at) const { return positions[at + 1] - positions[at]; }
};

struct Walker {
  std::array<JointIndex, 2> ankles{};
  double leg_length = 0;
};

class PlantFinder {
 public:
  PlantFinder(const RawCharacter& character, const RawClip& clip, const Walker& walker)
      : leg_length_(walker.leg_length),
        steps_(static_cast<std::size_t>(std::ceil(clip.duration_seconds * kRateHz))),
        step_seconds_(clip.duration_seconds / static_cast<double>(steps_)) {
    check_key_count(4 * static_cast<double>(steps_));
    for (const Foot foot : {Foot::kLeft, Foot::kRight}) {
      const JointIndex ankle = walker.ankles[static_cast<std::size_t>(foot)];
      add_trace(Chain(character, clip, ankle), clip, foot);
      const auto toe = std::ranges::find(character.joints, ankle, &RawJoint::parent);
      if (toe != character.joints.end()) {
        const auto index = static_cast<JointIndex>(toe - character.joints.begin());
        add_trace(Chain(character, clip, index), clip, foot);
        const double at_rest = model_matrices(character.joints, rest_pose(character))[index][3].y;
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
      const Place root = evaluate(clip.root_motion, time);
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

/// The two bones above an ankle; or, for a foot that hangs from the root, the skeleton's half.
double leg_length(const RawCharacter& character, JointIndex ankle) {
  const std::vector<glm::dmat4> model = model_matrices(character.joints, rest_pose(character));
  double length = 0;
  JointIndex joint = ankle;
  for (int bone = 0; bone < 2 && character.joints[joint].parent != kNoJoint; ++bone) {
    length += glm::distance(model[joint][3], model[character.joints[joint].parent][3]);
    joint = character.joints[joint].parent;
  }
  const double top = std::ranges::max(model, {}, [](auto& m) { return m[3].y; })[3].y;
  const double height = top - model[ankle][3].y;
  return length > height / 8 ? length : height / 2;
}

std::optional<Walker> find_walker(const FootPlantOptions& options, const RawCharacter& character) {
  const auto choose = [&character](const std::string& name, Foot foot) {
    return name.empty() ? find_foot(character.joints, foot) : require_joint(character, name);
  };
  const std::array ankles{choose(options.left_foot, Foot::kLeft),
                          choose(options.right_foot, Foot::kRight)};
  const bool has_feet = ankles[0] != kNoJoint && ankles[1] != kNoJoint;
  const double leg = has_feet ? leg_length(character, ankles[0]) : 0;
  if (std::isnormal(leg)) {
    return Walker{ankles, leg};
  }
  if (options.on_warning) {
    options.on_warning("found no left and right foot, so no foot plants; name the ankle joints");
  }
  return std::nullopt;
}

}  // namespace

void detect_foot_plants(const FootPlantOptions& options, RawCharacter& character) {
  const std::optional<Walker> walker = find_walker(options, character);
  if (!walker) {
    return;
  }
  for (RawClip& clip : character.clips) {
    if (!clip.foot_markers.empty() || clip.duration_seconds == 0) {
      continue;
    }
    const PlantFinder finder(character, clip, *walker);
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
  const std::optional<Walker> walker = find_walker(options, rig);
  if (!walker || !clip.root_motion.empty()) {
    return;
  }
  const float duration = clip.duration_seconds;
  const glm::dvec3 velocity =
      duration > 0 ? -PlantFinder(rig, clip, *walker).treadmill_velocity() : glm::dvec3(0);
  if (glm::length(velocity) >= kSlowestPace * walker->leg_length) {
    store_keys({{}, {duration, {velocity * static_cast<double>(duration)}}}, clip.root_motion);
  } else if (options.on_warning) {
    options.on_warning("clip '" + clip.name + "' does not walk or run in place, so has no pace");
  }
}

}  // namespace osteon
