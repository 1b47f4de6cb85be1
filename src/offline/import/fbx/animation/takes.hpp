// A file's takes as curves on properties, alike for FBX 7's stacks of layers and FBX 6's channels.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <utility>

#include "offline/import/fbx/animation/curve.hpp"
#include "offline/import/fbx/graph.hpp"

namespace osteon::fbx {

/// Up to three components of a property.
struct CurveSet {
  std::array<Curve, 3> curves{};
  glm::dvec3 fixed{0};  ///< For a component without keys.

  [[nodiscard]] glm::dvec3 at(double time, Side side) const;
};

struct Layer {
  enum class Blend : std::uint8_t { kAdd, kReplace, kMix };
  Blend blend = Blend::kReplace;
  bool composes_rotations = true;  ///< Or else it treats each Euler angle as a plain number.
  bool multiplies_scales = true;
  CurveSet percent{};  ///< Its weight.
};

struct LayerCurves {
  std::size_t layer = 0;
  CurveSet values{};
};

struct Take {
  std::string name{};
  TimeSpan span{};
  std::vector<Layer> layers{};
  /// By `Object::index` and property; lowest layer first.
  std::map<std::pair<std::size_t, std::string_view>, std::vector<LayerCurves>> properties{};
};

/// Visits each take that has keys, in the file's order. With `exact_curves`, none has frames.
void for_each_take(const ObjectGraph& graph, bool exact_curves, KeyBudget& budget,
                   const std::function<void(const Take&)>& visit);

}  // namespace osteon::fbx
