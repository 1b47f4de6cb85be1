#pragma once

#include <optional>
#include <set>

#include "viewer/window/gestures.hpp"
#include "viewer/window/panels/gui.hpp"
#include "viewer/window/view_state.hpp"

namespace osteon::viewer {

/// Offers each of the user's events to the panels, and then to the camera or the shortcuts.
class Dispatcher {
 public:
  Dispatcher(Gui& gui, ViewState& state) : gui_(gui), state_(state) {}

  void handle(const MouseEvent& event);
  void handle(const WheelEvent& event);
  void handle(const TouchEvent& event);
  void handle(const KeyEvent& event);
  void handle(const StickEvent& event) const;
  void handle(const TextEvent& event);

 private:
  /// Returns whether the key steers a matched character.
  bool steer(const KeyEvent& event);
  void move_camera(const CameraMove& move);

  Gui& gui_;
  ViewState& state_;
  Gestures gestures_;
  std::set<Key> held_;
  std::optional<std::int64_t> finger_on_panel_;  ///< It stands in for the mouse.
};

}  // namespace osteon::viewer
