// Measures how far a real character's toes slide while its walk is blended into its jog.
#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "osteon/import.hpp"
#include "osteon/locomotion.hpp"
#include "rig.hpp"

namespace osteon::test {
namespace {

constexpr const char* kToes[] = {"DEF-toe.L", "DEF-toe.R"};
/// A toe is planted below this height, which is 1 cm above where it stands at rest.
constexpr double kPlantedMetres = 0.025;
constexpr float kTick = 1.0F / 240;

/// The median speed at which planted toes move backward, from the source's own curves.
double stance_speed(const RawCharacter& raw, const RawClip& clip) {
  std::vector<double> speeds;
  for (const float time : times_at_240_hz(clip)) {
    const reference::Posed from = reference::pose(raw, clip, time);
    const reference::Posed to = reference::pose(raw, clip, time + double{kTick});
    for (std::size_t joint = 0; joint < raw.joints.size(); ++joint) {
      const std::string& name = raw.joints[joint].name;
      if ((name == kToes[0] || name == kToes[1]) && from.position(joint)[1] < kPlantedMetres) {
        speeds.push_back((from.position(joint)[2] - to.position(joint)[2]) / kTick);
      }
    }
  }
  std::ranges::sort(speeds);
  return speeds.at(speeds.size() / 2);
}

/// The clips play in place. Given their stance speeds as root motion, they move the character at
/// the blend of those speeds, each at the rate at which its clip is being played.
RawCharacter mannequin(const std::filesystem::path& corpus) {
  RawCharacter raw = import_model(corpus / "gltf/mannequin/AnimationLibrary_Godot_Standard.gltf");
  std::erase_if(raw.clips, [](const RawClip& clip) {
    return clip.name != "Walk_Loop" && clip.name != "Jog_Fwd_Loop";
  });
  raw.meshes.clear();
  detect_foot_plants({}, raw);
  for (RawClip& clip : raw.clips) {
    const auto metres = static_cast<float>(stance_speed(raw, clip) * clip.duration_seconds);
    clip.root_motion.translation = ramp({}, Vec3{0, 0, metres}, clip.duration_seconds);
  }
  raw.graph = walk_to_run();
  raw.graph.layers[0].states[0].blend.points = {{"Walk_Loop", 0}, {"Jog_Fwd_Loop", 1}};
  return raw;
}

/// The furthest that a toe gets from where it was planted, over 8 s in which the jog's weight
/// goes from `first` to `last`.
double worst_slide(const Asset& asset, float first, float last) {
  constexpr int kTicks = 8 * 240;
  Animator animator = make_animator(asset);
  std::vector<Mat3x4> model(asset.skeleton().joint_count());
  std::optional<Vec3> planted_at[2];
  float travelled = 0;
  float worst = 0;
  int plants = 0;
  for (int tick = 0; tick < kTicks; ++tick) {
    must(animator.set("speed", std::lerp(first, last, static_cast<float>(tick) / kTicks)));
    must(animator.update(kTick));
    must(local_to_model(asset.skeleton(), animator.pose(), model));
    travelled += animator.root_motion().translation.z;
    for (const int side : {0, 1}) {
      Vec3 toe = model.at(asset.skeleton().find_joint(kToes[side])).translation();
      toe.z += travelled;
      std::optional<Vec3>& plant = planted_at[side];
      if (toe.y >= kPlantedMetres) {
        plant.reset();
      } else if (plant) {
        worst = std::max(worst, std::hypot(toe.x - plant->x, toe.z - plant->z));
      } else {
        plant = toe;
        ++plants;
      }
    }
  }
  EXPECT_GE(plants, 12) << "the feet float at weights " << first << " to " << last;
  return worst;
}

TEST(FootSync, KeepsTheMannequinsToesFromSliding) {
  const char* corpus = std::getenv("OSTEON_CORPUS");
  if (!corpus) {
    GTEST_SKIP() << "OSTEON_CORPUS is not set";
  }
  RawCharacter raw = mannequin(corpus);
  const Baked synced(raw);
  raw.graph.layers[0].states[0].blend.sync = Sync::kOff;
  const Baked unsynced(raw);

  const double limit =
      std::max(worst_slide(synced.asset, 0, 0), worst_slide(synced.asset, 1, 1)) + 0.02;
  for (int percent = 5; percent < 100; percent += 5) {
    const float jog = static_cast<float>(percent) / 100;
    EXPECT_LE(worst_slide(synced.asset, jog, jog), limit) << percent << "% jog";
  }
  EXPECT_LE(worst_slide(synced.asset, 0, 1), limit);
  EXPECT_LE(worst_slide(synced.asset, 1, 0), limit);
  EXPECT_GT(worst_slide(unsynced.asset, 0, 1), limit);
  EXPECT_GT(worst_slide(unsynced.asset, 0.5F, 0.5F), limit);
}

}  // namespace
}  // namespace osteon::test
