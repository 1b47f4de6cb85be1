// One track of a clip, whatever its type, and how much its errors matter.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "offline/bake/clip/probes.hpp"
#include "offline/raw/source_pose.hpp"
#include "osteon/raw.hpp"

namespace osteon {

struct Curve {
  std::variant<const RawTrack<float>*, const RawTrack<Vec3>*, const RawTrack<Quat>*> track;
  /// kNoJoint for a channel.
  JointIndex joint = kNoJoint;
  /// Where a pose keeps the first component. The others are a row apart.
  std::size_t first_float = 0;
  /// The first row of the group that the curve belongs to.
  std::size_t group_row = 0;
  /// About how far, at most, a probe moves when the value moves by 1.
  double leverage = 0;
  bool is_scale = false;

  [[nodiscard]] bool is_rotation() const { return width() == 4; }
  [[nodiscard]] int width() const;
  [[nodiscard]] Interpolation interpolation() const;
  [[nodiscard]] std::span<const float> times() const;
  /// Whether it is a scale with a component that is zero at some keys, and not at others.
  [[nodiscard]] bool vanishes() const;
  /// Spare components are zero.
  [[nodiscard]] glm::dvec4 at(double time, Side side = Side::kAfter) const;

  /// `value`, or for a rotation its negative if that is nearer to `other`.
  [[nodiscard]] glm::dvec4 near(const glm::dvec4& value, const glm::dvec4& other) const;
  [[nodiscard]] double distance(const glm::dvec4& a, const glm::dvec4& b) const;
  /// What the sampler gives between two keys.
  [[nodiscard]] glm::dvec4 interpolate(const glm::dvec4& from, const glm::dvec4& to,
                                       double fraction) const;
};

/// The tracks of `clip` that have keys. They point into it.
std::vector<Curve> find_curves(const RawCharacter& character, const Probes& probes,
                               const RawClip& clip, double max_error);

/// About how far from the model's origin, at most, `clip` puts a probe.
double find_reach(const RawCharacter& character, const Probes& probes, const RawClip& clip);

/// `clip`, keyed linearly at a steady rate and at its end.
RawClip resample(const RawClip& clip, double rate_hz);

}  // namespace osteon
