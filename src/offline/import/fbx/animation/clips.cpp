#include "offline/import/fbx/animation/clips.hpp"

#include <algorithm>
#include <cmath>

#include "offline/import/fbx/animation/tracks.hpp"
#include "offline/import/fbx/transform.hpp"

namespace osteon::fbx {
namespace {

using Part = TransformChain::Part;

glm::dvec3 signed_power(const glm::dvec3& base, double exponent) {
  return exponent == 0 ? glm::dvec3(1)
                       : glm::sign(base) * glm::pow(glm::abs(base), glm::dvec3(exponent));
}

/// One property through all of a take's layers.
class AnimatedProperty {
 public:
  AnimatedProperty(const Take& take, const Object& object, std::string_view name,
                   const glm::dvec3& rest, const RotationOrder& order = kXyz)
      : take_(take),
        rest_(rest),
        order_(order),
        is_rotation_(name == TransformChain::kProperties[Part::kRotation]),
        is_scale_(name == TransformChain::kProperties[Part::kScale]) {
    if (const auto found = take.properties.find({object.index, name});
        found != take.properties.end()) {
      stack_ = found->second;
    }
  }

  [[nodiscard]] bool is_animated() const { return !stack_.empty(); }

  [[nodiscard]] glm::dvec3 at(double time, Side side) const {
    glm::dvec3 result = rest_;
    for (const LayerCurves& entry : stack_) {
      const Layer& layer = take_.layers[entry.layer];
      const glm::dvec3 value = entry.values.at(time, side);
      result = replaces(entry) ? value
                               : blend(layer, result, value,
                                       std::clamp(layer.percent.at(time, side).x / 100, 0.0, 1.0));
    }
    return result;
  }

  void drive(Signal& signal, KeyBudget& budget) const {
    for (const LayerCurves& entry : stack_) {
      for (const Curve& curve : entry.values.curves) {
        signal.follow(curve, take_.span, budget);
      }
      if (!replaces(entry)) {
        signal.follow(take_.layers[entry.layer].percent.curves[0], take_.span, budget);
        signal.is_straight = false;
        budget.spend(static_cast<double>(signal.corners.size()));
      }
    }
  }

 private:
  [[nodiscard]] bool replaces(const LayerCurves& entry) const {
    return entry.layer == 0 || take_.layers[entry.layer].blend == Layer::Blend::kReplace;
  }

  [[nodiscard]] glm::dvec3 blend(const Layer& layer, const glm::dvec3& below,
                                 const glm::dvec3& value, double weight) const {
    const bool adds = layer.blend == Layer::Blend::kAdd;
    if (is_rotation_ && layer.composes_rotations) {
      const glm::dquat start = from_euler(below, order_);
      const glm::dquat turn = from_euler(value, order_);
      return to_euler(glm::normalize(glm::slerp(start, adds ? start * turn : turn, weight)),
                      order_);
    }
    if (is_scale_ && layer.multiplies_scales) {
      return (adds ? below : signed_power(below, 1 - weight)) * signed_power(value, weight);
    }
    return below * (adds ? 1 : 1 - weight) + value * weight;
  }

  const Take& take_;
  std::span<const LayerCurves> stack_;
  glm::dvec3 rest_;
  RotationOrder order_;
  bool is_rotation_;
  bool is_scale_;
};

class JointMotion {
 public:
  JointMotion(const Take& take, const Object& model, KeyBudget& budget)
      : span_(take.span), chain_(model), budget_(budget) {
    parts_.reserve(Part::kPartCount);
    for (std::size_t part = 0; part < Part::kPartCount; ++part) {
      parts_.emplace_back(take, model, TransformChain::kProperties[part],
                          chain_.get(static_cast<Part>(part)), chain_.order());
    }
  }

  RawJointTracks tracks(JointIndex joint) {
    std::vector<Part> movers{Part::kTranslation, Part::kRotationOffset};
    const bool swings = chain_.has_pivots() || parts_[Part::kRotationPivot].is_animated() ||
                        parts_[Part::kScaleOffset].is_animated() ||
                        parts_[Part::kScalePivot].is_animated();
    if (swings) {
      movers.insert(movers.end(),
                    {Part::kScale, Part::kRotation, Part::kPreRotation, Part::kPostRotation,
                     Part::kRotationPivot, Part::kScaleOffset, Part::kScalePivot});
    }
    return {joint, track<Vec3>(movers, !swings, [&] { return chain_.translation(); }),
            track<Quat>({Part::kRotation, Part::kPreRotation, Part::kPostRotation}, false,
                        [&] { return chain_.rotation(); }),
            track<Vec3>({Part::kScale}, true, [&] { return chain_.get(Part::kScale); })};
  }

 private:
  /// `is_linear` says whether `result` is a linear function of the `inputs`.
  template <class T, class Result>
  RawTrack<T> track(std::vector<Part> inputs, bool is_linear, Result result) {
    std::erase_if(inputs, [&](Part part) { return !parts_[part].is_animated(); });
    if (inputs.empty()) {
      return {};
    }
    Signal signal{.is_straight = is_linear};
    for (const Part part : inputs) {
      parts_[part].drive(signal, budget_);
    }
    signal.at = [&](double time, Side side) {
      for (const Part part : inputs) {
        chain_.set(part, parts_[part].at(time, side));
      }
      return to_sample(result());
    };
    return fit_track<T>(signal, span_, budget_);
  }

  const TimeSpan& span_;
  TransformChain chain_;
  KeyBudget& budget_;
  std::vector<AnimatedProperty> parts_;
};

/// Adds a corner wherever the property passes a point at which the driver bends.
void add_bends(const ChannelDriver& driver, const AnimatedProperty& property, const TimeSpan& span,
               KeyBudget& budget, Signal& signal) {
  std::vector<double> edges = signal.corners;
  edges.push_back(span.end);
  const int steps = signal.is_straight ? 1 : 8;
  for (std::size_t point = 1; point + 1 < driver.points.size(); ++point) {
    budget.spend(static_cast<double>(edges.size()));
    const auto offset = [&](double time, Side side) {
      return property.at(time, side).x - driver.points[point].value;
    };
    double start = span.begin;
    for (const double end : edges) {
      for (int step = 0; step < steps; ++step) {
        double low = std::lerp(start, end, static_cast<double>(step) / steps);
        double high = std::lerp(start, end, static_cast<double>(step + 1) / steps);
        const double first = offset(low, Side::kAfter);
        if (first * offset(high, Side::kBefore) >= 0) {
          continue;
        }
        for (int halving = 0; halving < 32; ++halving) {
          const double middle = (low + high) / 2;
          (first * offset(middle, Side::kAfter) > 0 ? low : high) = middle;
        }
        signal.corners.push_back(high);
      }
      start = end;
    }
  }
  std::ranges::sort(signal.corners);
  std::erase(signal.corners, span.end);
  signal.corners.erase(std::unique(signal.corners.begin(), signal.corners.end()),
                       signal.corners.end());
}

/// Has no keys if the take does not animate it.
RawTrack<float> visibility_of(const Take& take, const Object& model, KeyBudget& budget) {
  RawTrack<float> steps{.interpolation = Interpolation::kStep};
  const AnimatedProperty property(take, model, "Visibility",
                                  glm::dvec3(model.number("Visibility", 1)));
  if (!property.is_animated() || model.number("Show", 1) == 0) {
    return steps;
  }
  Signal signal{.at = [&](double time, Side side) { return Sample(property.at(time, side), 0); }};
  property.drive(signal, budget);
  const RawTrack<float> keys = fit_track<float>(signal, take.span, budget);
  for (std::size_t key = 0; key < keys.times.size(); ++key) {
    const float shows = keys.values[key] < kVisibleFrom ? 0 : 1;
    if (key == 0) {
      steps.times.push_back(0);
      steps.values.push_back(shows);
    } else if (shows != steps.values.back()) {
      const double before = keys.values[key - 1];
      const double share = (kVisibleFrom - before) / (keys.values[key] - before);
      steps.times.push_back(
          std::lerp(keys.times[key - 1], keys.times[key], static_cast<float>(share)));
      steps.values.push_back(shows);
    }
  }
  return steps;
}

}  // namespace

RawClip make_clip(const Take& take, const Hierarchy& hierarchy,
                  std::span<const ChannelDriver> drivers, KeyBudget& budget) {
  const TimeSpan& span = take.span;
  RawClip clip{
      .name = take.name,
      .duration_seconds = static_cast<float>((span.end - span.begin) / span.ticks_per_second)};
  JointIndex previous = kNoJoint;
  for (const auto& entry : take.properties) {
    const JointIndex joint = hierarchy.joints[entry.first.first];
    if (joint == kNoJoint || joint == std::exchange(previous, joint)) {
      continue;
    }
    if (RawTrack<float> steps = visibility_of(take, *hierarchy.models[joint], budget);
        !steps.times.empty()) {
      clip.visibility.push_back({joint, std::move(steps)});
    }
    RawJointTracks tracks = JointMotion(take, *hierarchy.models[joint], budget).tracks(joint);
    if (!tracks.translation.times.empty() || !tracks.rotation.times.empty() ||
        !tracks.scale.times.empty()) {
      clip.joints.push_back(std::move(tracks));
    }
  }
  budget.spend(static_cast<double>(drivers.size()));
  for (const ChannelDriver& driver : drivers) {
    const AnimatedProperty property(take, *driver.object, driver.property,
                                    driver.object->vector(driver.property, glm::dvec3(0)));
    if (property.is_animated()) {
      Signal signal{.at = [&](double time, Side side) {
        return Sample(driver.weight_at(property.at(time, side).x), 0, 0, 0);
      }};
      property.drive(signal, budget);
      add_bends(driver, property, span, budget, signal);
      clip.channels.push_back({driver.channel, fit_track<float>(signal, span, budget)});
    }
  }
  return clip;
}

}  // namespace osteon::fbx
