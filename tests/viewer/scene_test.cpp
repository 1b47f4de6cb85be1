#include <gtest/gtest.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "viewer/scene/scene.hpp"

namespace osteon::viewer {
namespace {

constexpr float kTick = 1.0F / 60;

TEST(SteeredScene, TheLeadGoesWhereItIsSentAndShowsItsTrajectories) {
  ModelSource source;
  source.settings.graph_file = OSTEON_DATA_DIR "/match.graph.json";
  Scene scene(load_model(source));
  scene.controls.state_machine = true;
  scene.player().steer({1.28F, 0, 0}, scene.controls);
  for (int step = 0; step < 180; ++step) {
    scene.animate(kTick);
  }
  const glm::vec3 place = scene.joint_position(scene.model().asset.skeleton().find_joint("Hips"));
  EXPECT_NEAR(place.x, 3.3, 0.2);
  EXPECT_NEAR(place.z, 0, 0.2);
  EXPECT_EQ(scene.describe({}, 1).lines.size(), 12U);
}

class SampleScene : public testing::Test {
 protected:
  static std::shared_ptr<const Model> sample() {
    static const std::shared_ptr<const Model> model = [] {
      ModelSource source;
      source.settings.foot_plants = true;
      return load_model(source);
    }();
    return model;
  }

  static std::uint32_t clip_named(std::string_view name) {
    std::uint32_t index = 0;
    while (sample()->asset.clip(index).name() != name) {
      ++index;
    }
    return index;
  }

  Frame step(float seconds) {
    scene_.animate(seconds);
    scene_.physics(seconds);
    scene_.logic(seconds, camera_);
    scene_.cull(camera_, 1);
    return scene_.describe(camera_, 1);
  }

  std::vector<Mat3x4> leads_palette_after(float seconds) {
    const std::span<const Mat3x4> palette = step(seconds).instances.front().palette;
    return {palette.begin(), palette.end()};
  }

  Scene scene_{sample()};
  Camera camera_;
};

TEST(Camera, FramesPointsAtAnyScaleAndTouchesTheMargin) {
  for (const float scale : {1e-3F, 1.0F, 1e4F}) {
    for (const float aspect : {0.4F, 2.5F}) {
      std::vector<glm::vec3> points{{5, 0, 1}, {7, 3, 2}, {6, 1, -1}, {4, 2, 0}};
      for (glm::vec3& point : points) {
        point *= scale;
      }
      Camera camera{.yaw_radians = 2, .pitch_radians = 0.6F};
      camera.frame(points, aspect);
      float farthest = 0;
      for (const glm::vec3& point : points) {
        const glm::vec4 clip = camera.projection(aspect) * camera.view() * glm::vec4(point, 1);
        EXPECT_LT(std::abs(clip.z), clip.w);
        farthest = std::max({farthest, std::abs(clip.x / clip.w), std::abs(clip.y / clip.w)});
      }
      EXPECT_NEAR(farthest, 0.9, 1e-3) << scale << " " << aspect;
    }
  }
}

TEST_F(SampleScene, TimeLoopsAtItsSpeedAndEachEventIsCrossedOnceALap) {
  scene_.controls.clip = clip_named("walk");
  scene_.controls.speed = 2;
  ASSERT_EQ(scene_.duration_seconds(), 1);
  ASSERT_EQ(scene_.clip_events().size(), 2U);
  scene_.controls.time_seconds = 0.3;
  std::size_t crossed = 0;
  for (int frame = 0; frame < 12; ++frame) {
    step(0.125F);
    crossed += scene_.crossed_events().size();
  }
  EXPECT_EQ(crossed, 6U);
  EXPECT_NEAR(scene_.controls.time_seconds, 0.3, 1e-9);
  scene_.controls.paused = true;
  step(0.125F);
  EXPECT_NEAR(scene_.controls.time_seconds, 0.3, 1e-9);
}

TEST_F(SampleScene, AFullBlendIsTheSecondClipAtTheSamePhase) {
  scene_.controls.clip = clip_named("run");
  scene_.controls.time_seconds = scene_.duration_seconds() / 4;
  const std::vector<Mat3x4> running = leads_palette_after(0);
  scene_.controls.second_clip = std::exchange(scene_.controls.clip, clip_named("walk"));
  scene_.controls.time_seconds = scene_.duration_seconds() / 4;
  EXPECT_NE(leads_palette_after(0), running);
  scene_.controls.blend_weight = 1;
  EXPECT_EQ(leads_palette_after(0), running);
}

TEST_F(SampleScene, AMorphOverrideReachesTheWholeCrowd) {
  scene_.controls.crowd_size = 5;
  scene_.controls.morph_weights.back() = 0.625F;
  scene_.frame(camera_, 1);
  const Frame frame = step(kTick);
  ASSERT_EQ(frame.instances.size(), 5U);
  for (const Instance& instance : frame.instances) {
    EXPECT_EQ(instance.channels.back(), 0.625F);
  }
}

TEST_F(SampleScene, ATriggerIsTakenOnce) {
  scene_.controls.state_machine = true;
  const auto wave = std::ranges::find(scene_.controls.parameters, "wave", &Parameter::name);
  ASSERT_NE(wave, scene_.controls.parameters.end());
  wave->value = 1;
  step(kTick);
  EXPECT_EQ(wave->value, 0);
  EXPECT_EQ(scene_.player().lead()->layer_status(1).name, "waving");
  step(10);
  EXPECT_EQ(scene_.player().lead()->layer_status(1).name, "free");
}

TEST_F(SampleScene, SpringsSwingThePonytailAndNothingElse) {
  const Skeleton skeleton = sample()->asset.skeleton();
  ASSERT_EQ(scene_.controls.spring_roots.size(), 1U);
  Scene stiff(sample());
  stiff.controls.clip = scene_.controls.clip = clip_named("run");
  scene_.controls.springs = true;
  for (int frame = 0; frame < 20; ++frame) {
    stiff.animate(kTick);
    step(kTick);
  }
  std::vector<bool> swings(skeleton.joint_count());
  for (std::uint32_t index = 1; index < swings.size(); ++index) {
    const auto joint = static_cast<JointIndex>(index);
    const JointIndex parent = skeleton.parents()[joint];
    swings[joint] =
        parent != kNoJoint && (swings[parent] || parent == scene_.controls.spring_roots[0]);
    const float moved = glm::distance(scene_.joint_position(joint), stiff.joint_position(joint));
    EXPECT_EQ(moved > 1e-3F, swings[joint]) << skeleton.joint_name(joint);
  }
}

TEST_F(SampleScene, CullingKeepsWhatIsInViewAndWhatShadesIt) {
  scene_.controls.crowd_size = 300;
  scene_.frame(camera_, 1);
  std::vector<glm::vec4> heads;
  for (const Instance& instance : step(0).instances) {
    heads.push_back(instance.world * glm::vec4(0, 1.4F, 0, 1));
  }
  ASSERT_EQ(scene_.visible_count(), 300U);
  EXPECT_GT(camera_.target.y, 0) << "zooming in would end underground";

  camera_ = {.distance = 12, .pitch_radians = 1.4F};
  const Frame frame = step(0);
  EXPECT_LT(frame.instances.size(), 150U);
  EXPECT_GT(frame.instances.size(), scene_.visible_count());
  const auto in_view = [&](const glm::vec4& point) {
    const glm::vec4 clip = frame.projection * frame.view * point;
    return std::max(std::abs(clip.x), std::abs(clip.y)) < clip.w;
  };
  const glm::vec4 to_shadow(frame.sun.towards * (-1.4F / frame.sun.towards.y), 0);
  for (const glm::vec4& head : heads) {
    const auto kept = std::ranges::find_if(frame.instances, [&](const Instance& instance) {
      return instance.world[3].x == head.x && instance.world[3].z == head.z;
    });
    if (kept == frame.instances.end()) {
      EXPECT_FALSE(in_view(head) || in_view(head + to_shadow));
    } else {
      EXPECT_TRUE(kept->visible || !in_view(head));
    }
  }
}

}  // namespace
}  // namespace osteon::viewer
