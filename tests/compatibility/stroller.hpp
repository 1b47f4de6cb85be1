// The source of format1/matching.osteon, which is why it never changes.
#pragma once

#include <cmath>
#include <functional>
#include <string>

#include "osteon/locomotion.hpp"
#include "osteon/vector_math.hpp"
#include "support/build.hpp"

namespace osteon::test {

/// Metres a second and degrees a second, at a time.
using Pace = std::function<Vec2(float)>;

/// Capture at 30 Hz, with the travel in the hips. A stride takes a second.
inline RawClip stroll(std::string name, float seconds, const Pace& pace, Vec3 at = {},
                      float degrees = 0) {
  RawClip clip{std::move(name), seconds, {{0}, {1}, {2}, {5}, {6}}};
  const auto key = [](auto& track, float time, const auto& value) {
    track.times.push_back(time);
    track.values.push_back(value);
  };
  for (int frame = 0; static_cast<float>(frame) <= 30 * seconds; ++frame) {
    const float time = static_cast<float>(frame) / 30;
    const auto [speed, turning] = pace(time);
    key(clip.joints[0].translation, time, at + Vec3{0, 0.9F, 0});
    key(clip.joints[0].rotation, time, turn(kAxisY, degrees));
    for (std::size_t side = 0; side < 2; ++side) {
      const double phase = std::numbers::pi * (2 * time + static_cast<double>(side));
      key(clip.joints[1 + 2 * side].rotation, time, turn(kAxisX, 12 * speed * std::sin(phase) - 5));
      key(clip.joints[2 + 2 * side].rotation, time,
          turn(kAxisX, 10 + 20 * speed * std::max(-std::cos(phase), 0.0)));
    }
    at += rotate(turn(kAxisY, degrees), {0, 0, speed / 30});
    degrees += turning / 30;
  }
  return clip;
}

inline Pace steady(float speed, float turning = 0) {
  return [=](float) { return Vec2{speed, turning}; };
}

/// Hips and two legs. Its one state matches all of `clips` by the parameters `x` and `z`.
inline RawCharacter stroller(std::vector<RawClip> clips, std::vector<RawSetting> settings = {}) {
  RawCharacter raw{.joints = {{"Hips", kNoJoint, {{0, 0.9F, 0}}}}, .clips = std::move(clips)};
  for (const auto& [side, x] : {std::pair("Left", 0.1F), std::pair("Right", -0.1F)}) {
    JointIndex parent = 0;
    for (const auto& [part, bone] :
         {std::pair("UpLeg", Vec3{x, 0, 0}), std::pair("Leg", Vec3{0, -0.42F, 0}),
          std::pair("Foot", Vec3{0, -0.42F, 0}), std::pair("ToeBase", Vec3{0, -0.05F, 0.12F})}) {
      raw.joints.push_back({std::string(side) + part, parent, {bone}});
      parent = static_cast<JointIndex>(raw.joints.size() - 1);
    }
  }
  settings.insert(settings.end(), {{"clips", {"*"}}, {"velocity", {"x", "z"}}});
  raw.graph = {{{"x"}, {"z"}, {"sneaks", ParameterType::kBool}},
               {{.states = {{.name = "move", .node = {"match", settings}}}}}};
  return raw;
}

/// Two cycles, a take that speeds up and slows down, and one with a tag.
inline RawCharacter small_stroller() {
  RawCharacter raw = stroller(
      {stroll("stand", 1, steady(0)), stroll("walk", 1, steady(1.25F)),
       stroll("go", 8,
              [](float time) { return Vec2{1 - std::cos(time * 1.6F), 40 * std::sin(time)}; }),
       stroll("sneak", 1, steady(0.5F))},
      {{"tags", {"sneaks", "sneak"}}, {"tether", {}, {1}}});
  prepare_matched_clips(raw);
  return raw;
}

}  // namespace osteon::test
