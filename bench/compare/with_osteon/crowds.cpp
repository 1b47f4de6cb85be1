#include "compare/with_osteon/jobs.hpp"
#include "osteon/animator.hpp"

namespace osteon::bench::with_osteon {
namespace {

/// Every character's palette.
struct Palettes {
  Palettes(const Asset& asset, std::size_t characters)
      : bones(asset.bone_count()), all(characters * bones) {}

  std::span<Mat3x4> of(std::size_t character) { return {&all[character * bones], bones}; }
  Outputs outputs(std::size_t character) {
    return {.palette = {of(character).begin(), of(character).end()}};
  }

  std::size_t bones;
  std::vector<Mat3x4> all;
};

class CrowdFrame {
 public:
  CrowdFrame(const Rig& rig, const Task& task)
      : rig_(rig),
        task_(task),
        asset_(rig.scene.asset_for(task)),
        clips_{asset_.clip(0), asset_.clip(1)},
        crowd_(
            value_or_throw(Crowd::create(asset_, {.capacity = task.characters, .simd = rig.simd}))),
        playheads_(scattered_playheads(task.characters, rig.scene.durations)),
        upper_playheads_(playheads_.rbegin(), playheads_.rend()),
        solvers_(task.ik == Ik::kOps ? task.characters : 0),
        palettes_(asset_, task.characters) {
    const std::size_t count = 3 + (task.upper_body ? 2 : 0) + (task.ik == Ik::kOps ? 3 : 0);
    ops_.resize(task.characters * count);
    for (std::size_t character = 0; character < task.characters; ++character) {
      members_.push_back(
          {.ops = {&ops_[character * count], count}, .hooked = task.ik == Ik::kHook});
    }
    output_.palettes = palettes_.all;
    if (task.vertices != Vertices::kNone) {
      output_.meshes = skinned_.emplace(rig.scene, task).meshes;
    }
    if (task.ik == Ik::kHook) {
      output_.hook = solve;
      output_.hook_context = this;
    }
  }

  void frame() {
    const std::array<float, 2> durations = rig_.scene.durations;
    PoseOp* op = ops_.data();
    for (std::size_t character = 0; character < playheads_.size(); ++character) {
      Playhead& playhead = playheads_[character];
      *op++ = PoseOp::sample(clips_[0], playhead.advance(0, durations[0]));
      *op++ = PoseOp::sample(clips_[1], playhead.advance(1, durations[1]));
      *op++ = PoseOp::overlay(playhead.weight);
      if (task_.upper_body) {
        *op++ = PoseOp::sample(clips_[1], upper_playheads_[character].advance(1, durations[1]));
        *op++ = PoseOp::overlay(1, rig_.scene.body().upper_mask);
      }
      if (task_.ik == Ik::kOps) {
        const Body& body = rig_.scene.body();
        Solvers& solvers = solvers_[character];
        for (std::size_t side = 0; side < 2; ++side) {
          solvers.legs[side] = leg_ik(body, body.goals[character], side);
          *op++ = PoseOp::two_bone(solvers.legs[side]);
        }
        solvers.gaze = gaze_ik(body, body.goals[character]);
        *op++ = PoseOp::look_at(solvers.gaze);
      }
    }
    throw_if_failed(crowd_.update(members_, output_));
  }

  Outputs outputs(std::size_t character) {
    return skinned_ ? Outputs{.vertices = skinned_->vertices(character)}
                    : palettes_.outputs(character);
  }

 private:
  struct Solvers {
    std::array<TwoBoneIk, 2> legs;
    LookAtIk gaze;
  };

  /// A solver that fails changes nothing, which the check of the outputs then shows.
  static void solve(void* context, std::size_t member, const PoseView& pose,
                    std::span<Mat3x4> model) {
    const Rig& rig = static_cast<CrowdFrame*>(context)->rig_;
    const Body& body = rig.scene.body();
    const PosedSkeleton posed{rig.skeleton, pose, model, rig.simd};
    for (std::size_t side = 0; side < 2; ++side) {
      (void)solve_two_bone(posed, leg_ik(body, body.goals[member], side));
    }
    (void)solve_look_at(posed, gaze_ik(body, body.goals[member]));
  }

  const Rig& rig_;
  Task task_;
  const Asset& asset_;
  std::array<Clip, 2> clips_;
  Crowd crowd_;
  std::vector<Playhead> playheads_;
  std::vector<Playhead> upper_playheads_;
  std::vector<Solvers> solvers_;
  std::vector<PoseOp> ops_;
  std::vector<CrowdMember> members_;
  Palettes palettes_;
  std::optional<Skinned> skinned_;
  CrowdOutput output_;
};

struct Animators {
  Animators(const Rig& from, const Task& task)
      : rig(from), palettes(rig.scene.game_asset, task.characters) {
    for (const Playhead& playhead : scattered_playheads(task.characters, rig.scene.durations)) {
      Animator animator =
          value_or_throw(Animator::create(rig.scene.game_asset, {.simd = rig.simd}));
      throw_if_failed(animator.set("mix", playhead.weight));
      throw_if_failed(animator.advance(playhead.seconds[0]));
      animators.push_back(std::move(animator));
    }
  }

  void frame() {
    for (std::size_t character = 0; character < animators.size(); ++character) {
      Animator& animator = animators[character];
      throw_if_failed(animator.update(kFrameSeconds));
      throw_if_failed(local_to_model(rig.skeleton, animator.pose(), model, rig.simd));
      throw_if_failed(build_palette(bones, model, palettes.of(character), rig.simd));
    }
  }

  Outputs outputs(std::size_t character) { return palettes.outputs(character); }

  const Rig& rig;
  Palettes palettes;
  Skin bones = rig.scene.game_asset.skin();
  std::vector<Mat3x4> model{rig.skeleton.joint_count()};
  std::vector<Animator> animators;
};

}  // namespace

std::unique_ptr<Work> start_animators(const Rig& rig, const Task& task) {
  return std::make_unique<Frames<Animators>>(rig, task);
}

std::unique_ptr<Work> start_crowd(const Rig& rig, const Task& task) {
  return std::make_unique<Frames<CrowdFrame>>(rig, task);
}

}  // namespace osteon::bench::with_osteon
