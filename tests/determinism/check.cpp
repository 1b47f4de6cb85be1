// Plays seeded scenarios on every instruction set, and compares a hash of each one's results with
// data/hashes.txt. Only a build with OSTEON_DETERMINISTIC passes.
#include <algorithm>
#include <array>
#include <cinttypes>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "osteon/animator.hpp"
#include "osteon/attachment.hpp"
#include "osteon/dual_quaternion.hpp"
#include "osteon/retarget_map.hpp"
#include "osteon/spring.hpp"
#include "trial.hpp"

namespace osteon::test {
namespace {

constexpr int kFrames = 2000;

/// One scenario's run, on one asset and one instruction set.
class Trial {
 public:
  Trial(const Asset& asset, Simd simd, Hash& hash) : asset_(asset), simd_(simd), hash_(hash) {}

  void sampling() {
    for (int frame = 0; frame < kFrames; ++frame) {
      sample_into(pose_);
      hash_.add(pose_);
    }
  }

  void blending() {
    const Pose other = Pose::create(skeleton_).value();
    std::vector<float> factors(skeleton_.joint_count() + skeleton_.channel_count());
    const auto layer = [&](const ConstPoseView& pose) {
      return WeightedPose{pose, dice_.weight(), dice_.one_in(3) ? Mask() : Mask(factors)};
    };
    for (int frame = 0; frame < kFrames; ++frame) {
      std::generate(factors.begin(), factors.end(), [&] { return dice_.weight(); });
      sample_into(pose_);
      sample_into(other);
      // Zeros of both signs, which show the sign of a zero weight.
      other.set(0, {.translation = {-0.0F, 0, -0.0F}});
      pose_.set(0, {.translation = {-0.0F, -0.0F, 0}});
      const WeightedPose layers[] = {layer(pose_), layer(other), layer(other)};
      switch (frame % 4) {
        case 0:
          insist(blend(layers, pose_, simd_));
          break;
        case 1:
          insist(overlay(layers[1], pose_, simd_));
          break;
        case 2:
          insist(overlay_in_model_space(skeleton_, layers[1], pose_));
          break;
        default:
          insist(subtract(pose_, other, simd_));
          insist(add(layers[1], pose_, simd_));
      }
      hash_.add(pose_);
    }
  }

  void matrices() {
    for (int frame = 0; frame < kFrames; ++frame) {
      strike_pose();
      hash_.add_all(model_);
      hash_.add_all(palette_);
      insist(model_to_local(skeleton_, model_, pose_));
      hash_.add(pose_);
    }
  }

  void playheads() {
    Playhead playhead;
    RootMotion placement;
    for (int frame = 0; frame < 10 * kFrames; ++frame) {
      const Clip clip = any_clip();
      const auto loop = static_cast<Loop>(dice_.below(3));
      const float step = dice_.one_in(50) ? dice_.between(-99, 99) : dice_.between(-0.05F, 0.1F);
      const TimeSpan span = playhead.advance(step, clip.duration_seconds(), loop);
      placement = compose(placement, blend({}, root_motion(clip, span), dice_.weight()));
      hash_.add_each(placement, static_cast<std::uint32_t>(EventCursor(clip, span).remaining()));
    }
  }

  void animator() {
    Animator animator = Animator::create(asset_).value();
    Buffer scratch = Buffer::create(evaluate_scratch_bytes(skeleton_)).value();
    RootMotion placement;
    for (int frame = 0; frame < 3 * kFrames; ++frame) {
      steer(animator);
      insist(animator.advance(dice_.one_in(99) ? dice_.between(0, 3) : dice_.between(0, 0.04F)));
      insist(evaluate(skeleton_, animator.ops(), scratch.bytes(), pose_, simd_));
      placement = compose(placement, animator.root_motion());
      hash_.add_each(pose_, placement);
      for (const AnimatorEvent& event : animator.events()) {
        hash_.add_each(event.event.time_seconds, event.weight);
      }
      if (frame % 50 == 0) {
        hash_.add_all(animator.state());
      }
    }
  }

  void matching() {
    Animator animator = Animator::create(asset_, {.simd = simd_}).value();
    for (int frame = 0; frame < kFrames; ++frame) {
      if (dice_.one_in(20)) {
        const ParameterIndex axis{dice_.below(2)};
        insist(animator.set(axis, dice_.between(-2, 2)));
      }
      insist(animator.update(dice_.between(0, 0.04F)));
      hash_.add_each(animator.pose(), animator.root_motion());
      hash_.add_all(animator.logic());
    }
  }

  void ik() {
    const std::vector<JointIndex> joints = longest_chain();
    const Limb limb{joints[1], joints[2], joints[3]};
    const LookAtLink gaze[] = {{joints[0], 0.4F, 0.7F}, {joints[2]}};
    const ChainLink links[] = {{joints[0]},
                               {joints[1], JointLimit::cone({0, 1, 0}, 1, 0.5F)},
                               {joints[2], JointLimit::hinge({1, 0, 0}, -1, 2)}};
    const Leg leg{limb};
    FootState foot;
    const auto slope = [](void*, std::size_t, const Vec3& ankle) {
      return std::optional(Ground{{ankle.x, ankle.x * 0.75F, ankle.z}, {-0.6F, 0.8F, 0}});
    };
    for (int frame = 0; frame < kFrames; ++frame) {
      strike_pose();
      const Vec3 target = dice_.vector(0.6F);
      const float weight = dice_.weight();
      switch (frame % 4) {
        case 0:
          insist(solve_two_bone(posed_, {limb, target, dice_.vector(1), dice_.weight(),
                                         dice_.one_in(2), weight})
                     .status());
          break;
        case 1:
          insist(solve_look_at(posed_, {.links = gaze, .target = target, .weight = weight}));
          break;
        case 2:
          insist(solve_chain(posed_, {links, joints[3], target, 8, weight}).status());
          break;
        default:
          insist(place_feet(posed_,
                            {.pelvis = joints[0],
                             .legs = {&leg, 1},
                             .model_to_world = {target},
                             .find_ground = slope,
                             .step_seconds = 0.05F},
                            {&foot, 1}));
      }
      hash_.add(pose_);
      hash_.add_all(model_);
    }
    ik_in_a_crowd(limb, gaze);
  }

  void ik_in_a_crowd(const Limb& limb, std::span<const LookAtLink> links) {
    constexpr std::size_t kMembers = 11;
    Crowd crowd = Crowd::create(asset_, {kMembers, {}, {}, simd_}).value();
    TwoBoneIk legs[kMembers];
    LookAtIk gazes[kMembers];
    std::array<PoseOp, 3> ops[kMembers];
    CrowdMember members[kMembers];
    std::vector<Mat3x4> palettes(kMembers * palette_.size());
    for (int frame = 0; frame < kFrames / 10; ++frame) {
      for (std::size_t index = 0; index < kMembers; ++index) {
        legs[index] = {limb, dice_.vector(0.6F), dice_.vector(1), dice_.weight(), dice_.one_in(2)};
        gazes[index] = {.links = links, .target = dice_.vector(2), .weight = dice_.weight()};
        const Clip clip = any_clip();
        ops[index] = {PoseOp::sample(clip, dice_.weight()), PoseOp::two_bone(legs[index]),
                      PoseOp::look_at(gazes[index])};
        members[index] = {std::span(ops[index]).first(1 + dice_.below(3))};
      }
      insist(crowd.update(members, {palettes}));
      hash_.add_all(palettes);
    }
  }

  void springs() {
    const std::vector<JointIndex> joints = longest_chain();
    std::vector<SpringState> state(joints.size());
    for (int frame = 0; frame < kFrames; ++frame) {
      strike_pose();
      const SpringChain chain{.joints = joints, .gravity = {0, -9.8F, 0}, .wind = dice_.vector(3)};
      insist(update_springs(posed_, chain, {}, dice_.between(0, 0.05F), state));
      hash_.add(pose_);
      hash_.add_all(model_);
    }
  }

  void crowd() {
    constexpr std::size_t kMembers = 21;
    const JointIndex frozen = longest_chain()[2];
    const DetailLevel level{{&frozen, 1}};
    Crowd crowd = Crowd::create(asset_, {kMembers, {}, {&level, 1}, simd_}).value();
    std::vector<Animator> animators;
    std::generate_n(std::back_inserter(animators), kMembers,
                    [&] { return Animator::create(asset_, {PoseWork::kOps}).value(); });
    std::vector<CrowdMember> members(kMembers);
    std::vector<Mat3x4> palettes(kMembers * palette_.size());
    std::vector<Mat3x4> models(kMembers * model_.size());
    std::vector<float> channels(kMembers * skeleton_.channel_count());
    for (int frame = 0; frame < kFrames / 10; ++frame) {
      for (std::size_t index = 0; index < kMembers; ++index) {
        steer(animators[index]);
        members[index] = {.detail_level = static_cast<std::uint8_t>(dice_.below(2)),
                          .update_period = static_cast<std::uint8_t>(1 + index % 2),
                          .culled = dice_.one_in(9)};
      }
      insist(Animator::advance_all(animators, 1.0F / 30, members));
      insist(crowd.update(members, {palettes, models, channels}));
      hash_.add_all(palettes);
      hash_.add_all(models);
      hash_.add_all(channels);
    }
  }

  void skinning() {
    const Mesh mesh = asset_.mesh(0);
    std::vector<DualQuaternionBone> bones(palette_.size());
    std::vector<Vec3> positions(mesh.vertex_count());
    std::vector<Vec3> normals(mesh.vertex_count());
    std::vector<Vec4> tangents(mesh.vertex_count());
    for (int frame = 0; frame < kFrames / 4; ++frame) {
      strike_pose();
      const SkinOutput output{positions, normals, tangents,
                              dice_.one_in(2) ? NormalMode::kExact : NormalMode::kFast};
      insist(build_dual_quaternions(palette_, bones));
      insist(frame % 2 == 0 ? skin(mesh, palette_, pose_.channels(), output, simd_)
                            : skin(mesh, bones, pose_.channels(), output, simd_));
      hash_.add_all(positions);
      hash_.add_all(normals);
      hash_.add_all(tangents);
    }
  }

  void retargeting(const RetargetMap& map, const Skeleton& other) {
    const Pose target = Pose::create(other).value();
    for (int frame = 0; frame < kFrames; ++frame) {
      sample_into(pose_);
      insist(retarget(map, pose_, target));
      hash_.add(target);
    }
  }

 private:
  Clip any_clip() { return asset_.clip(dice_.below(asset_.clip_count())); }

  void sample_into(const PoseView& pose) {
    const Clip clip = any_clip();
    insist(sample(clip, dice_.between(-0.02F, clip.duration_seconds() + 0.02F), pose, simd_));
  }

  void strike_pose() {
    sample_into(pose_);
    insist(local_to_model(skeleton_, pose_, model_, simd_));
    insist(build_palette(asset_.skin(), model_, palette_, simd_));
  }

  /// From the top down.
  [[nodiscard]] std::vector<JointIndex> longest_chain() const {
    std::vector<JointIndex> longest;
    for (std::uint32_t end = 0; end < skeleton_.joint_count(); ++end) {
      std::vector<JointIndex> chain;
      for (auto joint = static_cast<JointIndex>(end); joint != kNoJoint;
           joint = skeleton_.parents()[joint]) {
        chain.insert(chain.begin(), joint);
      }
      longest = chain.size() > longest.size() ? chain : longest;
    }
    if (longest.size() < 4) {
      give_up("the skeleton has no chain of four joints");
    }
    return longest;
  }

  /// Now and then, does what a game would.
  void steer(Animator& animator) {
    constexpr const char* kStates[] = {"plane", "line", "clip"};
    switch (dice_.below(40)) {
      case 0:
        insist(animator.set("x", dice_.between(-2, 1)));
        break;
      case 1:
        insist(animator.set("y", dice_.between(-1, 2)));
        break;
      case 2:
        insist(animator.trigger("go"));
        break;
      case 3:
        insist(animator.set_speed(dice_.between(-1, 2)));
        break;
      case 4:
      case 5: {
        const PlayOptions options{.fade_seconds = dice_.weight(),
                                  .fade = dice_.one_in(3) ? Fade::kInertial : Fade::kCross};
        insist(animator.play(kStates[dice_.below(3)], options));
        break;
      }
      default:
        break;
    }
  }

  Asset asset_;
  Simd simd_;
  Hash& hash_;
  Dice dice_;
  Skeleton skeleton_ = asset_.skeleton();
  Pose pose_ = Pose::create(skeleton_).value();
  std::vector<Mat3x4> model_ = std::vector<Mat3x4>(skeleton_.joint_count());
  std::vector<Mat3x4> palette_ = std::vector<Mat3x4>(asset_.skin().joints.size());
  PosedSkeleton posed_{skeleton_, pose_, model_, simd_};
};

struct Scenario {
  const char* name;
  void (Trial::*play)();
};

constexpr Scenario kScenarios[] = {{"sampling", &Trial::sampling}, {"blending", &Trial::blending},
                                   {"matrices", &Trial::matrices}, {"playheads", &Trial::playheads},
                                   {"animator", &Trial::animator}, {"ik", &Trial::ik},
                                   {"springs", &Trial::springs},   {"crowd", &Trial::crowd},
                                   {"skinning", &Trial::skinning}};

Buffer read_bytes(const std::string& path) {
  Result<Buffer> file = Buffer::load(path.c_str());
  if (!file.ok()) {
    give_up(("cannot read " + path).c_str());
  }
  return std::move(file).value();
}

template <class View>
View open(const Buffer& file) {
  const Result<View> view = View::open(file.bytes());
  insist(view.status());
  return view.value();
}

/// Prints each line of hashes.txt that this instruction set would have otherwise.
bool matches(const std::string& folder, Simd simd) {
  const Buffer files[] = {read_bytes(folder + "/normal.osteon"),
                          read_bytes(folder + "/inherit_modes.osteon"),
                          read_bytes(folder + "/retarget_map.osteon"),
                          read_bytes(folder + "/../../compatibility/format1/compact.osteon"),
                          read_bytes(folder + "/../../compatibility/format1/matching.osteon")};
  const Asset assets[] = {open<Asset>(files[0]), open<Asset>(files[1])};
  std::ifstream expected(folder + "/hashes.txt");
  bool all_match = true;
  const auto compare = [&](const char* name, const Hash& hash) {
    std::string expected_name;
    std::uint64_t value = 0;
    expected >> expected_name >> std::hex >> value;
    if (expected_name != name || value != hash.value()) {
      std::printf("%s %016" PRIx64 "\n", name, hash.value());
      all_match = false;
    }
  };
  for (const auto& [name, play] : kScenarios) {
    Hash hash;
    for (const Asset& asset : assets) {
      (Trial(asset, simd, hash).*play)();
    }
    compare(name, hash);
  }
  Hash hash;
  Trial(assets[0], simd, hash).retargeting(open<RetargetMap>(files[2]), assets[1].skeleton());
  compare("retargeting", hash);
  Hash compact;
  Trial(open<Asset>(files[3]), simd, compact).sampling();
  compare("compact", compact);
  Hash matching;
  Trial(open<Asset>(files[4]), simd, matching).matching();
  compare("matching", matching);
  return all_match;
}

}  // namespace
}  // namespace osteon::test

int main(int argc, char** argv) {
  if (argc != 2) {
    std::puts("usage: determinism-check FOLDER");
    return 2;
  }
  int status = 0;
  for (int index = static_cast<int>(osteon::Simd::kScalar); index <= UINT8_MAX; ++index) {
    if (const auto simd = static_cast<osteon::Simd>(index); is_supported(simd)) {
      const bool matches = osteon::test::matches(argv[1], simd);
      std::printf("%s %s the committed hashes\n", to_string(simd),
                  matches ? "gives" : "DIFFERS from");
      status = matches ? status : 1;
    }
  }
  return status;
}
