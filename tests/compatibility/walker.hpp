// The source of format1/compact.osteon, which is why it never changes.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "osteon/vector_math.hpp"
#include "support/build.hpp"

namespace osteon::test {

/// A smooth gait that repeats every second, keyed at `times`, in which the body turns
/// `degrees_a_second`. The knees are hinges about a slanted axis, and one is half a step behind.
inline RawClip gait(std::string name, const std::vector<float>& times, double degrees_a_second) {
  const auto keys = [&times](const auto& value_at) {
    RawTrack<decltype(value_at(0.0))> track{.times = times};
    for (const float time : times) {
      track.values.push_back(value_at(2 * std::numbers::pi * time));
    }
    return track;
  };
  const auto wave = [](double size, double phase) {
    return static_cast<float>(size * std::sin(phase));
  };
  RawClip clip{.name = std::move(name), .duration_seconds = times.back()};
  clip.joints.push_back({.joint = 0,
                         .translation = keys([&](double a) {
                           return Vec3{wave(0.03, a), 1 + wave(0.02, 2 * a), 0.25F};
                         }),
                         .rotation = keys([&](double a) {
                           return turn(kAxisY, degrees_a_second * a / (2 * std::numbers::pi)) *
                                  turn(kAxisX, wave(4, a));
                         })});
  for (const JointIndex hip : {JointIndex{1}, JointIndex{4}}) {
    const double lag = hip == 1 ? 0 : std::numbers::pi;
    clip.joints.push_back({.joint = hip, .rotation = keys([&](double a) {
                                           return turn(kAxisX, wave(30, a + lag)) *
                                                  turn(kAxisZ, wave(6, 2 * a + lag));
                                         })});
    clip.joints.push_back({.joint = static_cast<JointIndex>(hip + 1),
                           .rotation = keys([&](double a) {
                             return turn({0.8F, 0, 0.6F}, 40 + wave(35, a + lag + 1));
                           })});
  }
  clip.joints.push_back({.joint = 3, .rotation = {.times = {0}, .values = {turn(kAxisX, -20)}}});
  for (JointIndex joint = 7; joint < 13; ++joint) {
    clip.joints.push_back(
        {.joint = joint, .rotation = keys([&](double a) { return turn(kAxisZ, wave(12, a)); })});
  }
  clip.joints.back().scale = keys([&](double a) { return Vec3{1, 1, 1} * (1 + wave(0.2, 3 * a)); });
  clip.channels = {{0, keys([&](double a) { return std::max(0.0F, wave(1, a)); })},
                   {1, {.times = {0}, .values = {0.75F}}}};
  return clip;
}

inline std::vector<float> frames_at_30_hz(int count) {
  std::vector<float> times(static_cast<std::size_t>(count));
  for (int frame = 0; float& time : times) {
    time = static_cast<float>(frame++) / 30;
  }
  return times;
}

/// Hips, two legs and a tail. Its last clip hides a joint, which the compact encoding cannot.
inline RawCharacter walker() {
  RawCharacter raw{.joints = {{"hips"}}, .channels = {{"blink"}, {"smile"}, {"frown", 0.5F}}};
  const auto add_limb = [&raw](const std::string& name, int count, Vec3 start, Vec3 bone) {
    for (int link = 0; link < count; ++link) {
      const auto parent = static_cast<JointIndex>(link == 0 ? 0 : raw.joints.size() - 1);
      raw.joints.push_back({name + std::to_string(link), parent, {link == 0 ? start : bone}});
    }
  };
  add_limb("left", 3, {0.1F, 0, 0}, {0, -0.45F, 0});
  add_limb("right", 3, {-0.1F, 0, 0}, {0, -0.45F, 0});
  add_limb("tail", 6, {0, 0, -0.1F}, {0, 0.08F, -0.06F});

  std::vector<float> cut = frames_at_30_hz(20);
  cut.push_back(0.64F);
  raw.clips = {gait("spin", frames_at_30_hz(91), 120), gait("cut", cut, 0),
               gait("uneven, with a step and a name too long for the header",
                    {0, 0.02F, 0.1F, 0.13F, 0.3F, 0.34F, 0.4F}, 0),
               gait("pose", {0}, 0), gait("hide", frames_at_30_hz(5), 0)};
  raw.clips[2].joints[0].translation.interpolation = Interpolation::kStep;
  raw.clips[4].joints.back().scale.values[2] = {};
  return raw;
}

}  // namespace osteon::test
