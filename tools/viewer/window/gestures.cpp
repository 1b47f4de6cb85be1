#include "viewer/window/gestures.hpp"

#include <algorithm>
#include <cmath>

namespace osteon::viewer {
namespace {

constexpr float kZoomPerWheelStep = 1.15F;
/// Fingers nearer to their centre than this many pixels give a ratio that is mostly noise.
constexpr float kLeastSpread = 4;

ScreenPoint operator-(ScreenPoint a, ScreenPoint b) { return {a.x - b.x, a.y - b.y}; }

}  // namespace

CameraMove Gestures::handle(const MouseEvent& event) {
  const ScreenPoint dragged = event.at - mouse_;
  mouse_ = event.at;
  if (event.phase == Phase::kMove && button_) {
    return button_ == Button::kLeft ? CameraMove{.orbit = dragged} : CameraMove{.pan = dragged};
  }
  if (event.phase == Phase::kBegin && !button_) {
    button_ = event.button;
  } else if (event.phase == Phase::kCancel ||
             (event.phase == Phase::kEnd && button_ == event.button)) {
    button_.reset();
  }
  return {};
}

CameraMove Gestures::handle(const TouchEvent& event) {
  if (event.phase != Phase::kMove) {
    std::erase_if(fingers_, [&](const Finger& finger) { return finger.id == event.finger; });
    if (event.phase == Phase::kBegin) {
      fingers_.push_back({event.finger, event.at});
    }
    return {};
  }
  const auto moved = std::find_if(fingers_.begin(), fingers_.end(),
                                  [&](const Finger& finger) { return finger.id == event.finger; });
  if (moved == fingers_.end()) {
    return {};
  }
  const ScreenPoint old_centre = centre();
  const float old_spread = spread();
  moved->at = event.at;
  const ScreenPoint dragged = centre() - old_centre;
  if (fingers_.size() == 1) {
    return {.orbit = dragged};
  }
  return {.pan = dragged, .zoom = spread() / old_spread};
}

CameraMove Gestures::handle(const WheelEvent& event) {
  return {.zoom = std::pow(kZoomPerWheelStep, event.steps)};
}

ScreenPoint Gestures::centre() const {
  ScreenPoint sum;
  for (const Finger& finger : fingers_) {
    sum = {sum.x + finger.at.x, sum.y + finger.at.y};
  }
  const auto count = static_cast<float>(fingers_.size());
  return {sum.x / count, sum.y / count};
}

float Gestures::spread() const {
  const ScreenPoint middle = centre();
  float sum = 0;
  for (const Finger& finger : fingers_) {
    sum += std::hypot(finger.at.x - middle.x, finger.at.y - middle.y);
  }
  return std::max(sum / static_cast<float>(fingers_.size()), kLeastSpread);
}

}  // namespace osteon::viewer
