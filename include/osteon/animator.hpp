// An Animator decides what one character plays: clips, fades, layers, blend spaces and the state
// machine of the asset's graph. The game sets parameters or calls `play`, updates it once a frame,
// and reads the pose, events and root motion of that step. It makes no matrices: pass its pose to
// `local_to_model`, or its `ops` to a Character or a Crowd. What an update gives lasts only until
// the next call that changes the animator. This header needs the target osteon::animator.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "osteon/asset.hpp"
#include "osteon/blend.hpp"
#include "osteon/crowd.hpp"
#include "osteon/export.hpp"
#include "osteon/graph.hpp"
#include "osteon/memory.hpp"
#include "osteon/playback.hpp"
#include "osteon/pose_op.hpp"

namespace osteon {

/// A layer made in code. It is silent until something plays on it.
struct AnimatorLayer {
  std::string_view name{};  ///< Not copied.
  /// The layer moves this joint and all below it. With no `mask` either, it moves everything.
  std::string_view mask_root{};
  Mask mask{};  ///< Not copied, so animators can share it.
  float weight = 1;
  /// kAdditive adds each clip's difference from its own first frame.
  LayerMode mode = LayerMode::kOverride;
  /// With kModel, which only overrides, an aim does not sway with the hips.
  LayerSpace space = LayerSpace::kLocal;
};

/// How much of the pose an Animator takes care of. Events and root motion are the same in each.
enum class PoseWork : std::uint8_t {
  kPose,  ///< It owns a pose, which `update` fills.
  kOps,   ///< It only lists `ops()`, for a Character or a Crowd.
  kNone   ///< It has no pose memory and lists nothing, for a server.
};

struct AnimatorOptions {
  PoseWork pose_work = PoseWork::kPose;
  /// These go above the graph's layers, or above layer 0 if the asset has no graph.
  std::span<const AnimatorLayer> layers{};
  /// More assets of the same skeleton, whose clips can then be played too.
  std::span<const Asset> clip_libraries{};
  /// The most events that one update reports.
  std::uint32_t event_capacity = 16;
  /// `Animator::scratch_bytes` of memory aligned to 16 bytes, which animators that never run at the
  /// same time can share. Without it each has its own, which is most of its size.
  std::span<std::byte> scratch{};
};

struct PlayOptions {
  float fade_seconds = 0;
  std::uint32_t layer = 0;
  /// By default a state loops as its graph says, and a clip repeats.
  std::optional<Loop> loop{};
  /// Multiplies a state's own speed. Below zero, playing starts at the end.
  float speed = 1;
  Fade fade = Fade::kCross;
};

struct AnimatorEvent {
  Event event{};
  /// Its clip's share of the pose, through blends, fades and the layer's weight. Above 0.
  float weight = 0;
  std::uint32_t layer = 0;
};

/// What a layer is playing, or fading to.
struct LayerStatus {
  std::string_view name{};  ///< The state or clip. Empty if there is none.
  float time_seconds = 0;
  float duration_seconds = 0;
  bool fading = false;
  bool finished = false;  ///< It plays once and has reached its end.
};

/// A parameter of the graph, looked up once. It suits every Animator of the same asset.
enum class ParameterIndex : std::uint32_t {};

struct ParameterInfo {
  std::string_view name{};
  ParameterType type = ParameterType::kFloat;
  /// For a slider: these span 0, 1 and every number that the graph holds the parameter against.
  float min = 0, max = 1;
};

namespace animation {
class Core;
}

/// One character's animation, in one allocation. The assets' bytes must outlive it.
/// A call that fails changes nothing. Different animators may run on different threads.
class OSTEON_API Animator {
 public:
  /// Starts in the entry states of the asset's graph, or at rest if it has none.
  /// Fails with kOutOfMemory, kNotFound, kSkeletonMismatch, kBufferTooSmall or kInvalidArgument.
  static Result<Animator> create(const Asset& asset, const AnimatorOptions& options = {},
                                 const Allocator& allocator = {}) noexcept;

  /// The size of `AnimatorOptions::scratch`.
  static std::size_t scratch_bytes(const Skeleton& skeleton) noexcept;

  /// Starts the layer's state of that name, or else the clip, fading from the pose on screen.
  /// A layer leaves a clip that is not a state only by `play`, `stop` or an any-state transition.
  /// Fails with kNotFound or kInvalidArgument.
  Status play(std::string_view name, float fade_seconds = 0) noexcept {
    return play(name, PlayOptions{.fade_seconds = fade_seconds});
  }
  Status play(std::string_view name, const PlayOptions& options) noexcept;
  /// The clip is the asset's or a clip library's.
  Status play(const Clip& clip, float fade_seconds = 0) noexcept {
    return play(clip, PlayOptions{.fade_seconds = fade_seconds});
  }
  Status play(const Clip& clip, const PlayOptions& options) noexcept;
  /// Fades a layer out. Layer 0 fades to the rest pose.
  Status stop(std::uint32_t layer, float fade_seconds = 0) noexcept;
  Status stop(std::floating_point auto fade_seconds) = delete;  // The layer comes first.
  /// Moves what a layer plays to a time, with no events and no root motion.
  Status seek(float time_seconds, std::uint32_t layer = 0) noexcept;
  /// Scales a layer's playback by any finite number. Fades keep their pace.
  Status set_speed(float speed, std::uint32_t layer = 0) noexcept;
  /// The weight is in [0, 1], or for an additive layer any finite number.
  Status set_layer_weight(std::uint32_t layer, float weight) noexcept;
  /// While paused, an update takes no time and no transition.
  void set_paused(bool paused) noexcept;
  [[nodiscard]] bool paused() const noexcept;

  [[nodiscard]] std::uint32_t layer_count() const noexcept;
  /// The first layer of that name. Fails with kNotFound.
  Result<std::uint32_t> find_layer(std::string_view name) const noexcept;
  [[nodiscard]] LayerStatus layer_status(std::uint32_t layer = 0) const noexcept;

  /// Parameters have the indices from 0 to the count.
  [[nodiscard]] std::uint32_t parameter_count() const noexcept;
  [[nodiscard]] ParameterInfo parameter_info(ParameterIndex parameter) const noexcept;

  /// These fail with kNotFound, or with kInvalidArgument for a value that is not finite.
  /// A trigger stays set until one transition takes it, or until it is set to false.
  Result<ParameterIndex> find_parameter(std::string_view name) const noexcept;
  Result<float> get(ParameterIndex parameter) const noexcept;
  Status set(ParameterIndex parameter, float value) noexcept;
  Status set(std::string_view name, float value) noexcept;
  Status set(const auto& parameter, std::same_as<bool> auto value) noexcept {
    return set(parameter, value ? 1.0F : 0.0F);
  }
  Status trigger(ParameterIndex parameter) noexcept { return set(parameter, 1.0F); }
  Status trigger(std::string_view name) noexcept { return set(name, 1.0F); }

  /// Runs the logic alone: transitions, time, `events`, `root_motion` and `ops`.
  /// Fails with kInvalidArgument if the step is negative or not finite.
  Status advance(float step_seconds) noexcept;
  /// Advances each, faster than a loop can, since it fetches their memory ahead. Sets the `ops` of
  /// `members`, if there are any. Also fails with kInvalidArgument if the two counts then differ.
  static Status advance_all(std::span<Animator> animators, float step_seconds,
                            std::span<CrowdMember> members = {}) noexcept;
  /// Advances and, under PoseWork::kPose, computes `pose`.
  Status update(float step_seconds) noexcept;

  // What the last advance or update gave. Each lasts until the next call that is not const.

  /// Its `channels()` are the morph weights. A view of no pose unless the work is PoseWork::kPose.
  [[nodiscard]] PoseView pose() noexcept;
  [[nodiscard]] ConstPoseView pose() const noexcept;
  /// The recipe for the pose, for `Character::evaluate` or a CrowdMember. It need not be run.
  [[nodiscard]] std::span<const PoseOp> ops() const noexcept;
  /// Layer by layer, and each clip's in the order in which they were crossed. Of the synchronised
  /// clips of a blend space that have events of one name, only the heaviest gives them.
  [[nodiscard]] std::span<const AnimatorEvent> events() const noexcept;
  /// How many more events there were than `event_capacity`.
  [[nodiscard]] std::uint64_t dropped_events() const noexcept;
  /// The step's motion, in the character's frame at its start. Masked and additive layers add none.
  [[nodiscard]] RootMotion root_motion() const noexcept;

  /// All that changes, as one block with no pointers and a fixed size. To save, copy it.
  [[nodiscard]] std::span<const std::byte> state() const noexcept;
  /// Takes the state of an Animator made from the same assets and options by the same release.
  /// `update(0)` then shows its pose. Fails with kInvalidArgument for another animator's block, or
  /// with kCorrupt if a value in it is out of range.
  Status restore(std::span<const std::byte> state) noexcept;

 private:
  Animator(Buffer memory, animation::Core* core) noexcept;

  animation::Core* core_;
  Buffer memory_;
};

}  // namespace osteon
