// Places the clips of a blend space.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "offline/raw/graph/context.hpp"
#include "offline/raw/root_track.hpp"

namespace osteon::graph {
namespace {

constexpr std::size_t kMaxBlendPoints = 128;
/// Positions within this share of the clips' speeds were meant to be those.
constexpr double kTypedRounding = 0.015;

/// In one dimension its speed, negative if backward. In two, its velocity along the ground's axes.
glm::dvec2 velocity_of(const RawClip& clip, const Space& space, bool is_planar) {
  if (clip.duration_seconds == 0) {
    return {0, 0};
  }
  const glm::dvec3 velocity = (evaluate(clip.root_motion, clip.duration_seconds).translation -
                               evaluate(clip.root_motion, 0).translation) /
                              double{clip.duration_seconds};
  const int up = static_cast<int>(space.up) % 3;
  if (is_planar) {
    return {velocity[up == 0 ? 1 : 0], velocity[up == 2 ? 1 : 2]};
  }
  const double speed = glm::length(velocity);
  const bool is_backward = glm::dot(velocity, to_glm(unit_vector(space.forward()))) < -speed / 2;
  return {is_backward ? -speed : speed, 0};
}

/// Moves the points to their velocities if the space asks for that.
format::Pace find_pace(const RawBlendSpace& blend, const Context& context,
                       std::vector<format::BlendPoint>& points) {
  bool are_velocities = true;
  for (std::size_t index = 0; index < points.size(); ++index) {
    format::BlendPoint& point = points[index];
    if (point.clip >= context.character.clips.size()) {
      context.require(!blend.by_root_motion, &blend.points[index],
                      "a later clip has no root motion yet, so give each clip's position");
      return format::Pace::kNone;
    }
    const glm::dvec2 velocity =
        velocity_of(context.character.clips[point.clip], context.character.space, !blend.y.empty());
    are_velocities = are_velocities && glm::distance(velocity, {point.x, point.y}) <=
                                           kTypedRounding * glm::length(velocity) + 1e-3;
    if (blend.by_root_motion) {
      context.require(glm::length(velocity) <= format::kMaxGraphNumber, &blend.points[index],
                      "its clip is too fast");
      point = {point.clip, from_glm(velocity.x), from_glm(velocity.y)};
    }
  }
  if (blend.by_root_motion) {
    return format::Pace::kBeyond;
  }
  return are_velocities ? format::Pace::kWithin : format::Pace::kNone;
}

/// Where no clip has foot markers, they all share a phase.
Sync sync_of(const RawBlendSpace& blend, std::span<const format::BlendPoint> points,
             const Context& context) {
  const std::vector<RawClip>& clips = context.character.clips;
  const bool has_markers = std::ranges::any_of(points, [&](const format::BlendPoint& point) {
    return point.clip >= clips.size() || !clips[point.clip].foot_markers.empty();
  });
  const Sync sync = context.known(blend.sync, Sync::kOff, "sync mode");
  return sync == Sync::kMarkers && !has_markers ? Sync::kPhase : sync;
}

}  // namespace

std::uint32_t resolve_blend(const RawState& state, Context& context) {
  const RawBlendSpace& blend = state.blend;
  context.require(!blend.x.empty(), &state, "a blend space needs a parameter to blend by");
  context.require(blend.x != blend.y, &blend.y, "a blend space's two parameters must differ");
  context.require(!blend.points.empty() && blend.points.size() <= kMaxBlendPoints, &state,
                  fmt::format("a blend space needs from 1 to {} clips", kMaxBlendPoints));
  std::vector<format::BlendPoint> points;
  points.reserve(blend.points.size());
  for (const RawBlendPoint& point : blend.points) {
    context.require(point.y == 0 || !blend.y.empty(), &point.y,
                    fmt::format("clip '{}' has a y, but there is no second parameter", point.clip));
    points.push_back({context.find(context.clips, point.clip),
                      context.number(point.x, "a clip's position"),
                      context.number(point.y, "a clip's position")});
  }
  const format::Pace pace = find_pace(blend, context, points);
  for (std::size_t index = 0; index < points.size(); ++index) {
    const auto twin = std::ranges::find_if(points, [&](const format::BlendPoint& other) {
      return other.x == points[index].x && other.y == points[index].y;
    });
    context.require(
        &*twin == &points[index], &blend.points[index],
        fmt::format(
            "clips '{}' and '{}' {}", context.clips.names[twin->clip], blend.points[index].clip,
            blend.by_root_motion ? "have the same root motion; extract it, or give their positions"
                                 : "are at the same position"));
  }
  context.out.blends.push_back({append(points, context.out.points),
                                {},
                                {},
                                context.find_parameter(blend.x, ParameterType::kFloat),
                                context.find_parameter(blend.y, ParameterType::kFloat),
                                sync_of(blend, points, context),
                                pace,
                                {}});
  return static_cast<std::uint32_t>(context.out.blends.size() - 1);
}

}  // namespace osteon::graph
