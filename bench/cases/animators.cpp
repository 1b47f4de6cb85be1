#include <algorithm>
#include <vector>

#include "cases/cases.hpp"
#include "cases/poser.hpp"
#include "osteon/animator.hpp"
#include "osteon/bake.hpp"
#include "osteon/import.hpp"
#include "osteon/locomotion.hpp"
#include "osteon/osteon.hpp"

namespace osteon::bench {
namespace {

constexpr std::size_t kCount = Poser::kCount;
constexpr float kStepSeconds = 1.0F / 60;
/// Each character speeds up from standing to a run, slows down again and waves once in this many
/// frames. They start at different points of that, so every frame has the same mix of work.
constexpr std::size_t kRoutineFrames = 500;
constexpr float kTopSpeed = 3.6F;

Buffer bake_sample_character() {
  RawCharacter raw = import_model(OSTEON_DATA_DIR "/character.glb");
  detect_foot_plants({}, raw);
  extract_root_motion({}, raw);
  raw.graph = read_graph(OSTEON_DATA_DIR "/character.graph.json", raw);
  return bake(raw);
}

class Animators {
 public:
  explicit Animators(const Asset& asset)
      : scratch_(value_or_throw(Buffer::create(Animator::scratch_bytes(asset.skeleton())))),
        motions_(kCount) {
    const AnimatorOptions options{.pose_work = PoseWork::kOps, .scratch = scratch_.bytes()};
    animators_.reserve(kCount);
    for (std::size_t index = 0; index < kCount; ++index) {
      animators_.push_back(value_or_throw(Animator::create(asset, options)));
    }
    speed_ = value_or_throw(animators_[0].find_parameter("speed"));
    wave_ = value_or_throw(animators_[0].find_parameter("wave"));
  }

  /// What a game does each frame: sets parameters, advances, and reads events and root motion.
  void advance(std::span<CrowdMember> members) {
    ++frame_;
    for (std::size_t index = 0; index < kCount; ++index) {
      Animator& animator = animators_[index];
      const std::size_t moment = (frame_ + 37 * index) % kRoutineFrames;
      const float progress = static_cast<float>(moment) / kRoutineFrames;
      throw_if_failed(animator.set(speed_, 2 * kTopSpeed * std::min(progress, 1 - progress)));
      if (moment == 0) {
        throw_if_failed(animator.trigger(wave_));
      }
    }
    throw_if_failed(Animator::advance_all(animators_, kStepSeconds, members));
    for (std::size_t index = 0; index < kCount; ++index) {
      events += animators_[index].events().size();
      motions_[index] = animators_[index].root_motion();
    }
  }

  std::size_t events = 0;

 private:
  Buffer scratch_;
  std::vector<Animator> animators_;
  std::vector<RootMotion> motions_;
  ParameterIndex speed_{};
  ParameterIndex wave_{};
  std::size_t frame_ = 0;
};

/// Packs the operations into one array, as a program with no animators would hold them.
void pack(std::span<const CrowdMember> from, std::vector<PoseOp>& ops, std::span<CrowdMember> to) {
  ops.clear();
  for (const CrowdMember& member : from) {
    ops.insert(ops.end(), member.ops.begin(), member.ops.end());
  }
  std::size_t first = 0;
  for (std::size_t index = 0; index < from.size(); ++index) {
    to[index].ops = std::span(ops).subspan(first, from[index].ops.size());
    first += from[index].ops.size();
  }
}

/// The bare side runs the operations that the animators listed last.
void time_animators(bool with_poses, Case& bench) {
  const Buffer file = bake_sample_character();
  const Asset asset = value_or_throw(Asset::open(file.bytes()));
  Animators animators(asset);
  Poser animated(asset);
  Poser bare(asset);
  for (std::size_t frame = 0; frame < kRoutineFrames; ++frame) {
    animators.advance(animated.members);
  }

  std::vector<PoseOp> ops;
  const auto copy_ops = [&] { pack(animated.members, ops, bare.members); };
  const auto animate = [&] {
    animators.advance(animated.members);
    if (with_poses) {
      animated.update();
    }
  };
  bench.time(kRoutineFrames,
             {{.name = "bare", .run = [&] { bare.update(); }, .items = kCount, .prepare = copy_ops},
              {"animators", animate, kCount}});
  bench.report("pose_ops", static_cast<double>(ops.size()) / kCount);

  if (animators.events == 0) {
    throw Error("the animators gave no events");
  }
  if (with_poses) {
    copy_ops();
    bare.update();
    require_agreement(animated.palettes == bare.palettes, "the palettes");
  }
}

}  // namespace

void add_animator_cases(Suite& suite) {
  suite.add("animators/with_poses", [](Case& bench) { time_animators(true, bench); });
  suite.add("animators/logic_alone", [](Case& bench) { time_animators(false, bench); });
}

}  // namespace osteon::bench
