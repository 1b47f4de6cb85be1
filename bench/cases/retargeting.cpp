#include "cases/retargeting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "harness/clock.hpp"
#include "harness/require_ok.hpp"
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
        asset(Asset::open(file.bytes()).value()),
        pose(Pose::create(asset.skeleton()).value()) {}

  Buffer file;
  Asset asset;
  Pose pose;
};

double farthest_joint(const Skeleton& skeleton, const Pose& a, const Pose& b) {
  std::vector<Mat3x4> first(skeleton.joint_count());
  std::vector<Mat3x4> second(first.size());
  require_ok(local_to_model(skeleton, a, first));
  require_ok(local_to_model(skeleton, b, second));
  double farthest = 0;
  for (std::size_t joint = 0; joint < first.size(); ++joint) {
    const Vec3 p = first[joint].translation();
    const Vec3 q = second[joint].translation();
    farthest = std::max<double>(farthest, std::hypot(p.x - q.x, p.y - q.y, p.z - q.z));
  }
  return farthest;
}

/// The sides take turns, and each keeps its least time.
std::array<double, 3> least_nanoseconds(const std::array<std::function<void()>, 3>& sides) {
  constexpr int kCalls = 2000;
  std::array<double, 3> least = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
  for (std::size_t round = 0; round < 300; ++round) {
    const double start = thread_nanoseconds();
    for (int call = 0; call < kCalls; ++call) {
      sides[round % 3]();
    }
    least[round % 3] = std::min(least[round % 3], (thread_nanoseconds() - start) / kCalls);
  }
  return least;
}

}  // namespace

void print_retargeting(const std::filesystem::path& model, const std::filesystem::path& source) {
  RawCharacter from = import_model(source);
  RawCharacter to = import_model(model);
  if (from.clips.empty()) {
    throw Error(source.string() + ": there is no clip");
  }
  from.clips = {*std::ranges::max_element(from.clips, {}, &RawClip::duration_seconds)};
  const RigMap pairs = find_rig_map(from, to);
  const Buffer map_file = bake_retarget_map(from, to, pairs);
  const RetargetMap map = RetargetMap::open(map_file.bytes()).value();
  add_clips(from, to, {}, {.map = pairs, .correct_feet = false});
  to.clips = {to.clips.back()};

  const Player shared(from);
  const Player own(to);
  const Skeleton skeleton = own.asset.skeleton();
  const Clip clip = own.asset.clip(0);
  const Pose pose = Pose::create(skeleton).value();
  double apart = 0;
  for (int step = 0; step < 50; ++step) {
    const float time = clip.duration_seconds() * static_cast<float>(step) / 50;
    require_ok(sample(shared.asset.clip(0), time, shared.pose));
    require_ok(sample(clip, time, own.pose));
    require_ok(retarget(map, shared.pose, pose));
    apart = std::max(apart, farthest_joint(skeleton, pose, own.pose));
  }

  std::vector<Mat3x4> matrices(skeleton.joint_count());
  const float duration = clip.duration_seconds();
  float time = 0;
  const auto [retargeting, sampling, hierarchy] =
      least_nanoseconds({[&] { require_ok(retarget(map, shared.pose, pose)); },
                         [&] {
                           time = time + 1 / 60.0F <= duration ? time + 1 / 60.0F : 0;
                           require_ok(sample(clip, time, own.pose));
                         },
                         [&] { require_ok(local_to_model(skeleton, own.pose, matrices)); }});
  fmt::print(
      "{} to {} joints, {} bytes: retarget {:.0f} ns, sample {:.0f} ns, matrices {:.0f} ns\n"
      "{:.2f} of two samples and the matrices; joints within {:.2f} mm of the offline result\n",
      from.joints.size(), to.joints.size(), map_file.bytes().size(), retargeting, sampling,
      hierarchy, retargeting / (2 * sampling + hierarchy), apart * 1000);
}

}  // namespace osteon::bench
