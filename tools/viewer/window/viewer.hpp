#pragma once

#include <memory>

#include "viewer/render/renderer.hpp"
#include "viewer/window/dispatcher.hpp"
#include "viewer/window/document.hpp"
#include "viewer/window/reloader.hpp"
#include "viewer/window/window.hpp"

namespace osteon::viewer {

/// The frame loop. It lives on the thread that has the window's context.
class Viewer {
 public:
  Viewer(Window& window, InputQueue& input, Reloader<Document>& reloader, Document first);

  /// Returns when the user closes the window.
  void run(const Pacing& pacing);

 private:
  void run_frame(float delta_seconds);
  void take_input();
  void take_files();
  void run_logic(float delta_seconds);
  void draw(float delta_seconds);

  void handle(const DropEvent& event) { reloader_.open(event.path); }
  void handle(const ResizeEvent& event);
  void handle(const VisibilityEvent& event) { visible_ = event.visible; }
  void handle(const CloseEvent& /*event*/) { state_.open = false; }
  void handle(const auto& event) { dispatcher_.handle(event); }

  /// Changes nothing if it throws.
  void show(Document document);
  void report(const std::string& error);
  float aspect() const { return static_cast<float>(state_.width) / state_.height; }

  Window& window_;
  InputQueue& input_;
  Reloader<Document>& reloader_;
  gl::Device device_;
  ViewState state_;
  std::filesystem::path file_;
  std::unique_ptr<Renderer> renderer_;
  Gui gui_;
  Dispatcher dispatcher_{gui_, state_};
  bool visible_ = true;
};

}  // namespace osteon::viewer
