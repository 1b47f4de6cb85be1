#include "offline/bake/compact/tracks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>

#include "runtime/format/compact_format.hpp"
#include "runtime/pose/pose_layout.hpp"

namespace osteon::compact {
namespace {

using layout::kRowFloats;

/// How far a curve goes from zero. A spline's controls overshoot, so they need the rest of a byte.
constexpr double kAmplitude = 100;
constexpr double kLargestStored = std::numeric_limits<std::int16_t>::max();
/// The tangent of half the angle from its reference, past which a rotation needs a curve for w.
constexpr double kWidestTangent = 1.73;

glm::dquat to_quat(const glm::dvec4& v) { return {v.w, v.x, v.y, v.z}; }
glm::dvec4 to_vector(const glm::dquat& q) { return {q.x, q.y, q.z, q.w}; }

std::int16_t to_stored(double value) {
  return static_cast<std::int16_t>(std::round(std::clamp(value, -kLargestStored, kLargestStored)));
}

/// The sampler normalises, so this takes whichever of many lengths rounds best.
StoredQuat store_rotation(const glm::dvec4& unit) {
  const glm::dvec4 size = glm::abs(unit);
  const glm::dvec4 direction = unit / std::max({size.x, size.y, size.z, size.w});
  StoredQuat best{};
  double least = std::numeric_limits<double>::infinity();
  for (int trial = 0; trial < 256; ++trial) {
    const glm::dvec4 v = direction * (kLargestStored - 7 * trial);
    const StoredQuat stored = {to_stored(v.x), to_stored(v.y), to_stored(v.z), to_stored(v.w)};
    if (const double miss = glm::distance(to_vector(to_rotation(stored)), unit); miss < least) {
      least = miss;
      best = stored;
    }
  }
  return best;
}

/// Each key, seen from `reference`: as (x, y, z, 1), or if `wide` at unit length.
std::vector<glm::dvec4> project(std::span<const glm::dvec4> keys, const glm::dquat& reference,
                                bool wide) {
  std::vector<glm::dvec4> parts;
  parts.reserve(keys.size());
  for (const glm::dvec4& key : keys) {
    const glm::dvec4 relative = to_vector(glm::conjugate(reference) * to_quat(key));
    parts.push_back((wide ? relative : relative / relative.w) - glm::dvec4(0, 0, 0, 1));
  }
  return parts;
}

std::pair<glm::dvec4, glm::dvec4> limits_of(std::span<const glm::dvec4> keys) {
  std::pair limits(keys[0], keys[0]);
  for (const glm::dvec4& key : keys) {
    limits = {glm::min(limits.first, key), glm::max(limits.second, key)};
  }
  return limits;
}

bool is_wide(std::span<const glm::dvec4> keys, const glm::dvec4& centre) {
  const double least_cosine = 1 / std::sqrt(1 + kWidestTangent * kWidestTangent);
  return std::ranges::any_of(
      keys, [&](const glm::dvec4& key) { return glm::dot(key, centre) < least_cosine; });
}

/// The middle of the keys' ranges, which for a hinge is on its circle.
glm::dvec4 find_centre(std::span<const glm::dvec4> keys) {
  const auto [low, high] = limits_of(keys);
  glm::dvec4 centre = std::accumulate(keys.begin(), keys.end(), glm::dvec4(0));
  centre = glm::length(centre) > 1e-3 ? glm::normalize(centre) : keys[0];
  for (int pass = 0; pass < 3; ++pass) {
    if (std::ranges::any_of(keys, [&](const auto& key) { return glm::dot(key, centre) < 0.1; })) {
      return glm::length(low + high) > 1e-3 ? glm::normalize(low + high) : centre;
    }
    const auto [least, most] = limits_of(project(keys, to_quat(centre), false));
    const glm::dvec4 middle = (least + most) / 2.0 + glm::dvec4(0, 0, 0, 1);
    centre = glm::normalize(to_vector(to_quat(centre) * to_quat(middle)));
  }
  return centre;
}

/// One number of the pose that moves, less its base.
struct Component {
  std::vector<float> values;
  double leverage = 0;
  double amplitude = 0;
  bool of_rotation = false;
  std::size_t track = 0;  // In `rotations` or `linears`.
  std::size_t part = 0;
};

class TrackFinder {
 public:
  TrackFinder(const RawCharacter& character, const Frames& frames, double tolerance)
      : frames_(frames),
        tolerance_(tolerance),
        first_channel_(layout::first_channel(character.joints.size())) {
    tracks_.still = rest_pose(character);
  }

  void add(const Curve& curve, double channel_error) {
    std::vector<glm::dvec4> keys =
        values_at(curve, std::span(frames_.knots).first(frames_.stored_count()));
    if (curve.is_rotation()) {
      add_rotation(curve, keys);
    } else if (curve.joint == kNoJoint) {
      add_channel(curve, keys, channel_error);
    } else {
      for (int part = 0; part < 3; ++part) {
        add_linear(curve, keys, part);
      }
    }
  }

  Tracks finish() && {
    // The component that needs most precision shapes a curve, and lesser ones follow it.
    std::ranges::sort(components_, {}, [](const Component& own) {
      return std::tuple(-own.amplitude * own.leverage, own.of_rotation, own.track, own.part);
    });
    for (Component& component : components_) {
      if (!follow_a_curve(component)) {
        lead_a_curve(component);
      }
    }
    std::ranges::sort(tracks_.linears, {}, &MovingLinear::place);
    std::ranges::sort(tracks_.constant_floats);
    return std::move(tracks_);
  }

 private:
  void add_component(std::span<const glm::dvec4> keys, double base, Component component) {
    for (const glm::dvec4& key : keys) {
      const double value = key[static_cast<int>(component.part)] - base;
      component.values.push_back(static_cast<float>(value));
      component.amplitude = std::max(component.amplitude, std::abs(value));
    }
    components_.push_back(std::move(component));
  }

  void add_rotation(const Curve& curve, std::span<const glm::dvec4> keys) {
    const auto stays_near = [&](const glm::dvec4& value) {
      return std::ranges::all_of(keys, [&](const glm::dvec4& key) {
        return curve.distance(key, value) * curve.leverage <= tolerance_;
      });
    };
    glm::dquat& still = tracks_.still.joints[curve.joint].rotation;
    if (stays_near(to_vector(still))) {
      return;
    }
    const glm::dvec4 centre = find_centre(keys);
    const StoredQuat reference = store_rotation(centre);
    const std::vector<glm::dvec4> parts =
        project(keys, to_rotation(reference), is_wide(keys, centre));
    const auto [low, high] = limits_of(parts);
    const glm::bvec4 moves =
        glm::greaterThan(glm::max(-low, high) * curve.leverage, glm::dvec4(tolerance_));
    if (!glm::any(moves)) {
      still = to_rotation(reference);
      tracks_.constant_rotations.emplace_back(curve.joint, reference);
    } else if (stays_near(centre)) {
      still = to_quat(centre);
      for (std::size_t part = 0; part < 4; ++part) {
        tracks_.constant_floats.emplace_back(curve.first_float + part * kRowFloats,
                                             from_glm(centre[static_cast<int>(part)]));
      }
    } else {
      for (std::size_t part = 0; part < 4; ++part) {
        if (moves[static_cast<int>(part)]) {
          add_component(parts, 0, {{}, curve.leverage, 0, true, tracks_.rotations.size(), part});
        }
      }
      tracks_.rotations.push_back({curve.joint, reference});
    }
  }

  void add_linear(const Curve& curve, std::span<const glm::dvec4> keys, int part) {
    SourceTransform& joint = tracks_.still.joints[curve.joint];
    double& still = (curve.is_scale ? joint.scale : joint.translation)[part];
    const auto [low, high] = limits_of(keys);
    const auto stays_near = [&, least = low[part], most = high[part]](double value) {
      return std::max(most - value, value - least) * curve.leverage <= tolerance_;
    };
    const float middle = from_glm((low[part] + high[part]) / 2);
    // A scale of zero hides a joint, and must stay zero.
    if (stays_near(still) && (!curve.is_scale || middle != 0 || still == 0)) {
      return;
    }
    const std::size_t place = curve.first_float + static_cast<std::size_t>(part) * kRowFloats;
    still = middle;
    if (stays_near(middle)) {
      tracks_.constant_floats.emplace_back(place, middle);
    } else {
      add_component(
          keys, middle,
          {{}, curve.leverage, 0, false, tracks_.linears.size(), static_cast<std::size_t>(part)});
      tracks_.linears.push_back({curve.joint, place, middle});
    }
  }

  void add_channel(const Curve& curve, std::span<const glm::dvec4> keys, double channel_error) {
    const auto [low, high] = limits_of(keys);
    const float base = from_glm(low.x);
    // The leverage is twice the sum over all channels, and a key errs by half a step.
    constexpr double kMostSteps = 0.8 * (1 << format::kMaxResidualBits) - 1;
    const double step =
        std::max({4 * channel_error / curve.leverage, (high.x - low.x) / kMostSteps, 1e-25});
    if (high.x - low.x <= step / 2) {
      if (base != tracks_.still.channels[curve.first_float - first_channel_]) {
        tracks_.constant_floats.emplace_back(curve.first_float, base);
      }
      return;
    }
    const float scale = from_glm((high.x - low.x) / kAmplitude);
    tracks_.linears.push_back({kNoJoint, curve.first_float, base, scale, tracks_.curves.size()});
    ScalarCurve& own = tracks_.curves.emplace_back(ScalarCurve{{}, step / scale});
    for (const glm::dvec4& key : keys) {
      own.targets.push_back(from_glm(std::max(key.x - base, 0.0) / scale));
    }
  }

  /// The nearest scale that the component's table holds.
  static double storable(const Component& component, double scale) {
    return component.of_rotation
               ? to_stored(scale / format::kRotationScaleUnit) * double{format::kRotationScaleUnit}
               : from_glm(scale);
  }

  void bind(const Component& component, std::size_t curve, double scale) {
    if (component.of_rotation) {
      MovingRotation& rotation = tracks_.rotations[component.track];
      rotation.curves[component.part] = curve;
      rotation.scales[component.part] = to_stored(scale / format::kRotationScaleUnit);
    } else {
      tracks_.linears[component.track].curve = curve;
      tracks_.linears[component.track].scale = from_glm(scale);
    }
  }

  bool follow_a_curve(const Component& component) {
    const std::span<const float> values = component.values;
    const auto peak = static_cast<std::size_t>(
        std::ranges::max_element(values, {}, [](float v) { return std::abs(v); }) - values.begin());
    const auto miss_of = [&](std::span<const float> targets, double scale, double most) {
      double miss = 0;
      for (std::size_t frame = 0; frame < values.size() && miss <= most; ++frame) {
        miss = std::max(miss, std::abs(values[frame] - scale * targets[frame]));
      }
      return miss;
    };
    double least = tolerance_ / component.leverage;
    bool found = false;
    // Past the limit, the clip will be refused.
    for (std::size_t curve = 0; curve < std::min(tracks_.curves.size(), format::kMaxCurves);
         ++curve) {
      const std::span<const float> targets = tracks_.curves[curve].targets;
      // The first guess rules most curves out within a few frames.
      if (tracks_.curves[curve].channel_step > 0 || std::abs(targets[peak]) < 1 ||
          miss_of(targets, double{values[peak]} / targets[peak], 4 * least) > 4 * least) {
        continue;
      }
      const auto dot = [targets](std::span<const float> other) {
        return std::inner_product(other.begin(), other.end(), targets.begin(), 0.0, std::plus(),
                                  [](double a, double b) { return a * b; });
      };
      const double scale = storable(component, dot(values) / dot(targets));
      if (const double miss = miss_of(targets, scale, least); miss <= least) {
        least = miss;
        found = true;
        bind(component, curve, scale);
      }
    }
    return found;
  }

  void lead_a_curve(Component& component) {
    const double finest = component.of_rotation ? format::kRotationScaleUnit : 1e-30;
    const double scale = storable(component, std::max(component.amplitude / kAmplitude, finest));
    bind(component, tracks_.curves.size(), scale);
    for (float& value : component.values) {
      value = from_glm(value / scale);
    }
    tracks_.curves.push_back({std::move(component.values)});
  }

  const Frames& frames_;
  double tolerance_;
  std::size_t first_channel_;
  Tracks tracks_;
  std::vector<Component> components_;
};

}  // namespace

glm::dquat to_rotation(const StoredQuat& stored) {
  return glm::normalize(glm::dquat(stored[3], stored[0], stored[1], stored[2]));
}

std::size_t row_of(std::size_t place) { return place / kRowFloats % layout::kBlockRows; }

glm::dquat MovingRotation::unnormalized(std::span<const float> curve_values) const {
  const auto part = [&](std::size_t index) {
    return scales[index] * double{format::kRotationScaleUnit} * curve_values[curves[index]];
  };
  return to_rotation(reference) * glm::dquat(1 + part(3), part(0), part(1), part(2));
}

void Tracks::decode(std::span<const float> curve_values, SourcePose& pose) const {
  for (const MovingRotation& rotation : rotations) {
    pose.joints[rotation.joint].rotation = glm::normalize(rotation.unnormalized(curve_values));
  }
  for (const MovingLinear& linear : linears) {
    if (linear.joint != kNoJoint) {
      SourceTransform& joint = pose.joints[linear.joint];
      const auto part = static_cast<int>(row_of(linear.place) - layout::kTranslation);
      (part < 3 ? joint.translation : joint.scale)[part % 3] =
          linear.base + double{linear.scale} * curve_values[linear.curve];
    }
  }
}

Tracks find_tracks(const RawCharacter& character, std::span<const Curve> curves,
                   const Frames& frames, double tolerance, double channel_error) {
  TrackFinder finder(character, frames, tolerance);
  for (const Curve& curve : curves) {
    finder.add(curve, channel_error);
  }
  return std::move(finder).finish();
}

}  // namespace osteon::compact
