// Scales the travel and the stride together, toward a wanted speed at the same cadence.
#include "animator/nodes/legs.hpp"
#include "animator/phase.hpp"
#include "osteon/vector_math.hpp"

namespace osteon::animation {
namespace {

/// A clip's pace is its mean velocity this long either side of its time, which evens out a stride.
constexpr double kPaceRadiusSeconds = 0.5;
/// In metres a second. Toward standing still there is no stride to scale.
constexpr float kSlowestStride = 0.3F;

struct Stride {
  Vec3 direction{};
  float stretch = 0;  ///< The scale, less 1.
};

Vec3 pace_of(const Part& part, Loop loop) noexcept {
  const double duration = part.clip.data->duration_seconds;
  Vec3 travel;
  double seconds = 0;
  for (const double step : {kPaceRadiusSeconds, -kPaceRadiusSeconds}) {
    const TimeSpan span = Playhead{part.time_seconds}.advance(
        step, duration, loop == Loop::kRepeat ? loop : Loop::kOnce);
    travel += root_motion(part.clip.clip(), span).translation * (step > 0 ? 1.0F : -1.0F);
    seconds += std::abs(span.wraps > 0 ? step : span.to_seconds - span.from_seconds);
  }
  return seconds > 0 ? travel / static_cast<float>(seconds) : Vec3{};
}

/// Seconds of the part's clip in a second of play.
double rate_of(const Instance& self, const Layer& layer, std::size_t track,
               const Part& part) noexcept {
  const Mix& mix = layer.mixes[track];
  const double speed = mix.kind == format::NodeKind::kScrub ? 0 : speed_of(self, layer, track);
  const Sync sync =
      mix.kind == format::NodeKind::kBlend ? self.graph->blends[mix.node->data].sync : Sync::kOff;
  if (sync == Sync::kOff) {
    return speed;
  }
  const Pacings pacings(mix, layer.state->tracks[track].loop, sync);
  const Pacing& own = pacings.parts[static_cast<std::size_t>(&part - mix.part_slots.data())];
  return own.runs_free() || pacings.cycle_seconds == 0
             ? speed
             : speed * own.cycle_seconds() / pacings.cycle_seconds;
}

Stride stride_for(const Instance& self, const format::GraphNode& node) noexcept {
  const auto& own = self.graph->settings_of<format::StrideWarpSettings>(node);
  RootMotion pace;
  for_each_clip_of_the_feet(
      self, [&](Layer& layer, std::size_t track, const Part& part, float share) {
        const double rate = std::clamp(rate_of(self, layer, track, part), -1e6, 1e6);
        pace.translation +=
            pace_of(part, layer.state->tracks[track].loop) * (share * static_cast<float>(rate));
      });
  if (self.fit != nullptr) {
    fit_motion(*self.fit, pace);
  }
  const Space space = self.skeleton.space();
  const Vec3 velocity = reject(pace.translation, unit_vector(space.up));
  const float played = length(velocity);
  if (played == 0 || !std::isfinite(played)) {
    return {};
  }
  const float moving = played / (kSlowestStride * static_cast<float>(space.units_per_metre));
  const float stretch =
      std::clamp(std::abs(self.values[own.speed]) / played - 1, -own.limit, own.limit);
  return {velocity / played, stretch * std::min(moving, 1.0F) * warp_weight(self, own.legs.weight)};
}

}  // namespace

void StrideWarpNode::steer(const format::GraphNode& node, Instance& self) noexcept {
  const auto [direction, stretch] = stride_for(self, node);
  self.motion.translation += direction * (dot(self.motion.translation, direction) * stretch);
}

void StrideWarpNode::solve(const Solving& solving) noexcept {
  if (const std::optional<LegPair> legs = LegPair::of(solving)) {
    const Stride stride = stride_for(solving.self, solving.node);
    // Only a stretch about a point that travels with the root keeps a planted foot still.
    const auto offset = [&](std::size_t side) {
      return stride.direction * (dot(legs->toe(side), stride.direction) * stride.stretch);
    };
    legs->move_toes({offset(0), offset(1)});
  }
}

}  // namespace osteon::animation
