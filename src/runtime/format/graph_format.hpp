// The GRPH section: raw_graph.hpp's graph as a table of nodes, which all animators share. Once
// `check` has passed, every index is in range, every enumerator is known, and every number is
// finite and at most kMaxGraphNumber in size.
//
// A clip is named by its slot: the asset's clips come first, and then `later_clips`.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "osteon/graph.hpp"
#include "osteon/playback.hpp"
#include "runtime/format/node_kinds.hpp"

namespace osteon::format {

inline constexpr std::uint16_t kGraphVersion = 2;
inline constexpr std::uint32_t kMaxLayers = 64;
inline constexpr std::size_t kMaxNesting = 8;
inline constexpr std::size_t kMaxProfiles = 255;

/// Stands for a name in an animator's state, and in saves. It is FNV-1a.
constexpr std::uint32_t key_of(std::string_view name) noexcept {
  std::uint32_t key = 2166136261U;
  for (const char letter : name) {
    key = (key ^ static_cast<unsigned char>(letter)) * 16777619U;
  }
  return key;
}

struct GraphParameter {
  float initial;
  float seconds;  ///< A float's half-life, or a trigger's lifetime; 0 for none.
  /// Where among an animator's values the game sets it. If the graph's own value only follows at a
  /// step, that is a second place, after the parameters'.
  std::uint32_t input;
  ParameterType type;
  std::uint8_t reserved[3];
};

struct BlendPoint {
  std::uint32_t clip;
  float x, y;
};

/// Both count from their blend space's first point.
using BlendTriangle = std::array<std::uint32_t, 3>;
using BlendEdge = std::array<std::uint32_t, 2>;

/// Whether a blend space's positions are velocities, which its root motion then keeps to.
enum class Pace : std::uint8_t {
  kNone,
  kWithin,  ///< Among the points.
  kBeyond,  ///< Outside them too, by playing faster or slower.
};

struct GraphBlend {
  Range<BlendPoint> points;  ///< At least one.
  Range<BlendTriangle> triangles;
  Range<BlendEdge> edges;     ///< The hull, or without triangles the line through the points.
  std::uint32_t x_parameter;  ///< Each may be kNoIndex.
  std::uint32_t y_parameter;
  Sync sync;
  Pace pace;
  std::uint8_t reserved[2];
};

/// A machine's nodes follow it, and it starts in the first.
struct GraphNode {
  std::uint32_t key;  ///< Of its whole name, such as "jump.rise".
  std::uint32_t end;  ///< One past the last node inside it.
  /// A clip's slot, an index into `blends`, or for a kind with settings their first word.
  std::uint32_t data;
  std::uint32_t speed_parameter;  ///< May be kNoIndex.
  float speed;
  NodeKind kind;
  Loop loop;
  std::uint8_t owns_root_motion;
  std::uint8_t is_final;  ///< Inside its machine, only a trigger leads on from it.
};

struct GraphCondition {
  std::uint32_t parameter;  ///< Past the parameters, it counts through `window_names`.
  float value;
  Compare compare;
  std::uint8_t reserved[3];
};

struct GraphTransition {
  std::uint32_t machine;  ///< The node in which it was written, or kNoIndex for the layer.
  std::uint32_t from;     ///< A node; kNoIndex is any state of that machine but `to`.
  std::uint32_t to;
  Range<GraphCondition> conditions;
  /// Empty, or for each joint and channel how many times as fast as the whole it fades.
  Range<float> profile;
  float exit_time;         ///< In lengths of the state that it leaves; negative for none.
  float offset;            ///< In lengths of the state that it starts; negative for none.
  float duration_seconds;  ///< Not negative.
  Fade fade;
  std::uint8_t reserved[3];
};

struct GraphLayer {
  Range<GraphNode> nodes;              ///< At least one; it starts in the first.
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
  Array<GraphNode> nodes;    ///< Each layer's, and then the solvers.
  Array<GraphTransition> transitions;
  Array<GraphCondition> conditions;
  Array<GraphBlend> blends;
  Array<BlendPoint> points;
  Array<BlendTriangle> triangles;
  Array<BlendEdge> edges;
  Array<std::uint32_t> settings;
  Array<JointIndex> joint_lists;
  Array<float> profiles;
  Array<float> masks;
  Names parameter_names;
  Names layer_names;
  Names node_names;
  Names causes;  ///< Each transition's conditions, in words.
  Names window_names;
  Names later_clips;

  [[nodiscard]] std::uint32_t first_solver() const noexcept {
    return layers.count == 0
               ? 0
               : layers[layers.count - 1].nodes.first + layers[layers.count - 1].nodes.count;
  }

  template <class T>
  [[nodiscard]] const T& settings_of(const GraphNode& node, std::size_t offset = 0) const noexcept {
    return *reinterpret_cast<const T*>(&settings[node.data + offset / sizeof(std::uint32_t)]);
  }
};

struct GraphLimits {
  std::uint32_t clips, joints, channels;
};

Status check(const Graph& graph, const Bounds& bounds, const GraphLimits& limits) noexcept;

}  // namespace osteon::format
