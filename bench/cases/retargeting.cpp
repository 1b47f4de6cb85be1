#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cases/cases.hpp"
#include "harness/playhead.hpp"
#include "osteon/bake.hpp"
#include "osteon/combine.hpp"
#include "osteon/import.hpp"
#include "osteon/osteon.hpp"
#include "osteon/retarget_map.hpp"

namespace osteon::bench {
namespace {

/// A character with one clip, and a pose of it.
struct Player {
  explicit Player(const RawCharacter& raw)
      : file(bake(raw, {.clips_only = true})),
        asset(value_or_throw(Asset::open(file.bytes()))),
        pose(value_or_throw(Pose::create(asset.skeleton()))) {}

  Buffer file;
  Asset asset;
  Pose pose;
};

double farthest_joint(const Skeleton& skeleton, const Pose& a, const Pose& b) {
  std::vector<Mat3x4> first(skeleton.joint_count());
  std::vector<Mat3x4> second(first.size());
  throw_if_failed(local_to_model(skeleton, a, first));
  throw_if_failed(local_to_model(skeleton, b, second));
  double farthest = 0;
  for (std::size_t joint = 0; joint < first.size(); ++joint) {
    const Vec3 p = first[joint].translation();
    const Vec3 q = second[joint].translation();
    farthest = std::max<double>(farthest, std::hypot(p.x - q.x, p.y - q.y, p.z - q.z));
  }
  return farthest;
}

void time_retargeting(const std::string& source, RawCharacter to, Case& bench) {
  RawCharacter from = import_model(source);
  if (from.clips.empty()) {
    throw Error(source + ": there is no clip");
  }
  from.clips = {*std::ranges::max_element(from.clips, {}, &RawClip::duration_seconds)};
  const RigMap pairs = find_rig_map(from, to);
  const Buffer map_file = bake_retarget_map(from, to, pairs);
  const RetargetMap map = value_or_throw(RetargetMap::open(map_file.bytes()));
  add_clips(from, to, {}, {.map = pairs, .correct_feet = false});
  to.clips = {to.clips.back()};

  const Player shared(from);
  const Player own(to);
  const Skeleton skeleton = own.asset.skeleton();
  const Clip clip = own.asset.clip(0);
  const Pose pose = value_or_throw(Pose::create(skeleton));
  double apart = 0;
  for (int step = 0; step < 50; ++step) {
    const float time = clip.duration_seconds() * static_cast<float>(step) / 50;
    throw_if_failed(sample(shared.asset.clip(0), time, shared.pose));
    throw_if_failed(sample(clip, time, own.pose));
    throw_if_failed(retarget(map, shared.pose, pose));
    apart = std::max(apart, farthest_joint(skeleton, pose, own.pose));
  }

  std::vector<Mat3x4> matrices(skeleton.joint_count());
  const float duration = clip.duration_seconds();
  Playhead playhead;
  const auto carry = [&] { throw_if_failed(retarget(map, shared.pose, pose)); };
  const auto play = [&] { throw_if_failed(sample(clip, playhead.advance(0, duration), own.pose)); };
  const auto propagate = [&] { throw_if_failed(local_to_model(skeleton, own.pose, matrices)); };
  constexpr int kCalls = 2000;
  bench.time(100, {{"sample", play, 1, kCalls},
                   {"retarget", carry, 1, kCalls},
                   {"matrices", propagate, 1, kCalls}});
  bench.report("apart_mm", apart * 1000);
  bench.label(fmt::format("{} to {} joints, a map of {} bytes", from.joints.size(),
                          to.joints.size(), map_file.bytes().size()));
  // A centimetre at human size.
  require_agreement(apart <= std::max(0.01, 100.0 * default_max_error(to)),
                    fmt::format("a joint, by {:.1f} mm", apart * 1000));
}

/// A clip of a pack, on its own character and on one that has gained a mesh since.
void time_pack(RawCharacter raw, Case& bench) {
  raw.clips = {*std::ranges::max_element(raw.clips, {}, &RawClip::duration_seconds)};
  raw.graph = {};
  const Player pack(raw);
  raw.joints.push_back({.name = "a new mesh", .is_mesh_node = true});
  raw.clips.clear();
  const Player patched(raw);
  const Clip clip = pack.asset.clip(0);
  Buffer scratch = value_or_throw(Buffer::create(evaluate_scratch_bytes(patched.asset.skeleton())));
  Playhead playhead;
  const auto play_on = [&](const Player& player, float time) {
    const PoseOp op = PoseOp::sample(clip, time);
    throw_if_failed(evaluate(player.asset.skeleton(), {&op, 1}, scratch.bytes(), player.pose));
  };
  const auto own = [&] { play_on(pack, playhead.advance(0, clip.duration_seconds())); };
  const auto other = [&] { play_on(patched, playhead.advance(0, clip.duration_seconds())); };
  constexpr int kCalls = 2000;
  bench.time(100, {{"own", own, 1, kCalls}, {"other_meshes", other, 1, kCalls}});
  play_on(pack, clip.duration_seconds() / 3);
  play_on(patched, clip.duration_seconds() / 3);
  for (JointIndex joint = 0; joint < static_cast<JointIndex>(pack.pose.joint_count()); ++joint) {
    require_agreement(
        raw.joints[joint].is_mesh_node || pack.pose.get(joint) == patched.pose.get(joint),
        "a joint of the pack");
  }
}

}  // namespace

void add_pack_case(const Model& model, Suite& suite) {
  if (!model.raw.clips.empty()) {
    suite.add("pack", [&model](Case& bench) { time_pack(model.raw, bench); });
  }
}

void add_retargeting_case(const Model& model, const std::string& source, Suite& suite) {
  suite.add("retarget",
            [&model, source](Case& bench) { time_retargeting(source, model.raw, bench); });
}

}  // namespace osteon::bench
