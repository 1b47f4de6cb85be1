#pragma once

#include <optional>
#include <vector>

#include "viewer/window/input.hpp"

namespace osteon::viewer {

/// What one event asks of the camera.
struct CameraMove {
  ScreenPoint orbit{};  ///< Pixels dragged.
  ScreenPoint pan{};    ///< Pixels dragged.
  float zoom = 1;       ///< How many times larger the model should look.
};

/// Turns presses into camera moves. The left button or one finger orbits. Another button pans.
/// Several fingers pan by their centre and zoom by their spread.
class Gestures {
 public:
  CameraMove handle(const MouseEvent& event);
  CameraMove handle(const TouchEvent& event);
  static CameraMove handle(const WheelEvent& event);

  /// Whether a button or a finger is down.
  bool active() const { return button_.has_value() || !fingers_.empty(); }

 private:
  struct Finger {
    std::int64_t id;
    ScreenPoint at;
  };

  ScreenPoint centre() const;
  float spread() const;

  std::optional<Button> button_;
  ScreenPoint mouse_;
  std::vector<Finger> fingers_;
};

}  // namespace osteon::viewer
