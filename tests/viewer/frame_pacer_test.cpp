#include "viewer/window/frame_pacer.hpp"

#include <gtest/gtest.h>

namespace osteon::viewer {
namespace {

using std::chrono::milliseconds;

class Pacer : public testing::Test {
 protected:
  struct FakeClock {
    Pacer* test;
    Nanoseconds now() const { return test->time_; }
    void sleep(Nanoseconds duration) const { test->time_ += duration + test->oversleep_; }
  };

  /// Works for a while, then waits for the next frame.
  double step_after(int work_ms) {
    time_ += milliseconds(work_ms);
    return pacer_.wait_for_frame();
  }

  Nanoseconds time_ = milliseconds(1000);
  Nanoseconds oversleep_{};
  FramePacer<FakeClock> pacer_{{milliseconds(20), milliseconds(100)}, {this}};
};

TEST_F(Pacer, SleepsWhatIsLeftOfTheInterval) {
  for (const int work_ms : {0, 5, 19, 20}) {
    EXPECT_DOUBLE_EQ(step_after(work_ms), 0.020);
  }
  EXPECT_EQ(time_, milliseconds(1080));
}

TEST_F(Pacer, LateWakeUpsDoNotAddUp) {
  oversleep_ = milliseconds(3);
  double played = 0;
  for (int frame = 0; frame < 50; ++frame) {
    played += step_after(5);
  }
  EXPECT_EQ(time_, milliseconds(2003));
  EXPECT_NEAR(played, 1.003, 1e-12);
}

TEST_F(Pacer, ASlowFrameNeitherSleepsNorStartsABurst) {
  EXPECT_DOUBLE_EQ(step_after(70), 0.070);
  EXPECT_EQ(time_, milliseconds(1070));
  EXPECT_DOUBLE_EQ(step_after(1), 0.020);
}

TEST_F(Pacer, ClampsALongStepAndOwesNothing) {
  EXPECT_DOUBLE_EQ(step_after(5000), 0.100);
  EXPECT_DOUBLE_EQ(step_after(1), 0.020);
}

TEST_F(Pacer, AnIntervalBeyondTheClampStillPlaysInRealTime) {
  pacer_ = FramePacer<FakeClock>({milliseconds(500), milliseconds(100)}, {this});
  EXPECT_DOUBLE_EQ(step_after(1), 0.500);
  EXPECT_DOUBLE_EQ(step_after(900), 0.500);
}

TEST_F(Pacer, RestartingForgetsAPause) {
  time_ += milliseconds(60'000);
  pacer_.restart();
  EXPECT_DOUBLE_EQ(step_after(0), 0.020);
}

}  // namespace
}  // namespace osteon::viewer
