// Turns Collada's curves, which drive single numbers such as an angle, into linear keys.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "offline/import/assimp/scene.hpp"
#include "offline/import/collada/collada.hpp"
#include "offline/import/decompose.hpp"

namespace osteon::assimp {
namespace {

// How far linear keys may stray: in radians, or as a fraction of a value's size.
constexpr double kTolerance = 2e-5;
constexpr double kShortestGapSeconds = 1e-3;
constexpr int kMaxHalvings = 12;

double mix(double from, double to, double fraction) { return glm::mix(from, to, fraction); }

SourceTransform mix(const SourceTransform& from, const SourceTransform& to, double fraction) {
  return {glm::mix(from.translation, to.translation, fraction),
          osteon::slerp(from.rotation, to.rotation, fraction),
          glm::mix(from.scale, to.scale, fraction)};
}

bool close(double a, double b) { return std::abs(a - b) <= kTolerance; }

bool close(const SourceTransform& a, const SourceTransform& b) {
  const auto within = [](const glm::dvec3& u, const glm::dvec3& v) {
    return glm::distance(u, v) <= kTolerance * std::max(glm::length(u), 0.1);
  };
  const glm::dquat turn = glm::conjugate(a.rotation) * b.rotation;
  return within(a.translation, b.translation) && within(a.scale, b.scale) &&
         2 * glm::length(glm::dvec3(turn.x, turn.y, turn.z)) <= kTolerance;
}

bool is_wide_turn(double /*from*/, double /*to*/) { return false; }

/// Over a quarter turn. Near a half turn, rounding would decide which way the keys go round.
bool is_wide_turn(const SourceTransform& from, const SourceTransform& to) {
  return std::abs(glm::dot(from.rotation, to.rotation)) < 0.7;
}

/// Keys a function at given times, and between them wherever interpolation would stray from it.
template <class Value>
class KeyFitter {
 public:
  struct Key {
    double time;
    Value value;
  };
  using Function = std::function<Value(double time, Side side)>;

  KeyFitter(Function function, std::span<const double> times, int halvings)
      : function_(std::move(function)) {
    for (const double time : times) {
      const Key before{time, function_(time, Side::kBefore)};
      const Key after{time, function_(time, Side::kAfter)};
      const bool jumps = !close(before.value, after.value);
      if (!keys_.empty()) {
        fill_up_to(before, halvings);
      }
      if (jumps) {
        keys_.push_back(before);
      }
      keys_.push_back(after);
    }
  }

  [[nodiscard]] std::span<const Key> keys() const { return keys_; }

 private:
  void fill_up_to(const Key& to, int halvings) {
    const Key from = keys_.back();
    const double gap = to.time - from.time;
    const auto fits = [&](double fraction) {
      return close(function_(from.time + gap * fraction, Side::kAfter),
                   mix(from.value, to.value, fraction));
    };
    // Irrational fractions, at which no whole number of turns can hide.
    if (halvings == 0 || gap < 2 * kShortestGapSeconds ||
        (!is_wide_turn(from.value, to.value) && fits(0.2928932) && fits(0.6180340))) {
      return;
    }
    const double time = from.time + gap / 2;
    const Key middle{time, function_(time, Side::kAfter)};
    fill_up_to(middle, halvings - 1);
    keys_.push_back(middle);
    fill_up_to(to, halvings - 1);
  }

  Function function_;
  std::vector<Key> keys_;
};

/// The number count of each element that makes up a node's transform; 0 for other elements.
std::size_t number_count(std::string_view kind) {
  static const std::map<std::string_view, std::size_t> kCounts{
      {"translate", 3}, {"scale", 3}, {"rotate", 4}, {"skew", 7}, {"lookat", 9}, {"matrix", 16}};
  const auto found = kCounts.find(kind);
  return found != kCounts.end() ? found->second : 0;
}

glm::dmat4 element_matrix(std::string_view kind, std::span<const double> numbers) {
  const glm::dmat4 identity(1);
  const glm::dvec3 first = glm::make_vec3(numbers.data());
  if (kind == "translate") {
    return glm::translate(identity, first);
  }
  if (kind == "scale") {
    return glm::scale(identity, first);
  }
  if (kind == "rotate") {
    return first == glm::dvec3(0) ? identity
                                  : glm::rotate(identity, glm::radians(numbers[3]), first);
  }
  if (kind == "lookat") {
    return glm::inverse(
        glm::lookAtRH(first, glm::make_vec3(&numbers[3]), glm::make_vec3(&numbers[6])));
  }
  if (kind == "matrix") {
    return glm::transpose(glm::make_mat4(numbers.data()));
  }
  throw Error(fmt::format("an animated node has a <{}>, which is not supported", kind));
}

glm::dvec3 signs(const glm::dvec3& v) { return glm::step(0.0, v) * 2.0 - 1.0; }
double product(const glm::dvec3& v) { return v.x * v.y * v.z; }

/// The factors that give `scale` the `wanted` signs. An axis of no length evens out their number.
glm::dvec3 flips_to(const glm::dvec3& wanted, const glm::dvec3& scale) {
  glm::dvec3 flips = signs(scale * wanted);
  for (int axis = 0; axis < 3; ++axis) {
    flips[axis] *= scale[axis] == 0 ? product(flips) : 1;
  }
  return flips;
}

/// The same matrix, since two flips are a half turn about the third axis.
SourceTransform flipped(SourceTransform transform, const glm::dvec3& flips) {
  if (flips.x + flips.y + flips.z == -1) {
    transform.scale *= flips;
    transform.rotation *= glm::dquat(0, (flips + 1.0) / 2.0);
  }
  return transform;
}

/// Splits a node's matrices one after another. A mirror stays on one axis, or the scale would pass
/// through zero between keys, and a flattened node keeps the rotation that its matrix has lost.
class MatrixSplitter {
 public:
  explicit MatrixSplitter(const Mat3x4& rest = {}) {
    const SourceTransform transform = to_glm(decompose(rest).transform);
    signs_ = rest_signs_ = signs(transform.scale);
    rotation_ = transform.rotation;
  }

  SourceTransform split(const Mat3x4& matrix) {
    SourceTransform transform = to_glm(decompose(matrix).transform);
    const glm::dvec3 has_length = glm::abs(glm::sign(transform.scale));
    const double axes = has_length.x + has_length.y + has_length.z;
    if (axes == 3 && product(transform.scale * signs_) < 0) {
      signs_ = product(transform.scale * rest_signs_) > 0 ? rest_signs_ : new_mirror(transform);
    }
    transform = flipped(transform, flips_to(signs_, transform.scale));
    if (axes == 1) {
      const glm::dquat swing(rotation_ * has_length, transform.rotation * has_length);
      transform.rotation = swing * rotation_;
    } else if (axes == 0) {
      transform.rotation = rotation_;
    }
    rotation_ = transform.rotation;
    return transform;
  }

 private:
  /// The rest's signs with one changed: that which turns the node least since the last matrix.
  [[nodiscard]] glm::dvec3 new_mirror(const SourceTransform& transform) const {
    const std::array<glm::dvec3, 3> changes{{{-1, 1, 1}, {1, -1, 1}, {1, 1, -1}}};
    return rest_signs_ * std::ranges::max(changes, {}, [&](const glm::dvec3& change) {
             const glm::dvec3 flips = flips_to(rest_signs_ * change, transform.scale);
             return std::abs(glm::dot(flipped(transform, flips).rotation, rotation_));
           });
  }

  glm::dvec3 rest_signs_{};
  glm::dvec3 signs_{};
  glm::dquat rotation_{};
};

class NodeMotion {
 public:
  NodeMotion(pugi::xml_node node, std::span<const ColladaDrive> drives) {
    for (const pugi::xml_node child : node.children()) {
      if (const std::size_t count = number_count(child.name()); count > 0) {
        add_element(child, count, drives);
      }
    }
    splitter_ = MatrixSplitter(matrix(turning_count_));
    const Vec3 rest_scale = decompose(matrix(elements_.size())).transform.scale;
    flips_ = flips_to(to_glm(rest_scale), as_written().scale);
  }

  SourceTransform at(double time, Side side) {
    for (Element& element : elements_) {
      for (const ColladaDrive& drive : element.drives) {
        for (std::size_t component = 0; component < drive.curve->width(); ++component) {
          element.numbers[drive.first_number + component] =
              drive.curve->value(time, side, component);
        }
      }
    }
    const Mat3x4 local = matrix(elements_.size());
    sheared_ = sheared_ || is_visibly_sheared(local);
    SourceTransform transform = flipped(as_written(), flips_);
    transform.translation = to_glm(local)[3];
    return transform;
  }

  [[nodiscard]] bool sheared() const { return sheared_; }

 private:
  struct Element {
    std::string_view kind;
    std::vector<double> numbers;
    std::vector<ColladaDrive> drives{};
  };

  void add_element(pugi::xml_node source, std::size_t count, std::span<const ColladaDrive> drives) {
    Element element{source.name(), collada_numbers(source)};
    bool fits = element.numbers.size() == count;
    for (const ColladaDrive& drive : drives) {
      if (drive.element == source) {
        fits = fits && drive.first_number + drive.curve->width() <= count;
        element.drives.push_back(drive);
      }
    }
    if (!fits) {
      throw Error(fmt::format("node '{}': its <{}> or a channel for it does not have {} numbers",
                              source.parent().attribute("id").value(), element.kind, count));
    }
    if (element.kind != "scale" && element.kind != "translate") {
      turning_count_ = elements_.size() + 1;
    }
    elements_.push_back(std::move(element));
  }

  /// The rotation and scale. A <scale> after the last turn is taken as it stands, since a matrix
  /// does not tell which of its axes are negative, and loses its rotation where they are zero.
  SourceTransform as_written() {
    SourceTransform transform = splitter_.split(matrix(turning_count_));
    for (const Element& element : std::span(elements_).subspan(turning_count_)) {
      if (element.kind == "scale") {
        transform.scale *= glm::make_vec3(element.numbers.data());
      }
    }
    return transform;
  }

  /// Of the first `count` elements.
  [[nodiscard]] Mat3x4 matrix(std::size_t count) const {
    glm::dmat4 result(1);
    for (const Element& element : std::span(elements_).first(count)) {
      result *= element_matrix(element.kind, element.numbers);
    }
    return from_glm(result);
  }

  std::vector<Element> elements_;
  std::size_t turning_count_ = 0;  // Elements up to the last one that may turn the node.
  MatrixSplitter splitter_;
  glm::dvec3 flips_{1};  // From the signs as written to those of the joint at rest.
  bool sheared_ = false;
};

}  // namespace

bool is_collada_transform(pugi::xml_node element) { return number_count(element.name()) > 0; }

RawJointTracks sample_collada_node(pugi::xml_node node, std::span<const ColladaDrive> drives,
                                   double start_seconds, bool& sheared) {
  std::vector<double> times;
  for (const ColladaDrive& drive : drives) {
    times.insert(times.end(), drive.curve->times().begin(), drive.curve->times().end());
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());

  // Matrix keys mean a turn from one to the next; blending their numbers would shrink the node.
  const bool is_baked = std::ranges::any_of(drives, [](const ColladaDrive& drive) {
    return std::string_view(drive.element.name()) == "matrix";
  });
  NodeMotion motion(node, drives);
  const KeyFitter<SourceTransform> fitter(
      [&](double time, Side side) { return motion.at(time, side); }, times,
      is_baked ? 0 : kMaxHalvings);
  sheared = motion.sheared();

  RawJointTracks tracks;
  const auto add_key = [&](double time, const SourceTransform& transform) {
    tracks.translation.times.push_back(from_glm(time - start_seconds));
    tracks.translation.values.push_back(from_glm(transform.translation));
    tracks.rotation.values.push_back(from_glm(transform.rotation));
    tracks.scale.values.push_back(from_glm(transform.scale));
  };
  const auto keys = fitter.keys();
  for (std::size_t key = 0; key < keys.size(); ++key) {
    const auto& [time, transform] = keys[key];
    add_key(time, transform);
    // A node that grows out of a matrix of zeros has its next rotation from the start.
    const SourceTransform& next = keys[std::min(key + 1, keys.size() - 1)].value;
    if (is_baked && transform.scale == glm::dvec3(0) && next.rotation != transform.rotation) {
      add_key(time, {transform.translation, next.rotation, transform.scale});
    }
  }
  tracks.rotation.times = tracks.scale.times = tracks.translation.times;
  return tracks;
}

RawTrack<float> sample_collada_value(const ColladaCurve& curve, std::size_t component,
                                     double start_seconds) {
  std::vector<double> times(curve.times().begin(), curve.times().end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
  const KeyFitter<double> fitter(
      [&](double time, Side side) { return curve.value(time, side, component); }, times,
      kMaxHalvings);
  RawTrack<float> track;
  for (const auto& [time, value] : fitter.keys()) {
    track.times.push_back(from_glm(time - start_seconds));
    track.values.push_back(from_glm(value));
  }
  return track;
}

}  // namespace osteon::assimp
