// An Animator decides what one character plays: clips, fades, layers, and the state machines and
// solvers of the asset's graph. The game sets parameters or calls `play`, updates it once a frame,
// and reads the pose, events and root motion of that step. It makes no matrices: an
// AnimatedCharacter adds those, or pass its `ops` to a Crowd. What an update gives lasts only until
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
#include "osteon/clip_set.hpp"
#include "osteon/crowd.hpp"
#include "osteon/export.hpp"
#include "osteon/graph.hpp"
#include "osteon/matching.hpp"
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
  /// With kModel, an aim does not sway with the hips.
  LayerSpace space = LayerSpace::kLocal;
};

/// How much of the pose an Animator takes care of. Events and root motion are the same in each.
enum class PoseWork : std::uint8_t {
  kPose,  ///< It owns a pose, which `update` fills.
  kOps,   ///< It only lists `ops()`, for a Character or a Crowd.
  kNone   ///< It has no pose memory and lists nothing, for a server.
};

/// Another character, which shows what is played on the asset's skeleton.
struct AnimatorBody {
  Skeleton skeleton;
  RetargetMap map;               ///< From the asset's skeleton to this one.
  std::optional<Asset> asset{};  ///< That of `skeleton`, if its spring bones are to play.
};

struct AnimatorOptions {
  PoseWork pose_work = PoseWork::kPose;
  /// These go above the graph's layers, or above layer 0 if the asset has no graph.
  std::span<const AnimatorLayer> layers{};
  /// Clip packs, as for `ClipSet::add`, that only this animator has, and for good.
  std::span<const Asset> clip_libraries{};
  /// The most events that one update reports.
  std::uint32_t event_capacity = 16;
  /// `Animator::scratch_bytes` of memory aligned to 16 bytes, which animators that never run at the
  /// same time can share. Without it, a call uses 40 KiB of stack if that is enough, as it is for
  /// about 70 joints. A larger skeleton's animator then has its own, which is most of its size.
  std::span<std::byte> scratch{};
  /// The pose, the solvers, root motion and the speeds that blend spaces keep to are then the
  /// body's. So is the skeleton that `scratch` is for.
  std::optional<AnimatorBody> body{};
  Simd simd = Simd::kBest;  ///< The kernels for the poses that it computes.
  /// Whether the asset's own spring bones play, or with a `body`, those of that. They run after the
  /// graph's solvers, and feel the motion that `place` tells of.
  bool springs = true;
};

struct PlayOptions {
  float fade_seconds = 0;
  std::uint32_t layer = 0;
  /// By default a state loops as its graph says, and a clip repeats.
  std::optional<Loop> loop{};
  /// Multiplies a state's own speed. Below zero, playing starts at the end.
  float speed = 1;
  Fade fade = Fade::kCross;
  /// Without it, a fade between loops with foot markers keeps the stride.
  std::optional<float> start_seconds{};
  bool owns_root_motion = false;  ///< No fade mixes it, unless it is interrupted.
};

struct OneShotOptions {
  std::uint32_t layer = 0;
  float fade_in_seconds = 0.1F;
  float fade_out_seconds = 0.2F;  ///< The fade ends as the clip does. At most a minute.
  std::optional<float> start_seconds{};
  float speed = 1;
  bool owns_root_motion = false;
};

enum class OneShot : std::uint8_t { kNone, kPlaying, kFinished, kInterrupted };

/// Whether `state` is `name`, or lies inside the machine of that name.
constexpr bool is_within(std::string_view state, std::string_view name) noexcept {
  return state.starts_with(name) && (state.size() == name.size() || state[name.size()] == '.');
}

struct AnimatorEvent {
  Event event{};
  /// Its clip's share of the pose, through blends, fades and the layer's weight. Above 0. For the
  /// edge of a window it is 1.
  float weight = 0;
  std::uint32_t layer = 0;
  std::string_view clip{};
  std::string_view state{};  ///< Empty for a clip that was played by itself.
  bool leaving = false;      ///< The layer has gone on to something else.
};

enum class Cause : std::uint8_t {
  kTransition,
  kCall,     ///< `play`, `play_once` or `stop`.
  kOneShot,  ///< One has finished.
};

/// A layer went from one state or clip to another, or to the same anew.
struct StateChange {
  std::string_view from{}, to{};
  std::string_view condition{};  ///< Of a transition, such as "attack && after 90%".
  float seconds = 0;             ///< How far into the step.
  std::uint32_t layer = 0;
  Cause cause = Cause::kTransition;
  OneShot one_shot = OneShot::kNone;  ///< How `from` ended, if it was one.

  /// Each takes the name of a state, or of a machine that holds states.
  [[nodiscard]] constexpr bool enters(std::string_view name) const noexcept {
    return to == name || (is_within(to, name) && !is_within(from, name));
  }
  [[nodiscard]] constexpr bool exits(std::string_view name) const noexcept {
    return from == name || (is_within(from, name) && !is_within(to, name));
  }
};

struct PlayingClip {
  std::string_view clip{}, state{};
  float time_seconds = 0;
  float weight = 0;  ///< Through blends, fades and its layer's weight.
  std::uint32_t layer = 0;
};

/// What a layer is playing, or fading to.
struct LayerStatus {
  std::string_view name{};  ///< The state or clip. Empty if there is none.
  float time_seconds = 0;
  float duration_seconds = 0;
  bool fading = false;
  bool finished = false;              ///< It plays once and has reached its end.
  std::string_view from{};            ///< What a cross fade leaves.
  float fade = 1;                     ///< How far the fade has come, from 0 to 1.
  OneShot one_shot = OneShot::kNone;  ///< How the layer's last one went.
};

/// A parameter of the graph, looked up once. It suits every Animator of the same asset.
enum class ParameterIndex : std::uint32_t {};

struct ParameterInfo {
  std::string_view name{};
  ParameterType type = ParameterType::kFloat;
  /// For a slider: these span 0, 1 and every number that the graph holds the parameter against.
  float min = 0, max = 1;
};

/// Where a solver of the graph aims, in world space.
struct Goal {
  Vec3 position{};
  std::optional<Quat> rotation{};
};

/// See `FootPlacement::find_ground`. It is called wherever the pose is evaluated.
struct GroundQuery {
  std::optional<Ground> (*find)(void* context, std::size_t leg, const Vec3& ankle) = nullptr;
  void* context = nullptr;
};

namespace animation {
struct Instance;
}

/// One character's animation, in one allocation. The assets' bytes must outlive it.
/// A call that fails changes nothing. Different animators may run on different threads.
class OSTEON_API Animator {
 public:
  /// Starts in the entry states of the asset's graph, or at rest if it has none.
  /// Fails with kOutOfMemory, kNotFound, kSkeletonMismatch, kBufferTooSmall, kUnsupported or
  /// kInvalidArgument.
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
  /// The clip is the asset's, or in the clip set.
  Status play(const Clip& clip, float fade_seconds = 0) noexcept {
    return play(clip, PlayOptions{.fade_seconds = fade_seconds});
  }
  Status play(const Clip& clip, const PlayOptions& options) noexcept;
  /// Plays a clip or a state once, and fades back by itself: to the loop that the layer played, or
  /// else to its first state or to nothing. `changes` and `layer_status` say how it ended.
  Status play_once(std::string_view name, const OneShotOptions& options = {}) noexcept;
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

  /// Takes its clips from `clips`, which must last meanwhile, in place of any `clip_libraries`.
  /// From the next advance on, what plays follows the set, with a short fade. Fails with
  /// kInvalidArgument if the set is another asset's.
  Status use(const ClipSet& clips) noexcept;

  /// Bends the root motion so that the character, which stands at `now`, is at `target` as `window`
  /// of the layer's newest clip ends. The clip owns the root motion from then on. Call it again if
  /// the target moves, or the character moves by anything but its root motion. Fails with kNotFound
  /// if the clip has no such window ahead or open, or with kInvalidArgument for a place out of
  /// range, or a layer that gives no root motion or does not play one clip forward.
  Status warp(std::string_view window, const Placement& now, const Placement& target,
              std::uint32_t layer = 0) noexcept;
  /// A warp ends with its window, with `cancel_warp`, or in the step after its clip is interrupted.
  [[nodiscard]] bool is_warping() const noexcept;
  void cancel_warp() noexcept;

  /// Steers the graph's `match` states through the next step, in place of their parameters. Fails
  /// with kInvalidArgument for a number out of range, or with kNotFound if it has none.
  Status follow(const Trajectory& trajectory) noexcept;
  /// Nothing unless the layer plays a `match` state.
  [[nodiscard]] std::optional<MatchReport> match_report(std::uint32_t layer = 0) const noexcept;

  // For the graph's solvers, and the asset's spring bones. A `match` state also takes its heading
  // from `place`.

  /// Where the character stands. Fails with kInvalidArgument for a number out of range.
  Status place(const Transform& model_to_world) noexcept;
  /// With none, the solver rests. Fails as `place` does, or with kNotFound.
  Status set_goal(std::string_view solver, const std::optional<Goal>& goal) noexcept;
  void set_ground(const GroundQuery& ground) noexcept;
  /// Feet and springs forget where they were, as they must after a teleport.
  void reset_solvers() noexcept;

  [[nodiscard]] std::uint32_t layer_count() const noexcept;
  /// The first layer of that name. Fails with kNotFound.
  Result<std::uint32_t> find_layer(std::string_view name) const noexcept;
  [[nodiscard]] LayerStatus layer_status(std::uint32_t layer = 0) const noexcept;
  /// Whether a window of that name is open on any layer.
  [[nodiscard]] bool is_open(std::string_view window) const noexcept;
  /// Writes the clips that make the pose, as many as fit, and returns how many there are.
  [[nodiscard]] std::size_t playing(std::span<PlayingClip> clips) const noexcept;

  /// Parameters have the indices from 0 to the count.
  [[nodiscard]] std::uint32_t parameter_count() const noexcept;
  [[nodiscard]] ParameterInfo parameter_info(ParameterIndex parameter) const noexcept;

  /// These fail with kNotFound, or with kInvalidArgument for a value that is not finite.
  /// A trigger stays set until the end of the step in which a transition takes it, until its
  /// lifetime is over, or until it is set to false. Each layer can take it once.
  Result<ParameterIndex> find_parameter(std::string_view name) const noexcept;
  Result<float> get(ParameterIndex parameter) const noexcept;
  Status set(ParameterIndex parameter, float value) noexcept;
  Status set(std::string_view name, float value) noexcept;
  Status set(const auto& parameter, std::same_as<bool> auto value) noexcept {
    return set(parameter, value ? 1.0F : 0.0F);
  }
  Status trigger(ParameterIndex parameter) noexcept { return set(parameter, 1.0F); }
  Status trigger(std::string_view name) noexcept { return set(name, 1.0F); }

  /// Runs the logic: transitions, time, `events`, `root_motion` and `ops`. It samples clips only
  /// as a fade starts, and never under PoseWork::kNone.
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
  /// clips of a blend space that have events of one name, only one gives them.
  /// Each window that begins also ends, however its state is left.
  [[nodiscard]] std::span<const AnimatorEvent> events() const noexcept;
  /// Layer by layer, after those that calls made since the step before. At most `event_capacity`.
  [[nodiscard]] std::span<const StateChange> changes() const noexcept;
  /// How many more events there were than `event_capacity`.
  [[nodiscard]] std::uint64_t dropped_events() const noexcept;
  /// The step's motion, in the character's frame at its start. Masked and additive layers add none.
  [[nodiscard]] RootMotion root_motion() const noexcept;

  /// All that changes, as one block with no pointers and a fixed size. To save, copy it.
  [[nodiscard]] std::span<const std::byte> state() const noexcept;
  /// The start of `state`, without stored poses and solvers: what a server has, and sends.
  [[nodiscard]] std::span<const std::byte> logic() const noexcept;
  /// Takes the state or the logic of an Animator with the same graph and layers, made by the same
  /// release, whatever its PoseWork and clips. `update(0)` then shows its pose. Fails with
  /// kInvalidArgument for another animator's block, or with kCorrupt if a value is out of range.
  Status restore(std::span<const std::byte> state) noexcept;

  /// A saved game goes by names, so later releases and patched graphs can load it. It holds the
  /// parameters and what each layer plays, without fades. Fails with kBufferTooSmall.
  Status save(std::span<std::byte> bytes) const noexcept;
  [[nodiscard]] std::size_t save_bytes() const noexcept;
  /// What the save lacks, or the graph no longer has, starts afresh.
  /// Fails with kCorrupt or kNewerVersion.
  Status load(std::span<const std::byte> bytes) noexcept;

 private:
  Animator(Buffer memory, animation::Instance* self) noexcept;

  animation::Instance* self_;
  Buffer memory_;
};

}  // namespace osteon
