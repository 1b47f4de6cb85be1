#include "offline/edit/retarget/feet.hpp"

#include <algorithm>
#include <cmath>

namespace osteon {
namespace {

// Lengths are in legs.
constexpr double kNearGround = 0.08;     // Below this, a foot is as high as the scaled source's.
constexpr double kInTheAir = 0.4;        // Above this, its height is left alone.
constexpr double kRelaxTravel = 0.2;     // A correction fades by 1/e while the foot moves this far.
constexpr double kStillPerSecond = 0.2;  // A slower foot counts as planted.
constexpr double kMostDrop = 0.1;
constexpr double kDropSeconds = 0.15;

glm::dvec3 ball_of(const RigidTransform& foot, const LegAnatomy& leg) {
  return foot.translation + foot.rotation * leg.ball;
}

double height_of(const RigidTransform& foot, const LegAnatomy& leg, const glm::dvec3& up) {
  return std::min(glm::dot(foot.translation, up) - leg.ankle_level,
                  glm::dot(ball_of(foot, leg), up) - leg.ball_level);
}

/// What happens to a foot between two keys.
struct Step {
  glm::dvec3 slip{0};  // The level move that makes the target's foot move as the source's does.
  double kept = 1;     // The share of the correction that outlasts the step.
};

std::vector<Step> measure_steps(std::span<const FeetKey> keys, std::size_t side,
                                const LegAnatomy& own, const Anatomy& target) {
  const LegAnatomy& other = target.legs[side];
  const glm::dvec3 up = target.up();
  std::vector<Step> steps(keys.size() - 1);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const FeetKey& from = keys[i];
    const FeetKey& to = keys[i + 1];
    const glm::dvec3 ankle = to.source[side].translation - from.source[side].translation;
    const glm::dvec3 ball = ball_of(to.source[side], own) - ball_of(from.source[side], own);
    const glm::dvec3 other_ankle = to.target[side].translation - from.target[side].translation;
    const glm::dvec3 other_ball =
        ball_of(to.target[side], other) - ball_of(from.target[side], other);
    // The foot pivots on whichever end moves less, and on the ankle if that is all but still.
    const double still = kStillPerSecond * target.leg_length * (to.time - from.time);
    const double on_ball = glm::dot(ankle, ankle) /
                           (glm::dot(ankle, ankle) + glm::dot(ball, ball) + still * still + 1e-30);
    const double travel = std::max(0.0, std::min(glm::length(ankle), glm::length(ball)) - still);
    steps[i] = {across(glm::mix(ankle - other_ankle, ball - other_ball, on_ball), up),
                std::exp(-travel / (kRelaxTravel * target.leg_length))};
  }
  return steps;
}

/// Sums the slips forwards and backwards in time. Either sum holds a still foot still; their mean
/// shares the correction between landing and lifting.
std::vector<glm::dvec3> level_corrections(std::span<const Step> steps, bool loops) {
  const std::size_t count = steps.size();
  std::vector<glm::dvec3> result(count + 1, glm::dvec3(0));
  glm::dvec3 forwards(0);
  glm::dvec3 backwards(0);
  for (int lap = loops ? 0 : 1; lap < 2; ++lap) {
    const double weight = lap * 0.5;  // A loop's first lap only finds where it starts.
    result.front() += forwards * weight;
    result.back() += backwards * weight;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t mirror = count - 1 - i;
      forwards = (forwards + steps[i].slip) * steps[i].kept;
      backwards = (backwards - steps[mirror].slip) * steps[mirror].kept;
      result[i + 1] += forwards * weight;
      result[mirror] += backwards * weight;
    }
  }
  const glm::dvec3 gap = result.back() - result.front();
  for (std::size_t i = 1; loops && i <= count; ++i) {
    result[i] -= gap * (static_cast<double>(i) / static_cast<double>(count));
  }
  return result;
}

/// Starts each drop early and ends it late, so that the hips do not jerk.
void ease_drops(std::span<const FeetKey> keys, std::span<const double> needed, bool loops,
                std::vector<FeetFix>& fixes) {
  const auto count = std::ssize(keys);
  const double duration = keys.back().time;
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    for (const std::ptrdiff_t way : {-1, 1}) {
      for (std::ptrdiff_t j = i; needed[i] > 0 && std::abs(j - i) < count; j += way) {
        const std::ptrdiff_t wrapped = (j + count) % count;
        const double apart = std::abs(keys[wrapped].time - keys[i].time);
        const double gap = wrapped == j ? apart : duration - apart;
        if (gap >= kDropSeconds || (wrapped != j && !loops)) {
          break;
        }
        fixes[wrapped].hips_drop = std::max(
            fixes[wrapped].hips_drop, needed[i] * (1 - glm::smoothstep(0.0, kDropSeconds, gap)));
      }
    }
  }
}

}  // namespace

std::vector<FeetFix> plan_feet(std::span<const FeetKey> keys,
                               const std::array<LegAnatomy, 2>& source, const Anatomy& target,
                               bool loops) {
  const glm::dvec3 up = target.up();
  const double length = target.leg_length;
  std::vector<FeetFix> fixes(keys.size());
  std::vector<double> drops(keys.size());
  for (std::size_t side = 0; side < 2; ++side) {
    const std::vector<glm::dvec3> level =
        level_corrections(measure_steps(keys, side, source[side], target), loops);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const RigidTransform& foot = keys[i].target[side];
      const double wanted = height_of(keys[i].source[side], source[side], up);
      const double grounded = 1 - glm::smoothstep(kNearGround, kInTheAir, wanted / length);
      const double lift = grounded * (wanted - height_of(foot, target.legs[side], up));
      fixes[i].ankles[side] = level[i] + up * lift;

      const glm::dvec3 span = keys[i].thighs[side] - foot.translation - fixes[i].ankles[side];
      const double limit = std::max(length, glm::distance(keys[i].thighs[side], foot.translation));
      const double aside = glm::length(across(span, up));
      const double drop =
          glm::dot(span, up) - std::sqrt(std::max(0.0, limit * limit - aside * aside));
      drops[i] = std::max(drops[i], grounded * std::min(drop, kMostDrop * length));
    }
  }
  ease_drops(keys, drops, loops, fixes);
  return fixes;
}

void reach(const Anatomy& anatomy, const LegAnatomy& leg, const glm::dvec3& goal, ModelPose& pose) {
  const glm::dvec3 upper = pose[leg.shin].translation - pose[leg.thigh].translation;
  const glm::dvec3 lower = pose[leg.foot].translation - pose[leg.shin].translation;
  const glm::dvec3 wanted = goal - pose[leg.thigh].translation;
  const double product = glm::length(upper) * glm::length(lower);
  if (!(product > 0)) {
    return;
  }
  // Bending about the thigh's own hinge never flips the knee. About it, the squared reach is
  // `fixed + 2 * radii * cos(bend)`.
  const glm::dvec3 hinge =
      pose[leg.thigh].rotation * (glm::conjugate(anatomy.t_pose[leg.thigh]) * kBodyLeft);
  const glm::dvec3 normal = glm::cross(upper, lower) / product;
  const glm::dvec3 axis =
      direction_of(hinge * 0.2 + normal * std::max(0.0, glm::dot(direction_of(normal), hinge)));
  const glm::dvec3 a = across(upper, axis);
  const glm::dvec3 b = across(lower, axis);
  const double fixed = glm::dot(upper + lower, upper + lower) - 2 * glm::dot(a, b);
  const double radii = std::max(glm::length(a) * glm::length(b), 1e-9 * product);
  const double bend = std::atan2(glm::dot(glm::cross(a, b), axis), glm::dot(a, b));
  const double needed =
      std::acos(std::clamp((glm::dot(wanted, wanted) - fixed) / (2 * radii), -1.0, 1.0));
  // A knee that the source bends backwards comes forwards only as the leg is made to fold.
  const double freedom = bend >= 0 ? 1 : glm::smoothstep(0.0, 0.2, needed + bend);
  const glm::dquat knee = glm::angleAxis((needed - bend) * freedom, axis);
  const glm::dquat hip = swing(upper + knee * lower, wanted);
  pose[leg.thigh].rotation = hip * pose[leg.thigh].rotation;
  pose[leg.shin].rotation = hip * knee * pose[leg.shin].rotation;
}

}  // namespace osteon
