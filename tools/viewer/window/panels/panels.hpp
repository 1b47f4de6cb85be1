// The widgets. Each function lays out its part anew whenever ImGui asks.
#pragma once

#include "viewer/window/view_state.hpp"

namespace osteon::viewer {

/// In pixels. A side panel stands at each edge, and the timeline lies between them.
inline constexpr float kSidePanelWidth = 250;
inline constexpr float kTimelineHeight = 92;

/// All of them, in their places.
void lay_out_panels(ViewState& state);

void lay_out_animation_panel(ViewState& state);
void lay_out_display_panel(ViewState& state);
void lay_out_timeline(Scene& scene);

}  // namespace osteon::viewer
