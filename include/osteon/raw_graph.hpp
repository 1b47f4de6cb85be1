// An animation graph in editable form. A graph says what a character plays: the game sets its
// parameters, and each of its layers is a state machine that reads them. Its parts refer to each
// other, and to clips and joints, by name. So a renamed clip must be renamed here too, or
// `validate` and `bake` refuse the graph. docs/reference/graph.md describes the same graph as JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "osteon/graph.hpp"
#include "osteon/playback.hpp"

namespace osteon {

struct RawParameter {
  std::string name{};
  ParameterType type = ParameterType::kFloat;
  float initial = 0;
};

/// Where in a blend space a clip plays alone.
struct RawBlendPoint {
  std::string clip{};
  float x = 0;
  float y = 0;
};

/// Mixes at most three clips at a time. Outside its points, it plays the nearest mix.
struct RawBlendSpace {
  std::string x{};  ///< A float parameter.
  std::string y{};  ///< Another, or none for one dimension.
  std::vector<RawBlendPoint> points{};
  Sync sync = Sync::kMarkers;
};

/// Plays a clip or a blend space. With neither, it lets the layers below show.
struct RawState {
  std::string name{};
  std::string clip{};
  RawBlendSpace blend{};
  Loop loop = Loop::kRepeat;
  float speed = 1;
  std::string speed_parameter{};  ///< A float parameter that multiplies `speed`, or none.
};

/// `{"speed", Compare::kGreater, 0.1F}`; `{"jump"}` holds while a bool or trigger is set.
struct RawCondition {
  std::string parameter{};
  Compare compare = Compare::kNotEqual;
  float value = 0;
};

struct RawTransition {
  std::string from{};  ///< None means any state but `to`.
  std::string to{};
  std::vector<RawCondition> when{};  ///< All must hold.
  /// How much of `from` must have played first: 1 is its whole length, 2.5 two and a half loops.
  std::optional<float> exit_time{};
  float duration_seconds = 0.2F;
  Fade fade = Fade::kCross;
};

/// A joint with all that is below it, or else a channel.
struct RawMaskPart {
  std::string name{};
  float weight = 1;
};

/// A state machine, whose pose goes over those of the layers before it.
struct RawLayer {
  std::string name{};
  LayerMode mode = LayerMode::kOverride;
  LayerSpace space = LayerSpace::kLocal;
  float weight = 1;
  std::string weight_parameter{};  ///< A float or bool parameter that multiplies `weight`, or none.
  /// None means everything. Where subtrees nest, the inner one counts.
  std::vector<RawMaskPart> mask{};
  /// An additive layer adds its difference from this clip at `reference_seconds`, or with none,
  /// from each clip's own first frame.
  std::string reference_clip{};
  float reference_seconds = 0;
  std::vector<RawState> states{};            ///< It starts in the first.
  std::vector<RawTransition> transitions{};  ///< The first that can fire does.
};

/// A character without a graph has no layers.
struct RawGraph {
  std::vector<RawParameter> parameters{};
  std::vector<RawLayer> layers{};
};

}  // namespace osteon
