// The GRPH section: raw_graph.hpp's graph, by indices. Once `check` has passed, every index is in
// range, every enumerator is known, and every number is finite and at most kMaxGraphNumber in size.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "osteon/graph.hpp"
#include "osteon/playback.hpp"
#include "runtime/format/format.hpp"

namespace osteon::format {

/// No parameter, no reference clip, or as a transition's source, any state.
inline constexpr std::uint32_t kNoIndex = 0xffffffff;
inline constexpr std::uint32_t kMaxLayers = 64;
inline constexpr float kMaxGraphNumber = 1e9F;

/// Some of one of the Graph's arrays. The ranges into an array follow each other without gaps.
template <class T>
struct Range {
  std::uint32_t first;
  std::uint32_t count;

  [[nodiscard]] std::span<const T> of(const Array<T>& all) const noexcept {
    return {all.data() + first, count};
  }
};

struct GraphParameter {
  float initial;
  ParameterType type;
  std::uint8_t reserved[3];
};

struct BlendPoint {
  std::uint32_t clip;
  float x, y;
};

/// Both count from their state's first point.
using BlendTriangle = std::array<std::uint32_t, 3>;
using BlendEdge = std::array<std::uint32_t, 2>;

struct GraphState {
  Range<BlendPoint> points;  ///< None for an empty state, one for a clip.
  Range<BlendTriangle> triangles;
  Range<BlendEdge> edges;     ///< The hull, or without triangles the line through the points.
  std::uint32_t x_parameter;  ///< Each may be kNoIndex.
  std::uint32_t y_parameter;
  std::uint32_t speed_parameter;
  float speed;
  Loop loop;
  Sync sync;
  std::uint8_t reserved[2];
};

struct GraphCondition {
  std::uint32_t parameter;
  float value;
  Compare compare;
  std::uint8_t reserved[3];
};

struct GraphTransition {
  std::uint32_t from;  ///< Counts from the layer's first state; kNoIndex is any state but `to`.
  std::uint32_t to;
  Range<GraphCondition> conditions;
  float exit_time;         ///< In lengths of the state that it leaves; negative for none.
  float duration_seconds;  ///< Not negative.
  Fade fade;
  std::uint8_t reserved[3];
};

struct GraphLayer {
  Range<GraphState> states;            ///< At least one; it starts in the first.
  Range<GraphTransition> transitions;  ///< In order of priority. They may form instant cycles.
  Range<float> mask;                   ///< Empty, or a factor in [0, 1] a joint and a channel.
  float weight;                        ///< In [0, 1], unless the layer is additive.
  std::uint32_t weight_parameter;      ///< May be kNoIndex.
  std::uint32_t reference_clip;        ///< kNoIndex is each clip's own first frame.
  float reference_seconds;
  LayerMode mode;
  LayerSpace space;
  std::uint8_t reserved[2];
};

struct Graph {
  Array<GraphParameter> parameters;
  Array<GraphLayer> layers;  ///< From 1 to kMaxLayers.
  Array<GraphState> states;
  Array<GraphTransition> transitions;
  Array<GraphCondition> conditions;
  Array<BlendPoint> points;
  Array<BlendTriangle> triangles;
  Array<BlendEdge> edges;
  Array<float> masks;
  Names parameter_names;
  Names layer_names;
  Names state_names;  ///< By index into `states`.
};

/// `mask_size` is the skeleton's joints and channels together.
Status check(const Graph& graph, const Bounds& bounds, std::uint32_t clip_count,
             std::uint32_t mask_size) noexcept;

}  // namespace osteon::format
