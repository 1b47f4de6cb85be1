#include <fmt/format.h>

#include <algorithm>

#include "offline/import/collada/collada.hpp"

namespace osteon::assimp {
namespace {

/// The value of a Bezier segment of (time, value) points at `time`.
double bezier(const glm::dvec2& from, glm::dvec2 out, glm::dvec2 in, const glm::dvec2& to,
              double time) {
  // With its handles inside the segment, time never runs backwards, so bisection finds it.
  out.x = std::clamp(out.x, from.x, to.x);
  in.x = std::clamp(in.x, from.x, to.x);
  glm::dvec2 point = from;
  double s = 0.5;
  for (int halving = 2; halving < 40; ++halving) {
    const double r = 1 - s;
    point = r * r * (r * from + 3 * s * out) + s * s * (3 * r * in + s * to);
    s += std::ldexp(point.x < time ? 1.0 : -1.0, -halving);
  }
  return point.y;
}

}  // namespace

ColladaCurve::ColladaCurve(const ColladaDocument& document, pugi::xml_node sampler)
    : times_(collada_numbers(document.input(sampler, "INPUT"))),
      values_(collada_numbers(document.input(sampler, "OUTPUT"))),
      in_tangents_(collada_numbers(document.input(sampler, "IN_TANGENT"))),
      out_tangents_(collada_numbers(document.input(sampler, "OUT_TANGENT"))),
      interpolations_(collada_words(document.input(sampler, "INTERPOLATION"))),
      width_(times_.empty() ? 0 : values_.size() / times_.size()) {
  const std::string_view id = sampler.attribute("id").value();
  if (values_.size() != width_ * times_.size() || values_.empty() != times_.empty()) {
    throw Error(fmt::format("sampler '{}' has {} values for {} key times", id, values_.size(),
                            times_.size()));
  }
  if (!std::ranges::is_sorted(times_)) {
    throw Error(fmt::format("the key times of sampler '{}' go backwards", id));
  }
  interpolations_.resize(times_.size(), interpolations_.size() == 1 ? interpolations_[0] : "");
}

double ColladaCurve::value(double time, Side side, std::size_t component) const {
  const auto after = side == Side::kAfter ? std::ranges::upper_bound(times_, time)
                                          : std::ranges::lower_bound(times_, time);
  if (after == times_.begin()) {
    return values_[component];
  }
  const auto key = static_cast<std::size_t>(after - times_.begin()) - 1;
  const glm::dvec2 from(times_[key], values_[key * width_ + component]);
  const std::string_view kind = interpolations_[key];
  if (after == times_.end() || kind == "STEP" || time == from.x) {
    return from.y;
  }
  const glm::dvec2 to(*after, values_[(key + 1) * width_ + component]);
  if (time == to.x) {
    return to.y;
  }
  if ((kind == "BEZIER" || kind == "HERMITE") && in_tangents_.size() >= values_.size() &&
      out_tangents_.size() >= values_.size()) {
    return bezier(from, control_point(key, true, component), control_point(key, false, component),
                  to, time);
  }
  return glm::mix(from.y, to.y, (time - from.x) / (to.x - from.x));
}

/// The first (`out`) or second Bezier handle of the segment that starts at `key`.
glm::dvec2 ColladaCurve::control_point(std::size_t key, bool out, std::size_t component) const {
  const std::vector<double>& tangents = out ? out_tangents_ : in_tangents_;
  const std::size_t end = out ? key : key + 1;
  const std::size_t entry = end * width_ + component;
  const glm::dvec2 anchor(times_[end], values_[entry]);
  const double gap = times_[key + 1] - times_[key];
  const double third = (out ? 1.0 : -1.0) / 3;
  // Tangents are (time, value) pairs, or in older files values alone, evenly spaced in time.
  const bool paired = tangents.size() == 2 * values_.size();
  const glm::dvec2 tangent = paired ? glm::dvec2(tangents[2 * entry], tangents[2 * entry + 1])
                                    : glm::dvec2(gap, tangents[entry]);
  if (interpolations_[key] == "HERMITE") {
    return anchor + tangent * third;
  }
  return paired ? tangent : glm::dvec2(anchor.x + gap * third, tangent.y);
}

}  // namespace osteon::assimp
