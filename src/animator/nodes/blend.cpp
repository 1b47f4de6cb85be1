#include <cmath>

#include "animator/blend_space.hpp"
#include "animator/nodes/nodes.hpp"
#include "animator/phase.hpp"
#include "osteon/vector_math.hpp"

namespace osteon::animation {
namespace {

const format::GraphBlend& space_of(const Instance& self, const Mix& mix) noexcept {
  return self.graph->blends[mix.node->data];
}

Pacings pacings_of(const Instance& self, const Player& player) noexcept {
  return {player.mix, player.track.loop, space_of(self, player.mix).sync};
}

Vec3 mean_velocity(const format::Clip& clip) noexcept {
  const root_track::RootKeys& keys = clip.root_keys;
  if (keys.count == 0 || clip.duration_seconds == 0) {
    return {};
  }
  return (keys[keys.count - 1].transform.translation - keys[0].transform.translation) /
         clip.duration_seconds;
}

/// Clips in step mix the length of a stride and its duration. Their velocities mix instead if each
/// weighs in by its cadence.
void weigh_by_cadence(Sync sync, const Player& player) noexcept {
  std::array<float, kMaxParts> shares{};
  float total = 0;
  float weight = 0;
  const std::span<Part> parts = player.mix.parts();
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const Pacing pacing(*parts[part].clip.data, player.track.loop, sync);
    if (const auto cycle = static_cast<float>(pacing.cycle_seconds());
        !pacing.runs_free() && cycle > 1e-6F) {
      shares[part] = parts[part].weight * (1 / cycle);
      total += shares[part];
      weight += parts[part].weight;
    }
  }
  const float scale = weight / total;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    parts[part].weight = shares[part] > 0 ? shares[part] * scale : parts[part].weight;
  }
}

/// How much faster to play for the speed that is asked for.
OSTEON_OUT_OF_LINE float rate_for(const Instance& self, const Mix& mix,
                                  const format::BlendPosition& wanted) noexcept {
  const format::GraphBlend& space = space_of(self, mix);
  Vec3 velocity;
  format::BlendPosition placed{0, 0};
  for (const Part& part : mix.parts()) {
    const format::BlendPoint& point = self.graph->points[space.points.first + part.point];
    velocity += mean_velocity(*part.clip.data) * part.weight;
    placed = {placed.x + point.x * part.weight, placed.y + point.y * part.weight};
  }
  const auto [x, y] = space.pace == format::Pace::kBeyond ? wanted : placed;
  const float speed = length(velocity);
  return speed > 1e-6F ? static_cast<float>(std::clamp(std::sqrt(x * x + y * y) / speed, 0.5, 2.0))
                       : 1;
}

bool has_event(const ClipRef& clip, std::string_view name) noexcept {
  return std::any_of(clip.data->events.begin(), clip.data->events.end(),
                     [&](const format::Event& event) {
                       return std::string_view(clip.data->event_text.data() + event.text_offset,
                                               event.name_size) == name;
                     });
}

/// Whether the nearest event of that name has been passed.
bool has_passed(const Clip& clip, std::string_view name, double seconds, Loop loop) noexcept {
  const double duration = clip.duration_seconds();
  double nearest = kMaxPosition;
  for (std::uint32_t index = 0; index < clip.event_count(); ++index) {
    const Event event = clip.event(index);
    double ahead = event.time_seconds - seconds;
    if (loop == Loop::kRepeat && std::abs(ahead) > duration / 2) {
      ahead -= std::copysign(duration, ahead);
    }
    nearest = event.name == name && std::abs(ahead) < std::abs(nearest) ? ahead : nearest;
  }
  return nearest <= 0;
}

/// Of the clips in step that have events of one name, the heaviest gives them. Two clips have them
/// at other times, though, so one takes over from another only when both have passed the same.
/// Until then the old one stands in for it. `Track::variant` is its point, plus 1.
class EventSources {
 public:
  EventSources(const Instance& self, const Player& player, const Pacings& pacings) noexcept
      : mix_(player.mix) {
    for (std::size_t index = 0; index < pacings.count; ++index) {
      const Part& part = mix_.part_slots[index];
      if (!pacings.parts[index].runs_free() && part.clip.data->events.count > 0 &&
          (heir_ == nullptr || part.weight > heir_->weight)) {
        heir_ = &part;
      }
    }
    const auto variant = static_cast<std::uint16_t>(heir_ != nullptr ? heir_->point + 1 : 0);
    if (variant != player.track.variant && !must_wait(self, player)) {
      player.track.variant = variant;
    }
  }

  /// For one of the mix's parts, or the stand-in.
  struct Turn {
    const EventSources& sources;
    const Part& part;

    [[nodiscard]] EventFilter filter() const noexcept {
      return {[](const void* context, std::string_view name) {
                const Turn& turn = *static_cast<const Turn*>(context);
                return turn.sources.gives(turn.part, name);
              },
              this};
    }
  };

  Part stand_in;  ///< It has no clip if none is needed.

 private:
  OSTEON_OUT_OF_LINE bool must_wait(const Instance& self, const Player& player) noexcept {
    const format::GraphBlend& space = space_of(self, mix_);
    const Track& track = player.track;
    if (heir_ == nullptr || track.variant - 1U >= space.points.count || track.started == 0) {
      return false;
    }
    const ClipRef old =
        self.clips.slot(self.graph->points[space.points.first + track.variant - 1].clip);
    if (old.data == nullptr) {
      return false;
    }
    const auto seconds_in = [&](const ClipRef& clip) {
      return Pacing(*clip.data, track.loop, space.sync)
          .time_at(track.position, player.clock_seconds)
          .seconds;
    };
    for (std::uint32_t index = 0; index < old.data->events.count; ++index) {
      const std::string_view name = old.clip().event(index).name;
      if (has_event(heir_->clip, name) &&
          has_passed(old.clip(), name, seconds_in(old), track.loop) !=
              has_passed(heir_->clip.clip(), name, seconds_in(heir_->clip), track.loop)) {
        stand_in = {old, heir_->weight};
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool gives(const Part& part, std::string_view name) const noexcept {
    const Part* best = nullptr;
    for (const Part& own : mix_.parts()) {
      best =
          (best == nullptr || own.weight > best->weight) && has_event(own.clip, name) ? &own : best;
    }
    const bool is_replaced =
        best == heir_ && stand_in.clip.data != nullptr && has_event(stand_in.clip, name);
    return &part == (is_replaced ? &stand_in : best);
  }

  const Mix& mix_;
  const Part* heir_ = nullptr;
};

}  // namespace

void BlendNode::choose(const Instance& self, const Player& player) noexcept {
  Mix& mix = player.mix;
  const format::GraphBlend& space = space_of(self, mix);
  const bool is_paced = space.pace != format::Pace::kNone;
  format::BlendPosition wanted = format::position_of(space, self.values);
  if (is_paced && self.fit != nullptr) {
    wanted = {wanted.x / self.fit->scale, wanted.y / self.fit->scale};
  }
  const format::BlendMix found = format::mix_of(*self.graph, space, wanted);
  std::uint8_t count = 0;
  float total = 0;
  for (std::size_t index = 0; index < found.count; ++index) {
    const ClipRef clip =
        self.clips.slot(self.graph->points[space.points.first + found.points[index]].clip);
    if (clip.data != nullptr) {
      Part& part = mix.part_slots[count++];
      part.clip = clip;
      part.weight = found.weights[index];
      part.point = found.points[index];
      total += part.weight;
    }
  }
  mix.part_count = count;
  for (std::size_t part = 0; count < found.count && part < count; ++part) {
    mix.part_slots[part].weight /= total;
  }
  // The asset's own clips lie at their velocities already.
  const bool may_stray =
      space.pace == format::Pace::kBeyond || (is_paced && self.clips.table != nullptr);
  mix.rate = may_stray ? rate_for(self, mix, wanted) : 1;
  if (is_paced && count > 1 && space.sync != Sync::kOff) {
    weigh_by_cadence(space.sync, player);
  }
}

void BlendNode::place(const Instance& self, const Player& player) noexcept {
  const Pacings pacings = pacings_of(self, player);
  for (std::size_t part = 0; part < pacings.count; ++part) {
    player.mix.part_slots[part].time_seconds = static_cast<float>(
        pacings.parts[part].time_at(player.track.position, player.clock_seconds).seconds);
  }
}

double BlendNode::length_seconds(const Instance& self, const Player& player) noexcept {
  return pacings_of(self, player).cycle_seconds;
}

double BlendNode::time_seconds(const Instance& self, const Player& player) noexcept {
  const Track& track = player.track;
  const double length = length_seconds(self, player);
  const double time =
      space_of(self, player.mix).sync != Sync::kOff ? track.position * length : track.position;
  if (track.loop == Loop::kOnce || length == 0) {
    return time;
  }
  const double lap = std::floor(time / length);
  return track.loop == Loop::kPingPong && std::fmod(lap, 2) != 0 ? (lap + 1) * length - time
                                                                 : time - lap * length;
}

void BlendNode::seek(const Instance& self, double seconds, const Player& player) noexcept {
  const double length = length_seconds(self, player);
  const double time = std::clamp(seconds, 0.0, length);
  player.track.position =
      space_of(self, player.mix).sync != Sync::kOff && length > 0 ? time / length : time;
  player.clock_seconds = time;
}

double BlendNode::step(double seconds, const Player& player, const TrackOutput& output) noexcept {
  const Instance& self = output.self;
  Track& track = player.track;
  const bool is_synced = space_of(self, player.mix).sync != Sync::kOff;
  const Pacings pacings = pacings_of(self, player);
  const EventSources sources(self, player, pacings);
  const double from = track.position;
  const double clock_from = player.clock_seconds;
  track.position = pacings.position_after(from, seconds, track.loop, is_synced);
  player.clock_seconds = std::clamp(clock_from + seconds, -kMaxPosition, kMaxPosition);
  const auto cross = [&](const Pacing& pacing) {
    TimeSpan span = pacing.span(pacing.time_at(from, clock_from),
                                pacing.time_at(track.position, player.clock_seconds), seconds < 0);
    span.began = track.started == 0 && seconds != 0;
    return span;
  };
  for (std::size_t index = 0; index < pacings.count; ++index) {
    Part& part = player.mix.part_slots[index];
    const TimeSpan span = cross(pacings.parts[index]);
    const EventSources::Turn turn{sources, part};
    part.time_seconds = static_cast<float>(span.to_seconds);
    report(part, span, is_synced ? turn.filter() : EventFilter{}, output);
  }
  if (is_synced && sources.stand_in.clip.data != nullptr && output.event_weight != 0) {
    const EventSources::Turn turn{sources, sources.stand_in};
    report_events(sources.stand_in,
                  cross({*sources.stand_in.clip.data, track.loop, space_of(self, player.mix).sync}),
                  turn.filter(), output);
  }
  track.started = seconds != 0 ? 1 : track.started;
  // Only an absurd step gets this far, where a frame would be lost in rounding.
  constexpr double kFar = 1e10;
  if (std::max(std::abs(track.position), std::abs(player.clock_seconds)) > kFar) {
    player.clock_seconds = std::fmod(player.clock_seconds, kFar);
    track.position = std::fmod(track.position, kFar);
  }
  const double cycle = pacings.cycle_seconds;
  return cycle > 0 ? std::abs(seconds) / cycle : kMaxPosition;
}

std::optional<double> BlendNode::stride(const Instance& self, const Player& player) noexcept {
  const Pacings pacings = pacings_of(self, player);
  const bool has_steps = std::any_of(pacings.parts.data(), pacings.parts.data() + pacings.count,
                                     [](const Pacing& own) { return own.has_steps(); });
  return has_steps ? std::optional(player.track.position - std::floor(player.track.position))
                   : std::nullopt;
}

bool BlendNode::set_stride(const Instance& self, double phase, const Player& player) noexcept {
  const bool has_stride =
      space_of(self, player.mix).sync == Sync::kMarkers && player.track.loop == Loop::kRepeat;
  if (has_stride) {
    player.track.position = phase;
  }
  return has_stride;
}

}  // namespace osteon::animation
