#pragma once

#include "osteon/playback.hpp"
#include "osteon/raw.hpp"

namespace osteon::test {

/// Uses every kind of part, and has a cycle of instant transitions. `character` needs a clip.
inline RawGraph busy_graph(const RawCharacter& character) {
  const std::string& first = character.clips.front().name;
  const std::string& last = character.clips.back().name;
  const RawBlendSpace line{.x = "x", .points = {{first, -1}, {last, 1}}, .sync = Sync::kPhase};
  const RawBlendSpace plane{
      "x", "y", {{first, -1, -1}, {last, 1, -1}, {last, 0, 1}, {first, 2, 2}}};
  const std::vector<RawMaskPart> mask{{character.joints.back().name, 0.5F}};
  return {
      .parameters = {{"x"}, {"y", ParameterType::kFloat, 0.5F}, {"go", ParameterType::kTrigger}},
      .layers = {
          {.states = {{.name = "plane", .blend = plane, .speed_parameter = "y"},
                      {.name = "line", .blend = line, .loop = Loop::kPingPong},
                      {.name = "clip", .clip = first, .loop = Loop::kOnce, .speed = -2}},
           .transitions = {{.to = "clip", .when = {{"go"}}, .fade = Fade::kInertial},
                           {.from = "plane", .to = "line", .when = {{"x", Compare::kGreater, 0}}},
                           {.from = "line", .to = "plane", .duration_seconds = 0},
                           {.from = "clip", .to = "plane", .exit_time = 0.5F}}},
          {.mode = LayerMode::kAdditive,
           .weight_parameter = "y",
           .reference_clip = last,
           .states = {{"add", first}}},
          {.space = LayerSpace::kModel,
           .mask = mask,
           .states = {{"empty"}, {"aim", last}},
           .transitions = {{"empty", "aim"}}}}};
}

}  // namespace osteon::test
