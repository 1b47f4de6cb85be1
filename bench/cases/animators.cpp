#include "cases/animators.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "harness/clock.hpp"
#include "harness/require_ok.hpp"
#include "osteon/animator.hpp"
#include "osteon/bake.hpp"
#include "osteon/import.hpp"
#include "osteon/locomotion.hpp"
#include "osteon/osteon.hpp"

namespace osteon::bench {
namespace {

constexpr std::size_t kCount = 1000;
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

/// Turns lists of operations into palettes.
struct Poser {
  explicit Poser(const Asset& asset)
      : crowd(Crowd::create(asset, {.capacity = kCount}).value()),
        members(kCount),
        palettes(kCount * asset.skin().joints.size()) {}

  void update() { require_ok(crowd.update(members, {.palettes = palettes})); }

  Crowd crowd;
  std::vector<CrowdMember> members;
  std::vector<Mat3x4> palettes;
};

class Cast {
 public:
  explicit Cast(const Asset& asset)
      : scratch_(Buffer::create(Animator::scratch_bytes(asset.skeleton())).value()),
        motions_(kCount) {
    const AnimatorOptions options{.pose_work = PoseWork::kOps, .scratch = scratch_.bytes()};
    animators_.reserve(kCount);
    for (std::size_t index = 0; index < kCount; ++index) {
      animators_.push_back(Animator::create(asset, options).value());
    }
    speed_ = animators_[0].find_parameter("speed").value();
    wave_ = animators_[0].find_parameter("wave").value();
  }

  /// What a game does each frame: sets parameters, advances, and reads events and root motion.
  void advance(std::span<CrowdMember> members) {
    ++frame_;
    for (std::size_t index = 0; index < kCount; ++index) {
      Animator& animator = animators_[index];
      const std::size_t moment = (frame_ + 37 * index) % kRoutineFrames;
      const float progress = static_cast<float>(moment) / kRoutineFrames;
      require_ok(animator.set(speed_, 2 * kTopSpeed * std::min(progress, 1 - progress)));
      if (moment == 0) {
        require_ok(animator.trigger(wave_));
      }
    }
    require_ok(Animator::advance_all(animators_, kStepSeconds, members));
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

}  // namespace

void print_animator_overhead(bool check_only) {
  const Buffer file = bake_sample_character();
  const Asset asset = Asset::open(file.bytes()).value();
  Cast cast(asset);
  Poser animated(asset);
  Poser bare(asset);
  for (std::size_t frame = 0; frame < kRoutineFrames; ++frame) {
    cast.advance(animated.members);
  }

  std::vector<PoseOp> ops;
  double logic_ns = std::numeric_limits<double>::infinity();
  double animated_ns = logic_ns;
  double bare_ns = logic_ns;
  for (std::size_t frame = 0; frame < (check_only ? 2 : kRoutineFrames); ++frame) {
    const double start = thread_nanoseconds();
    cast.advance(animated.members);
    logic_ns = std::min(logic_ns, thread_nanoseconds() - start);
    animated.update();
    animated_ns = std::min(animated_ns, thread_nanoseconds() - start);

    pack(animated.members, ops, bare.members);
    const double bare_start = thread_nanoseconds();
    bare.update();
    bare_ns = std::min(bare_ns, thread_nanoseconds() - bare_start);
    if (animated.palettes != bare.palettes || cast.events == 0) {
      throw Error("the animators gave no events, or other palettes than their operations");
    }
  }

  fmt::print("{} animators, {:.1f} pose operations each: the outputs agree\n", kCount,
             static_cast<double>(ops.size()) / kCount);
  if (!check_only) {
    fmt::print("{:20}{:>14}{:>7}\n", "work", "ns/character", "time");
    for (const auto& [name, time] : {std::pair{"bare pose work", bare_ns},
                                     {"with animators", animated_ns},
                                     {"logic alone", logic_ns}}) {
      fmt::print("{:20}{:14.0f}{:7.2f}\n", name, time / kCount, time / bare_ns);
    }
  }
}

}  // namespace osteon::bench
