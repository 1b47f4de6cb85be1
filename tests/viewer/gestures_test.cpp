#include "viewer/window/gestures.hpp"

#include <gmock/gmock.h>

namespace osteon::viewer {
namespace {

/// Orbit x and y, pan x and y, zoom.
auto moves(float orbit_x, float orbit_y, float pan_x, float pan_y, float zoom) {
  using testing::FieldsAre;
  return FieldsAre(FieldsAre(orbit_x, orbit_y), FieldsAre(pan_x, pan_y), testing::FloatEq(zoom));
}

auto stays() { return moves(0, 0, 0, 0, 1); }

TEST(Gestures, TheButtonThatBeganADragOwnsIt) {
  Gestures gestures;
  EXPECT_THAT(gestures.handle(MouseEvent{Phase::kMove, {5, 5}}), stays());
  gestures.handle(MouseEvent{Phase::kBegin, {10, 10}, Button::kLeft});
  gestures.handle(MouseEvent{Phase::kBegin, {10, 10}, Button::kRight});
  gestures.handle(MouseEvent{Phase::kEnd, {10, 10}, Button::kRight});
  EXPECT_THAT(gestures.handle(MouseEvent{Phase::kMove, {13, 6}}), moves(3, -4, 0, 0, 1));
  gestures.handle(MouseEvent{Phase::kEnd, {13, 6}, Button::kLeft});
  EXPECT_FALSE(gestures.active());

  gestures.handle(MouseEvent{Phase::kBegin, {0, 0}, Button::kRight});
  EXPECT_THAT(gestures.handle(MouseEvent{Phase::kMove, {7, 2}}), moves(0, 0, 7, 2, 1));
  EXPECT_THAT(gestures.handle(MouseEvent{Phase::kCancel, {}}), stays());
  EXPECT_THAT(gestures.handle(MouseEvent{Phase::kMove, {50, 50}}), stays());
}

TEST(Gestures, TheWheelZoomsBothWaysAlike) {
  const float closer = Gestures::handle(WheelEvent{2}).zoom;
  EXPECT_GT(closer, 1);
  EXPECT_FLOAT_EQ(closer * Gestures::handle(WheelEvent{-2}).zoom, 1);
}

TEST(Gestures, FingersComeAndGoWithoutAJump) {
  for (const Phase lift : {Phase::kEnd, Phase::kCancel}) {
    Gestures gestures;
    gestures.handle(TouchEvent{Phase::kBegin, {90, 100}, 7});
    EXPECT_THAT(gestures.handle(TouchEvent{Phase::kMove, {100, 100}, 7}), moves(10, 0, 0, 0, 1));
    EXPECT_THAT(gestures.handle(TouchEvent{Phase::kBegin, {200, 100}, 3}), stays());
    EXPECT_THAT(gestures.handle(TouchEvent{Phase::kMove, {300, 100}, 3}), moves(0, 0, 50, 0, 2));
    EXPECT_THAT(gestures.handle(TouchEvent{lift, {}, 7}), stays());
    EXPECT_THAT(gestures.handle(TouchEvent{Phase::kMove, {0, 0}, 7}), stays());
    EXPECT_THAT(gestures.handle(TouchEvent{Phase::kMove, {300, 105}, 3}), moves(0, 5, 0, 0, 1));
    gestures.handle(TouchEvent{lift, {}, 3});
    EXPECT_FALSE(gestures.active());
  }
}

TEST(Gestures, TwoFingersThatCrossOrMoveTogetherOnlyPan) {
  Gestures gestures;
  gestures.handle(TouchEvent{Phase::kBegin, {100, 0}, 1});
  gestures.handle(TouchEvent{Phase::kBegin, {160, 0}, 2});
  const CameraMove meet = gestures.handle(TouchEvent{Phase::kMove, {160, 0}, 1});
  const CameraMove part = gestures.handle(TouchEvent{Phase::kMove, {220, 0}, 2});
  EXPECT_FLOAT_EQ(meet.pan.x + part.pan.x, 60);
  EXPECT_FLOAT_EQ(meet.zoom * part.zoom, 1);
}

}  // namespace
}  // namespace osteon::viewer
