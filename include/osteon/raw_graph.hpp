// An animation graph in editable form. A graph says what a character plays: the game sets its
// parameters, and each of its layers is a state machine that reads them. Its parts refer to each
// other, and to clips and joints, by name. So a renamed clip must be renamed here too, or
// `validate` and `bake` refuse the graph. docs/reference/graph.md describes the same graph as JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "osteon/export.hpp"
#include "osteon/graph.hpp"
#include "osteon/playback.hpp"

namespace osteon {

struct RawParameter {
  std::string name{};
  ParameterType type = ParameterType::kFloat;
  float initial = 0;
  /// For a float: the graph sees it go half of the way to a new value in this time.
  float half_life_seconds = 0;
  /// For a trigger: it lapses if no transition takes it in this time. 0 is for ever.
  float lifetime_seconds = 0;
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
  /// Each point lies at its clip's velocity, whatever its `x` and `y`, and the root motion keeps to
  /// the velocity that the parameters ask for.
  bool by_root_motion = false;
};

/// A key of a RawNode, as docs/reference/graph.md lists them. A weight has a factor and a name.
struct RawSetting {
  std::string key{};
  std::vector<std::string> names{};
  std::vector<float> numbers{};
};

/// `{"spring", {{"joints", {"Tail1", "Tail2"}}, {"frequency", {}, {2}}}}`
struct RawNode {
  std::string kind{};
  std::vector<RawSetting> settings{};
};

/// `{"speed", Compare::kGreater, 0.1F}`; `{"jump"}` holds while a bool or trigger is set.
struct RawCondition {
  std::string parameter{};  ///< Or the name of a window, which is 1 while it is open on the layer.
  Compare compare = Compare::kNotEqual;
  float value = 0;
};

/// A joint with all that is below it, or else a channel.
struct RawMaskPart {
  std::string name{};
  float weight = 1;
};

struct RawTransition {
  std::string from{};  ///< None means any state but `to`.
  std::string to{};
  std::vector<RawCondition> when{};  ///< All must hold.
  /// How much of `from` must have played first: 1 is its whole length, 2.5 two and a half loops.
  /// A looping state that is past it waits for the same point of a later loop.
  std::optional<float> exit_time{};
  float duration_seconds = 0.2F;
  Fade fade = Fade::kCross;
  /// Where `to` starts, from 0 to 1. By default, looping states with foot markers keep the stride.
  std::optional<float> offset{};
  /// Parts that fade sooner than the rest. Each `weight` is in seconds.
  std::vector<RawMaskPart> durations{};
};

/// Plays a clip, a blend space, a machine of its own or a node. With none, it lets the layers below
/// show.
struct RawState {
  std::string name{};
  std::string clip{};
  RawBlendSpace blend{};
  Loop loop = Loop::kRepeat;
  float speed = 1;
  std::string speed_parameter{};  ///< A float parameter that multiplies `speed`, or none.
  /// No fade mixes its root motion, unless it is interrupted.
  bool owns_root_motion = false;
  std::vector<RawState> states{};  ///< Outside, they are called "outer.inner".
  std::vector<RawTransition> transitions{};
  RawNode node{};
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

/// IK or a spring, which edits the pose after the layers.
struct RawSolver {
  std::string name{};
  RawNode node{};
};

/// A character without a graph has no layers.
struct RawGraph {
  std::vector<RawParameter> parameters{};
  std::vector<RawLayer> layers{};
  std::vector<RawSolver> solvers{};
  /// Clips that the character lacks, and a ClipSet brings. Until then they play nothing.
  std::vector<std::string> later_clips{};
};

/// A transition's conditions in words, such as "attack" and "after 90%".
OSTEON_API std::vector<std::string> describe_conditions(const RawGraph& graph,
                                                        const RawTransition& transition);

}  // namespace osteon
