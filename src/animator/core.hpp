// The inside of an Animator. It lies at the start of the animator's memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "animator/hints.hpp"
#include "animator/phase.hpp"
#include "animator/state.hpp"
#include "osteon/animator.hpp"
#include "runtime/core/access.hpp"
#include "runtime/core/arena.hpp"
#include "runtime/core/prefetch.hpp"

namespace osteon::animation {

/// What stays the same about a layer, whether it comes from the graph or from code.
struct LayerSetup {
  const format::GraphLayer* graph = nullptr;
  Mask mask{};
  bool additive = false;
  bool model_space = false;
  std::string_view name{};

  [[nodiscard]] bool hides_lower_layers() const noexcept { return mask.empty() && !additive; }
};

/// Appends pose operations to memory that is known to be large enough.
struct OpList {
  PoseOp* end;

  void push(const PoseOp& op) noexcept { *end++ = op; }
};

/// A weighted mean of root motions.
struct MotionMix {
  RootMotion motion{};
  float weight = 0;

  void include(const RootMotion& other, float other_weight) noexcept;
};

/// Collects what one layer gives over a step.
struct LayerOutput {
  std::uint32_t layer = 0;
  float event_weight = 0;
  float motion_weight = 0;
  RootMotion motion{};         ///< Already scaled by the layer's weight.
  double covered_seconds = 0;  ///< Time, weighted by how much the layer hid the ones below.
};

/// What one track gives over part of a step.
struct TrackOutput {
  const LayerOutput& layer;
  float share;
  MotionMix& motion;
  std::size_t first_event;  ///< Of this part of the step.
};

class Core {
 public:
  explicit Core(const Asset& from) noexcept : graph(Access::graph(from)), asset(from) {}

  // create.cpp
  void lay_out(const AnimatorOptions& options, Arena& arena) noexcept;
  void set_up(const AnimatorOptions& options) noexcept;
  [[nodiscard]] std::uint32_t clip_count() const noexcept;
  [[nodiscard]] Clip clip(std::uint32_t index) const noexcept {
    return index < asset.clip_count() ? asset.clip(index) : library_clip(index);
  }

  // tracks.cpp: time, events and root motion.
  /// Brings a blend space's clips and weights up to date with the parameters.
  void choose_parts(Track& track) const noexcept;
  void seek(double seconds, Track& track) const noexcept;
  /// Brings the parts' times up to date with the track's position.
  void update_part_times(Track& track) const noexcept;
  [[nodiscard]] double length_seconds(const Track& track) const noexcept;
  [[nodiscard]] double speed_of(const LayerState& layer, const Track& track) const noexcept;
  /// Moves a layer's tracks and fades on. It is silent if `output` is null.
  void step(double seconds, LayerState& layer, LayerOutput* output) noexcept;

  // transitions.cpp
  [[nodiscard]] Track state_track(std::uint32_t index) const noexcept;
  void start(Track track, const PlayOptions& options) noexcept;
  void advance(double seconds) noexcept;
  /// Starts to fetch what `advance` needs of the Core itself, without reading it.
  void prefetch_self() const noexcept { prefetch(this, kHotBytes); }
  /// Starts to fetch what `advance` needs of the arrays.
  void prefetch_arrays() const noexcept;

  // poses.cpp
  [[nodiscard]] float weight_of(std::size_t layer) const noexcept;
  void list_ops() noexcept;
  /// Merges the two oldest tracks of a layer into its stored pose.
  void fold(std::size_t layer) noexcept;
  /// Stores the difference between what `before` shows and what the layer shows now.
  void store_inertia(std::size_t layer, const LayerState& before) noexcept;

  // restore.cpp
  Status restore(std::span<const std::byte> block) noexcept;

  // In the order in which a step needs them.
  const format::Graph* graph;
  StateHeader* header = nullptr;
  std::span<LayerSetup> setups;
  std::span<LayerState> layers;
  std::span<float> parameters;
  PoseOp* ops = nullptr;  ///< Null under PoseWork::kNone.
  std::uint32_t op_count = 0;
  std::uint32_t event_count = 0;
  std::span<AnimatorEvent> events;
  RootMotion motion;
  std::uint64_t dropped_events = 0;
  Asset asset;
  PoseView pose;
  std::span<std::byte> state;
  std::span<std::byte> scratch;

 private:
  /// How much of a Core a step reads: the members from `graph` to `asset`, which looks clips up.
  static constexpr std::size_t kHotBytes = 192;

  [[nodiscard]] Clip library_clip(std::uint32_t index) const noexcept;
  [[nodiscard]] std::uint64_t signature() const noexcept;

  [[nodiscard]] Pacings pacings_of(const Track& track) const noexcept;
  void step_clip(double seconds, Track& track, const TrackOutput& output) noexcept;
  void step_blend(double seconds, Track& track, const TrackOutput& output) noexcept;
  /// Keeps the events from `first` on in order of their progress through the step.
  void insert(const AnimatorEvent& event, float progress, std::size_t first) noexcept;
  void report(const Track& track, std::size_t part, const Clip& played, const TimeSpan& span,
              const TrackOutput& output) noexcept;
  void report_events(const Track& track, std::size_t part, TimeSpan span, float weight,
                     std::uint32_t layer, std::size_t first_event) noexcept;
  [[nodiscard]] bool heavier_part_has(const Track& track, std::size_t part,
                                      std::string_view name) const noexcept;

  [[nodiscard]] const format::GraphTransition* next_transition(std::size_t layer) const noexcept;
  [[nodiscard]] double seconds_until(const format::GraphTransition& transition,
                                     const LayerState& layer) const noexcept;
  void take(const format::GraphTransition& transition, std::uint32_t layer) noexcept;
  [[nodiscard]] LayerOutput advance_through_changes(double seconds, LayerOutput output) noexcept;
  void advance_layer(double seconds, LayerOutput& output) noexcept;

  [[nodiscard]] PoseView stored(std::size_t layer, Stored which) const noexcept;
  void list_track(std::size_t layer, const Track& track, OpList& list) const noexcept;
  void list_tracks(std::size_t layer, std::span<const Track> tracks, const Shares& shares,
                   OpList& list) const noexcept;
  void list_layer(std::size_t layer, const LayerState& playing, const Shares& shares,
                  OpList& list) const noexcept;
  /// Evaluates the operations up to the end of `list` into one of the scratch memory's two poses.
  PoseView evaluate_now(const OpList& list, std::size_t spare) noexcept;

  [[nodiscard]] bool is_valid(const Track& track, const LayerSetup& setup) const noexcept;
  [[nodiscard]] bool is_valid(const LayerState& layer, const LayerSetup& setup) const noexcept;

  std::span<std::byte> stored_poses_;
  std::span<std::byte> pose_memory_;
  std::span<float> masks_;
  std::span<float> event_progress_;
  std::span<Asset> libraries_;
};

}  // namespace osteon::animation
