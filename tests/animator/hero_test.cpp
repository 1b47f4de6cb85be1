// The sample hero under random input, on a server and on a client that rolls back.
#include <cmath>
#include <deque>
#include <map>
#include <random>

#include "osteon/animated_character.hpp"
#include "osteon/convert.hpp"
#include "osteon/vector_math.hpp"
#include "rig.hpp"

namespace osteon::test {
namespace {

constexpr float kHeroStep = 1.0F / 60;
constexpr float kPop = 0.05F;

Recipe with_moves() {
  Recipe recipe;
  recipe.model = OSTEON_DATA_DIR "/character.glb";
  recipe.clip_files = {OSTEON_DATA_DIR "/moves.glb"};
  recipe.root_motion = recipe.foot_plants = true;
  return recipe;
}

std::optional<Ground> hills(void* /*context*/, std::size_t /*leg*/, const Vec3& ankle) {
  return Ground{{ankle.x, 0.1F * std::sin(ankle.z), ankle.z}, {0, 1, -0.1F * std::cos(ankle.z)}};
}

float farthest(std::span<const Mat3x4> from, std::span<const Mat3x4> to) {
  float most = 0;
  for (std::size_t joint = 0; joint < from.size(); ++joint) {
    most = std::max(most, distance(from[joint].translation(), to[joint].translation()));
  }
  return most;
}

class Hero : public testing::Test {
 protected:
  static Buffer bake_hero() {
    Recipe recipe = with_moves();
    recipe.event_files = {OSTEON_DATA_DIR "/hero.events.json"};
    recipe.graph_file = OSTEON_DATA_DIR "/hero.graph.json";
    return convert(recipe).file;
  }

  static Buffer bake_stance() {
    Recipe recipe = with_moves();
    recipe.clips_only = true;
    recipe.kept_clips = {"guard"};
    recipe.renames = {{"guard", "idle"}};
    return convert(recipe).file;
  }

  /// The same for the same frame.
  void steer(unsigned frame, Animator& animator) const {
    std::mt19937 spell(frame / 23);
    std::mt19937 moment(frame);
    must(animator.set("vx", static_cast<float>(spell() % 5) * 0.4F - 0.8F));
    must(animator.set("vz", static_cast<float>(spell() % 5) - 1));
    must(animator.set("pitch", static_cast<float>(spell() % 90) - 45));
    const bool grounded = spell() % 6 != 0;
    must(animator.set("grounded", grounded));
    must(animator.set("planted", grounded));
    if (moment() % 25 == 0) {
      must(animator.trigger("attack"));
    }
    if (moment() % 40 == 0) {
      must(animator.play_once("flinch", {.layer = 2}));
    }
    must(animator.use(sets_[frame / 97 % 2]));
  }

  /// Returns the pose's matrices.
  std::vector<Mat3x4> play(unsigned frame, AnimatedCharacter& hero) const {
    steer(frame, hero.animator);
    must(hero.update(kHeroStep));
    return {hero.character.model_matrices().begin(), hero.character.model_matrices().end()};
  }

  void go_back(unsigned frame, const std::pair<Buffer, Placement>& saved,
               AnimatedCharacter& hero) const {
    must(hero.animator.use(sets_[frame / 97 % 2]));
    must(hero.animator.restore(saved.first.bytes()));
    hero.placement = saved.second;
  }

  /// In a sixteenth of the frame. Fast motion shrinks with the step, and a pop does not.
  float largest_jump(unsigned frame, AnimatedCharacter& hero) const {
    const std::span<const Mat3x4> pose = hero.character.model_matrices();
    must(hero.pose());
    steer(frame, hero.animator);
    float largest = 0;
    for (int part = 0; part < 16; ++part) {
      const std::vector before(pose.begin(), pose.end());
      must(hero.update(kHeroStep / 16));
      largest = std::max(largest, farthest(before, pose));
    }
    return largest;
  }

  Buffer file_ = bake_hero();
  Buffer stance_ = bake_stance();
  Asset asset_ = Asset::open(file_.bytes()).value();
  ClipSet sets_[2] = {ClipSet::create(asset_).value(), ClipSet::create(asset_).value()};
};

TEST_F(Hero, AgreesWithItsServerAndItsPastAndNeverPops) {
  constexpr unsigned kRollback = 8;
  must(sets_[1].add(Asset::open(stance_.bytes()).value()));
  Animator server = make_animator(asset_, {.pose_work = PoseWork::kNone});
  AnimatedCharacter client = AnimatedCharacter::create(asset_).value();
  AnimatedCharacter replay = AnimatedCharacter::create(asset_).value();
  client.animator.set_ground({hills});
  replay.animator.set_ground({hills});
  EXPECT_LT(server.state().size(), 512U);

  std::deque<std::pair<Buffer, Placement>> past;
  std::map<std::pair<std::string_view, std::string_view>, int> open;
  std::map<std::string_view, int> entries;
  std::vector<Mat3x4> last;
  for (unsigned frame = 0; frame < 20'000; ++frame) {
    steer(frame, server);
    must(server.advance(kHeroStep));
    const std::vector<Mat3x4> pose = play(frame, client);
    ASSERT_TRUE(std::ranges::equal(server.state(), client.animator.logic())) << frame;
    ASSERT_EQ(server.root_motion(), client.animator.root_motion());
    for (const AnimatorEvent& fired : client.animator.events()) {
      if (fired.event.edge != Edge::kNone) {
        const int count = open[{fired.clip, fired.event.name}] +=
            fired.event.edge == Edge::kBegin ? 1 : -1;
        ASSERT_TRUE(count == 0 || count == 1) << frame;
      }
    }
    for (const auto& [window, count] : open) {
      ASSERT_TRUE(count == 0 || client.animator.layer_status().name.ends_with(window.first))
          << frame;
    }
    for (const StateChange& change : client.animator.changes()) {
      ++entries[change.to];
    }
    if (frame > 0 && farthest(last, pose) > kPop) {
      go_back(frame - 1, past.back(), replay);
      ASSERT_LT(largest_jump(frame, replay), kPop) << frame;
    }
    last = pose;
    must(client.animator.restore(server.state()));

    past.emplace_back(copy_of(client.animator.state()), client.placement);
    if (past.size() > kRollback) {
      go_back(frame - kRollback, past.front(), replay);
      past.pop_front();
      for (unsigned again = frame - kRollback + 1; again < frame; ++again) {
        static_cast<void>(play(again, replay));
      }
      ASSERT_TRUE(play(frame, replay) == pose) << frame;
      ASSERT_TRUE(std::ranges::equal(replay.animator.state(), client.animator.state())) << frame;
    }
  }
  for (const char* state : {"jump.fall", "jump.land", "combo.shove", "flinch", "calm"}) {
    EXPECT_GT(entries[state], 10) << state;
  }
}

TEST_F(Hero, GoesAtTheSpeedThatIsAskedFor) {
  for (const Vec2 wanted :
       {Vec2{0, 0.5F}, {0, 2.2F}, {0.5F, 0}, {0.3F, 1}, {-0.2F, -0.5F}, {0, 4}}) {
    Animator animator = make_animator(asset_, {.pose_work = PoseWork::kNone});
    must(animator.set("vx", wanted.x));
    must(animator.set("vz", wanted.y));
    must(animator.advance(5));
    must(animator.advance(100));
    const Vec3 velocity = animator.root_motion().translation / 100;
    EXPECT_LT(distance(velocity, {wanted.x, 0, wanted.y}), 0.02 * std::hypot(wanted.x, wanted.y))
        << wanted.x << ' ' << wanted.y;
  }
}

}  // namespace
}  // namespace osteon::test
