// Updates a varied crowd on several threads, for ThreadSanitizer. It needs only the runtime.
#include <cstdio>
#include <vector>

#include "osteon/osteon.hpp"
#include "races/read_bytes.hpp"
#include "support/threads.hpp"

namespace osteon::test {
namespace {

constexpr std::size_t kMembers = 200;
constexpr std::size_t kBadMemberGap = 67;

/// Runs frames in which members change level, are culled and fail. Returns the last palettes, or
/// none if an update's status is not the expected one.
std::vector<Mat3x4> play(const Asset& asset, std::uint32_t threads) {
  const Skeleton skeleton = asset.skeleton();
  const JointIndex neck = skeleton.find_joint("Neck");
  const DetailLevel level{{&neck, 1}};
  Crowd crowd = Crowd::create(asset, {kMembers, thread_executor(threads), {&level, 1}}).value();

  std::vector<Mat3x4> palettes(kMembers * asset.skin().joints.size());
  std::vector<Mat3x4> models(kMembers * skeleton.joint_count());
  std::vector<float> channels(kMembers * skeleton.channel_count());
  std::vector<Vec3> positions(kMembers * asset.mesh(0).vertex_count());
  const CrowdMesh mesh{.vertices = {positions}};
  CrowdOutput output{palettes, models, channels, {&mesh, 1}};
  output.hook = [](void*, std::size_t, const PoseView&, std::span<Mat3x4> model) {
    model.back().rows[1][3] += 1;
  };

  std::vector<CrowdMember> members(kMembers);
  for (std::size_t frame = 0; frame < 4; ++frame) {
    const float time = static_cast<float>(frame) / 8;
    const PoseOp ops[] = {PoseOp::sample(asset.clip(0), time),
                          PoseOp::sample(asset.clip(asset.clip_count() - 1), time),
                          PoseOp::overlay(0.5F)};
    for (std::size_t i = 0; i < kMembers; ++i) {
      members[i] = {.ops = {ops, i % kBadMemberGap == 0 ? 2U : 3U},
                    .detail_level = static_cast<std::uint8_t>((i + frame) % 2),
                    .update_period = static_cast<std::uint8_t>(1 + i % 3),
                    .culled = (i + frame) % 7 == 0,
                    .hooked = i % 5 == 0};
    }
    if (crowd.update(members, output).code != Code::kInvalidArgument) {
      return {};
    }
  }
  return palettes;
}

}  // namespace
}  // namespace osteon::test

int main(int argc, char** argv) {
  const osteon::Buffer bytes = osteon::test::read_bytes(argc == 2 ? argv[1] : "");
  const auto asset = osteon::Asset::open(bytes.bytes());
  if (!asset.ok()) {
    std::puts("usage: crowd-races FILE, which is data/character.glb converted");
    return 2;
  }
  const std::vector<osteon::Mat3x4> alone = osteon::test::play(asset.value(), 1);
  const bool agree = !alone.empty() && osteon::test::play(asset.value(), 4) == alone;
  std::puts(agree ? "Four threads agree with one" : "Four threads disagree with one");
  return agree ? 0 : 1;
}
