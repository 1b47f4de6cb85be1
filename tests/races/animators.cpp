// Updates animators that were made with no options on several threads, for ThreadSanitizer.
#include <cstdio>
#include <thread>
#include <vector>

#include "osteon/animator.hpp"
#include "races/read_bytes.hpp"

namespace osteon::test {
namespace {

constexpr std::size_t kAnimators = 16;

/// Interrupts fades of both kinds, which store poses. False if a call fails.
bool act(const Asset& asset, std::size_t index, Animator& animator) {
  for (std::size_t frame = 0; frame < 40; ++frame) {
    const std::size_t turn = index + frame / 3;
    const Clip clip = asset.clip(static_cast<std::uint32_t>(turn % asset.clip_count()));
    const PlayOptions options{.fade_seconds = 0.5F,
                              .fade = turn % 5 == 0 ? Fade::kInertial : Fade::kCross};
    if ((frame % 3 == 0 && !animator.play(clip, options).ok()) ||
        !animator.update(1.0F / 60).ok()) {
      return false;
    }
  }
  return true;
}

/// Every joint of every animator at the end, less those of one that failed.
std::vector<Transform> play(const Asset& asset, std::size_t thread_count) {
  std::vector<Animator> animators;
  animators.reserve(kAnimators);
  for (std::size_t index = 0; index < kAnimators; ++index) {
    animators.push_back(Animator::create(asset).value());
  }
  std::vector<int> succeeded(kAnimators);
  std::vector<std::thread> threads;
  threads.reserve(thread_count);
  for (std::size_t first = 0; first < thread_count; ++first) {
    threads.emplace_back([&, first] {
      for (std::size_t index = first; index < kAnimators; index += thread_count) {
        succeeded[index] = act(asset, index, animators[index]) ? 1 : 0;
      }
    });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
  std::vector<Transform> joints;
  for (std::size_t index = 0; index < kAnimators; ++index) {
    const ConstPoseView pose = animators[index].pose();
    for (std::uint32_t joint = 0; succeeded[index] != 0 && joint < pose.joint_count(); ++joint) {
      joints.push_back(pose.get(static_cast<JointIndex>(joint)));
    }
  }
  return joints;
}

}  // namespace
}  // namespace osteon::test

int main(int argc, char** argv) {
  const osteon::Buffer bytes = osteon::test::read_bytes(argc == 2 ? argv[1] : "");
  const auto asset = osteon::Asset::open(bytes.bytes());
  if (!asset.ok()) {
    std::puts("usage: animator-races FILE, which is data/character.glb converted");
    return 2;
  }
  const std::vector<osteon::Transform> alone = osteon::test::play(asset.value(), 1);
  const bool agree =
      alone.size() == osteon::test::kAnimators * asset.value().skeleton().joint_count() &&
      osteon::test::play(asset.value(), 4) == alone;
  std::puts(agree ? "Animators on four threads agree with one"
                  : "Animators on four threads disagree with one");
  return agree ? 0 : 1;
}
