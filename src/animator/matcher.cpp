#include "animator/matcher.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "animator/nodes/nodes.hpp"
#include "osteon/vector_math.hpp"

namespace osteon {
namespace animation {
namespace {

using format::kMatchFrameRate;
using format::kPathPoints;
using matching::kNoFrame;

/// Turns what the game says of a body into what it means for the skeleton that plays.
Vec3 from_body(const Instance& self, const Vec3& v) noexcept {
  return self.fit != nullptr ? rotate(conjugate(self.fit->turn), v) / self.fit->scale : v;
}

Vec3 to_body(const Instance& self, const Vec3& v) noexcept {
  return self.fit != nullptr ? rotate(self.fit->turn, v) * self.fit->scale : v;
}

float yaw_toward(const Vec3& ground) noexcept {
  return to_rotation_vector(rotation_about({0, 1, 0}, {0, 0, 1}, ground)).y;
}

/// A Matcher, with what it needs of the graph and the parameters.
class Pilot {
 public:
  Pilot(const Instance& self, Matcher& matcher) noexcept
      : self_(self),
        matcher_(matcher),
        database_(*matcher.database),
        steering_(*matcher.steering),
        settings_(self.graph->settings_of<format::MatchSettings>(*matcher.node)),
        ground_(self.clips.asset.skeleton().space()),
        stick_(read_stick()) {}

  void start(Track& track) const noexcept {
    // The pose half is the library's mean, but for how fast the body goes.
    matching::Query query;
    const Vec3 velocity = turned(steering_.velocity, -heading());
    for_each_velocity([&](std::size_t first) { put(velocity, first, query.features); });
    put_path(query.features);
    go_to(matching::search(database_, choose_tree(), query, self_.simd).frame, track);
    steering_.seconds_to_search = settings_.interval;
    steering_.searched_for = stick_;
  }

  [[nodiscard]] bool is_search_due() const noexcept {
    constexpr float kSharpMetresASecond = 0.5F;
    constexpr float kSharpRadians = 0.5F;
    const Stick& last = steering_.searched_for;
    return steering_.seconds_to_search <= kSameMoment ||
           distance(stick_.velocity, last.velocity) > kSharpMetresASecond * database_.metre ||
           std::abs(wrapped(stick_.facing - last.facing)) > kSharpRadians;
  }

  /// Returns the frame to jump to, if it is worth leaving the track's own.
  [[nodiscard]] std::uint32_t search(const Track& track, double speed) const noexcept {
    constexpr std::uint32_t kNearFrames = kMatchFrameRate / 3;
    steering_.seconds_to_search = settings_.interval;
    steering_.searched_for = stick_;
    const std::size_t take = take_of(track);
    const std::uint32_t first = database_.takes[take].first_frame;
    const std::uint32_t end = database_.end_frame(take);
    const std::uint32_t own = frame_of(track);
    matching::Query query;
    for (std::size_t index = format::kFirstHips; index < database_.scales.count; ++index) {
      query.features[index] = std::clamp<std::int16_t>(database_.feature(own, index),
                                                       -format::kMaxFeature, format::kMaxFeature);
    }
    put_path(query.features);
    catch_up(own, query.features);
    matcher_.wanted = query.features;
    matcher_.stayed_frame = matcher_.chosen_frame = own;

    const format::MatchTree& tree = choose_tree();
    const bool runs_out =
        database_.takes[take].loops == 0 &&
        end - 1 - own <= (settings_.interval * std::abs(speed) + 0.05) * kMatchFrameRate;
    const bool must_leave = runs_out || tags_of(take) != tree.tags;
    if (!must_leave) {
      const float saving = cost_of(own).total() - settings_.jump_cost;
      if (saving <= 0) {
        return kNoFrame;
      }
      query.most_cost = static_cast<std::uint32_t>(
          std::min(saving * format::kFeatureSteps * format::kFeatureSteps, 2e9F));
    }
    // A jump within a cycle would only stutter.
    const std::uint32_t reach = database_.takes[take].loops != 0 ? end - first : kNearFrames;
    query.first_skipped = own - std::min(own - first, reach);
    query.skipped_count = std::min(own + reach + 1, end) - query.first_skipped;
    std::uint32_t found = matching::search(database_, tree, query, self_.simd).frame;
    if (found == kNoFrame && must_leave) {
      query.skipped_count = 0;
      found = matching::search(database_, tree, query, self_.simd).frame;
    }
    if (found == kNoFrame && database_.takes[take].loops != 0) {
      found = find_nearer_cycle(own, tree.tags);
    }
    matcher_.chosen_frame = found != kNoFrame ? found : own;
    return found;
  }

  void go_to(std::uint32_t frame, Track& track) const noexcept {
    frame = frame == kNoFrame ? 0 : frame;  // Only a damaged file has no match at all.
    const std::size_t take = take_at(frame);
    track.variant = static_cast<std::uint16_t>(take);
    track.position =
        static_cast<double>(frame - database_.takes[take].first_frame) / kMatchFrameRate;
    track.started = 1;
  }

  /// Moves the capsule on, and corrects the root's `motion` over the same time.
  void steer(float seconds, RootMotion& motion) const noexcept {
    steering_.follow(stick_, settings_.half_life, seconds);
    steering_.seconds_to_search -= seconds;
    const Stance step{ground_.flatten(motion.translation), ground_.yaw_of(motion.rotation)};
    steering_.gap =
        settings_.tether > 0 ? steering_.gap - turned(step.position, heading()) : Vec3{};
    const Stance pull = steering_.pull(step, heading(), database_.metre, seconds);
    motion = {motion.translation + ground_.lift(pull.position),
              ground_.rotation(pull.yaw) * motion.rotation};
    matcher_.turn += step.yaw + pull.yaw;
  }

  [[nodiscard]] double seconds_to_search() const noexcept {
    return std::clamp(steering_.seconds_to_search, kSameMoment, settings_.interval);
  }
  [[nodiscard]] float fade_seconds() const noexcept { return settings_.fade; }

  [[nodiscard]] MatchReport report(const Track& track) const noexcept {
    const auto point = [this](const Vec3& position, const Vec3& facing) {
      return PathPoint{to_body(self_, ground_.lift(position)),
                       normalize(to_body(self_, ground_.lift(facing)))};
    };
    const auto stance_point = [&](const Stance& own) {
      return point(own.position, turned({0, 0, 1}, own.yaw));
    };
    MatchReport report;
    report.wanted.now =
        stance_point({turned(steering_.gap, -heading()), steering_.facing - heading()});
    report.matched.now = stance_point({});
    for (std::size_t index = 0; index < kPathPoints; ++index) {
      report.wanted.ahead[index] = stance_point(wanted_at(index));
      report.matched.ahead[index] =
          point(stored(frame_of(track), 2 * index),
                stored(frame_of(track), format::kFirstFacing + 2 * index));
    }
    if (const std::uint32_t frame = matcher_.chosen_frame; frame != kNoFrame) {
      const format::MatchTake& take = database_.takes[take_at(frame)];
      report.searched = true;
      report.jumped = frame != matcher_.stayed_frame;
      report.clip = self_.clips.slot(take.clip).name();
      report.time_seconds = static_cast<float>(frame - take.first_frame) / kMatchFrameRate;
      report.cost = cost_of(frame);
      report.cost_of_staying = cost_of(matcher_.stayed_frame);
    }
    return report;
  }

 private:
  static constexpr float kSameMoment = 1e-4F;

  [[nodiscard]] float heading() const noexcept { return steering_.heading + matcher_.turn; }
  [[nodiscard]] std::size_t first_velocity() const noexcept {
    return format::kFirstJoint + (database_.scales.count - format::kFirstJoint) / 2;
  }

  [[nodiscard]] Stick read_stick() const noexcept {
    const auto value = [this](std::uint32_t parameter) {
      return std::clamp(self_.values[parameter], -format::kMaxGraphNumber, format::kMaxGraphNumber);
    };
    // The parameters are the two level axes, in their order.
    const Vec3 up = unit_vector(self_.skeleton.space().up);
    const std::span<const std::uint32_t> axes = settings_.velocity.of(self_.graph->settings);
    const float first = axes.empty() ? 0 : value(axes.front());
    const float second = axes.empty() ? 0 : value(axes.back());
    const Vec3 level = up.y != 0 ? Vec3{first, 0, second} : Vec3{first, second, 0};
    const Vec3 velocity =
        ground_.flatten(from_body(self_, up.x != 0 ? Vec3{0, first, second} : level));
    if (settings_.facing.count > 0) {
      const float degrees =
          std::remainder(value(self_.graph->settings[settings_.facing.first]), 360.0F);
      return {velocity, degrees * (std::numbers::pi_v<float> / 180)};
    }
    const bool moves = length(velocity) > 0.05F * database_.metre;
    return {velocity, moves ? yaw_toward(velocity) : steering_.facing};
  }

  [[nodiscard]] Stance wanted_at(std::size_t point) const noexcept {
    if (steering_.has_path != 0) {
      return steering_.path[point];
    }
    return steering_.predict(stick_, settings_.half_life, heading(),
                             static_cast<float>(point + 1) / kPathPoints);
  }

  void put(const Vec3& ground, std::size_t first, matching::Features& features) const noexcept {
    features[first] = matching::quantize(database_.scales[first], ground.x);
    features[first + 1] = matching::quantize(database_.scales[first + 1], ground.z);
  }

  [[nodiscard]] Vec3 stored(std::uint32_t frame, std::size_t first) const noexcept {
    const auto value = [&](std::size_t index) {
      const auto [mean, steps] = database_.scales[index];
      return mean + (steps > 1e-9F ? database_.feature(frame, index) / steps : 0);
    };
    return {value(first), 0, value(first + 1)};
  }

  /// Carries the pose along at the capsule's velocity, once it has fallen well behind. Otherwise a
  /// library that lacks a start would find standing still cheaper than any jump, for ever.
  void catch_up(std::uint32_t frame, matching::Features& features) const noexcept {
    constexpr float kUsualLagMetresASecond = 0.4F;
    const Vec3 lag = turned(steering_.velocity, -heading()) - stored(frame, format::kFirstHips);
    const float share =
        std::min(2 * length(lag) / (kUsualLagMetresASecond * database_.metre) - 2, 1.0F);
    if (share > 0) {
      for_each_velocity(
          [&](std::size_t first) { put(stored(frame, first) + lag * share, first, features); });
    }
  }

  /// No cycle leads into another, so waiting never makes the change of pose cheaper. A cycle that
  /// keeps to the path much better is therefore entered at whatever moment suits the pose best.
  [[nodiscard]] std::uint32_t find_nearer_cycle(std::uint32_t own,
                                                std::uint32_t tags) const noexcept {
    constexpr float kLeastMissMetres = 0.25F;
    constexpr std::size_t kLast = kPathPoints - 1;
    const Vec3 wanted = wanted_at(kLast).position;
    const auto miss = [&](std::uint32_t frame) {
      return distance(stored(frame, 2 * kLast), wanted);
    };
    float least = miss(own) * 0.75F;
    if (miss(own) < kLeastMissMetres * database_.metre) {
      return kNoFrame;
    }
    std::uint32_t first = kNoFrame;
    std::uint32_t end = kNoFrame;
    for (std::size_t take = 0; take < database_.takes.count; ++take) {
      const format::MatchTake& other = database_.takes[take];
      if (other.loops != 0 && miss(other.first_frame) < least && take != take_at(own) &&
          tags_of(take) == tags) {
        first = other.first_frame;
        end = database_.end_frame(take);
        least = miss(first);
      }
    }
    std::uint32_t best = first;
    for (std::uint32_t frame = first; frame < end; ++frame) {
      best = cost_of(frame).total() < cost_of(best).total() ? frame : best;
    }
    return best;
  }

  void for_each_velocity(const auto& visit) const noexcept {
    visit(format::kFirstHips);
    for (std::size_t first = first_velocity(); first + 2 < database_.scales.count; first += 3) {
      visit(first);
    }
  }

  void put_path(matching::Features& features) const noexcept {
    for (std::size_t point = 0; point < kPathPoints; ++point) {
      const Stance wanted = wanted_at(point);
      put(wanted.position, 2 * point, features);
      put(turned({0, 0, 1}, wanted.yaw), format::kFirstFacing + 2 * point, features);
    }
  }

  [[nodiscard]] MatchCost cost_of(std::uint32_t frame) const noexcept {
    const auto sum = [&](std::size_t first, std::size_t end) {
      std::int64_t total = 0;
      for (std::size_t index = first; index < end; ++index) {
        const std::int64_t gap = database_.feature(frame, index) - matcher_.wanted[index];
        total += gap * gap;
      }
      return static_cast<float>(total) / (format::kFeatureSteps * format::kFeatureSteps);
    };
    return {sum(0, format::kFirstFacing), sum(format::kFirstFacing, format::kFirstHips),
            sum(format::kFirstHips, format::kFirstJoint),
            sum(format::kFirstJoint, first_velocity()),
            sum(first_velocity(), database_.scales.count)};
  }

  [[nodiscard]] std::size_t take_of(const Track& track) const noexcept {
    return std::min<std::size_t>(track.variant, database_.takes.count - 1);
  }

  [[nodiscard]] std::size_t take_at(std::uint32_t frame) const noexcept {
    const auto* after =
        std::partition_point(database_.takes.begin(), database_.takes.end(),
                             [frame](const auto& take) { return take.first_frame <= frame; });
    return static_cast<std::size_t>(after - database_.takes.begin()) - 1;
  }

  [[nodiscard]] std::uint32_t frame_of(const Track& track) const noexcept {
    const std::uint32_t first = database_.takes[take_of(track)].first_frame;
    const double last = database_.end_frame(take_of(track)) - 1 - first;
    return first + static_cast<std::uint32_t>(
                       std::clamp(track.position * kMatchFrameRate + 0.5, 0.0, last));
  }

  [[nodiscard]] std::uint32_t tags_of(std::size_t take) const noexcept {
    return format::tag_bits(settings_.tags.of(self_.graph->settings),
                            [&](std::uint32_t /*parameter*/, std::uint32_t clip) {
                              return clip == database_.takes[take].clip;
                            });
  }

  /// The one whose tags differ least from the parameters.
  [[nodiscard]] const format::MatchTree& choose_tree() const noexcept {
    const std::uint32_t tags =
        format::tag_bits(settings_.tags.of(self_.graph->settings),
                         [this](std::uint32_t parameter, std::uint32_t /*clip*/) {
                           return self_.values[parameter] != 0;
                         });
    return *std::min_element(database_.trees.begin(), database_.trees.end(),
                             [tags](const format::MatchTree& a, const format::MatchTree& b) {
                               return std::popcount(a.tags ^ tags) < std::popcount(b.tags ^ tags);
                             });
  }

  const Instance& self_;
  Matcher& matcher_;
  const format::MatchDatabase& database_;
  Steering& steering_;
  const format::MatchSettings& settings_;
  GroundPlane ground_;
  Stick stick_;
};

OSTEON_OUT_OF_LINE void jump(const Pilot& pilot, std::uint32_t frame, Layer& layer,
                             Instance& self) noexcept {
  const LayerCopy before(layer);
  pilot.go_to(frame, layer.state->tracks[layer.top()]);
  layer.state->has_restarted = layer.state->open_windows != 0 ? 1 : 0;
  bind(self, layer.top(), layer);
  if (pilot.fade_seconds() > 0) {
    start_inertia(before, pilot.fade_seconds(), layer, self);
  }
}

}  // namespace

std::size_t count_matchers(const format::Graph& graph) noexcept {
  return static_cast<std::size_t>(std::count_if(
      graph.nodes.begin(), graph.nodes.end(),
      [](const format::GraphNode& node) { return node.kind == format::NodeKind::kMatch; }));
}

void set_up_matchers(Instance& self) noexcept {
  const std::byte* file = Access::bytes(self.clips.asset);
  float* floats = self.values + self.value_count - self.matchers.size() * kSteeringFloats;
  std::size_t count = 0;
  for (const format::Section& entry : format::section_table(file)) {
    if (entry.type == format::SectionType::kMatch && format::is_known(entry.type, entry.version)) {
      const auto* database = reinterpret_cast<const format::MatchDatabase*>(file + entry.offset);
      self.matchers[count] = {&self.graph->nodes[database->node], database,
                              new (floats + count * kSteeringFloats) Steering{}};
      ++count;
    }
  }
}

Matcher& matcher_of(const Instance& self, const format::GraphNode* node) noexcept {
  return *std::find_if(self.matchers.begin(), self.matchers.end(),
                       [node](const Matcher& own) { return own.node == node; });
}

void choose_first_frame(const Instance& self, const Player& player) noexcept {
  Matcher& matcher = matcher_of(self, player.mix.node);
  matcher.steering->tame();
  Pilot(self, matcher).start(player.track);
}

OSTEON_OUT_OF_LINE void play_matched(double seconds, Layer& layer, LayerOutput& output,
                                     Instance& self) noexcept {
  // A step of hours, as after a pause, searches only in its last seconds.
  constexpr double kLongestSearched = 10;
  Matcher& matcher = matcher_of(self, layer.mixes[layer.top()].node);
  matcher.has_played = true;
  const Pilot pilot(self, matcher);
  while (seconds > 0) {
    if (pilot.is_search_due()) {
      const std::uint32_t frame =
          pilot.search(layer.state->tracks[layer.top()], speed_of(self, layer, layer.top()));
      if (frame != kNoFrame) {
        jump(pilot, frame, layer, self);
      }
    }
    const double wait = std::max(pilot.seconds_to_search(), seconds - kLongestSearched);
    const double part =
        std::min(seconds < wait + 1e-4 ? seconds : wait, seconds_of_even_mix(self, layer));
    LayerOutput own{output.event_weight, output.motion_weight};
    step(part, layer, own, self);
    if (own.moves) {
      pilot.steer(static_cast<float>(part), own.motion);
      output.motion = output.moves ? compose(output.motion, own.motion) : own.motion;
      output.covered_seconds += own.covered_seconds;
      output.moves = true;
    } else {
      RootMotion unused;
      pilot.steer(static_cast<float>(part), unused);
    }
    seconds -= part;
  }
}

OSTEON_OUT_OF_LINE void begin_steering(const Instance& self) noexcept {
  for (Matcher& matcher : self.matchers) {
    matcher.steering->tame();
    matcher.has_played = false;
    matcher.chosen_frame = kNoFrame;
  }
}

OSTEON_OUT_OF_LINE void end_steering(double seconds, const Instance& self) noexcept {
  const GroundPlane ground(self.clips.asset.skeleton().space());
  for (Matcher& matcher : self.matchers) {
    Steering& steering = *matcher.steering;
    const float heading = wrapped(steering.heading + ground.yaw_of(self.motion.rotation));
    if (!matcher.has_played && seconds > 0) {
      // When its state is entered, it carries on from how the character moves.
      const Vec3 travel = turned(ground.flatten(self.motion.translation), steering.heading);
      steering = {};
      steering.velocity = travel / std::max(static_cast<float>(seconds), 1e-6F);
      steering.facing = heading;
    }
    steering.heading = heading;
    steering.has_path = seconds > 0 ? 0 : steering.has_path;
    steering.tame();
    matcher.turn = 0;
  }
}

void set_heading(const Quat& model_to_world, const Instance& self) noexcept {
  const float heading = GroundPlane(self.skeleton.space()).yaw_of(model_to_world);
  for (const Matcher& matcher : self.matchers) {
    matcher.steering->heading = heading;
  }
}

}  // namespace animation

Status Animator::follow(const Trajectory& trajectory) noexcept {
  const auto is_sound = [](const PathPoint& point) {
    return dot(point.position, point.position) < 1e18F && dot(point.facing, point.facing) < 1e18F;
  };
  if (!is_sound(trajectory.now) ||
      !std::all_of(trajectory.ahead.begin(), trajectory.ahead.end(), is_sound)) {
    return {Code::kInvalidArgument, "a point of a trajectory is not finite, or is too far away"};
  }
  if (self_->matchers.empty()) {
    return {Code::kNotFound, "the graph has no match state"};
  }
  const animation::GroundPlane ground(self_->clips.asset.skeleton().space());
  const auto stance = [&](const PathPoint& point) {
    return animation::Stance{
        ground.flatten(animation::from_body(*self_, point.position)),
        animation::yaw_toward(ground.flatten(animation::from_body(*self_, point.facing)))};
  };
  for (const animation::Matcher& matcher : self_->matchers) {
    animation::Steering& steering = *matcher.steering;
    const animation::Stance now = stance(trajectory.now);
    steering.tame();
    steering.gap = animation::turned(now.position, steering.heading);
    steering.facing = animation::wrapped(steering.heading + now.yaw);
    steering.has_path = 1;
    std::transform(trajectory.ahead.begin(), trajectory.ahead.end(), steering.path.begin(), stance);
    steering.velocity =
        animation::turned(steering.path[0].position - now.position, steering.heading) * 3;
  }
  return {};
}

std::optional<MatchReport> Animator::match_report(std::uint32_t layer) const noexcept {
  if (layer >= layer_count()) {
    return std::nullopt;
  }
  const animation::Layer& own = self_->layers[layer];
  const animation::Mix& mix = own.mixes[own.top()];
  if (mix.kind != format::NodeKind::kMatch) {
    return std::nullopt;
  }
  return animation::Pilot(*self_, matcher_of(*self_, mix.node))
      .report(own.state->tracks[own.top()]);
}

}  // namespace osteon
