// Keeps a bit for each open window, so that each that begins ends exactly once.
#include "animator/events.hpp"
#include "runtime/format/clip_file.hpp"

namespace osteon::animation {
namespace {

std::span<const format::Window> windows_of(const ClipRef& clip) noexcept {
  return clip.data != nullptr ? ClipFile(clip.clip()).windows() : std::span<const format::Window>();
}

bool has_bit(const LayerState& state, std::size_t window) noexcept {
  return (state.open_windows >> window & 1U) != 0;
}

/// Returns whether that is a change. Any open window is one of the newest track's `leading_part`.
bool set_open(std::size_t window, bool is_open, Layer& layer, const Instance& self) noexcept {
  LayerState& state = *layer.state;
  if (has_bit(state, window) == is_open) {
    return false;
  }
  state.open_windows = static_cast<std::uint16_t>(state.open_windows ^ 1U << window);
  if (is_open) {
    const Mix& mix = layer.mixes[layer.top()];
    layer.window_clip = leading_part(mix)->clip;
    layer.window_state = self.name_of(mix.node);
  }
  state.window_key = state.open_windows != 0 ? format::key_of(layer.window_clip.name()) : 0;
  return true;
}

void log_edge(const format::Window& window, Edge edge, bool is_leaving, const Layer& layer,
              Instance& self) noexcept {
  Event event = layer.window_clip.clip().event(edge == Edge::kBegin ? window.begin : window.end);
  log_event({event, 1, layer.index, layer.window_clip.name(), layer.window_state, is_leaving}, 0,
            self.events.count, self);
}

/// Ends the open windows, but for those that go on under the same name in `heir`.
void hand_over(const Part* heir, Layer& layer, Instance& self) noexcept {
  const std::span<const format::Window> windows = windows_of(layer.window_clip);
  const std::span<const format::Window> next = windows_of(heir != nullptr ? heir->clip : ClipRef());
  std::array<bool, format::kMaxWindows> goes_on{};
  for (std::size_t index = 0; index < windows.size(); ++index) {
    if (!set_open(index, false, layer, self)) {
      continue;
    }
    bool is_taken = false;
    for (std::size_t own = 0; heir != nullptr && own < next.size() && !is_taken; ++own) {
      is_taken = !goes_on[own] && heir->clip.clip().event(next[own].begin).name ==
                                      layer.window_clip.clip().event(windows[index].begin).name;
      goes_on[own] = goes_on[own] || is_taken;
    }
    if (!is_taken) {
      log_edge(windows[index], Edge::kEnd, layer.state->has_restarted != 0, layer, self);
    }
  }
  for (std::size_t own = 0; own < next.size(); ++own) {
    set_open(own, goes_on[own], layer, self);
  }
}

}  // namespace

const Part* leading_part(const Mix& mix) noexcept {
  const Part* lead = nullptr;
  for (const Part& part : mix.parts()) {
    lead = lead == nullptr || part.weight > lead->weight ? &part : lead;
  }
  return lead;
}

OSTEON_OUT_OF_LINE void settle_windows(bool is_heard, Layer& layer, Instance& self) noexcept {
  LayerState& state = *layer.state;
  const Part* lead = is_heard ? leading_part(layer.mixes[layer.top()]) : nullptr;
  if (state.open_windows != 0 &&
      (state.has_restarted != 0 || lead == nullptr || lead->clip.data != layer.window_clip.data)) {
    hand_over(state.has_restarted == 0 ? lead : nullptr, layer, self);
  }
  state.has_restarted = 0;
  if (lead == nullptr) {
    return;
  }
  // On an edge itself, it is for the next step to say which way the clip goes.
  const std::span<const format::Window> windows = windows_of(lead->clip);
  for (std::size_t index = 0; index < windows.size(); ++index) {
    const float begin = lead->clip.data->events[windows[index].begin].time_seconds;
    const float end = lead->clip.data->events[windows[index].end].time_seconds;
    const bool is_inside = lead->time_seconds > begin && lead->time_seconds < end;
    if ((is_inside || lead->time_seconds < begin || lead->time_seconds > end) &&
        set_open(index, is_inside, layer, self)) {
      log_edge(windows[index], is_inside ? Edge::kBegin : Edge::kEnd, false, layer, self);
    }
  }
}

void cross_edge(const Event& edge, bool has_come_to_it, float progress,
                const TrackOutput& output) noexcept {
  Layer& layer = output.layer;
  const ClipRef& clip = leading_part(layer.mixes[layer.top()])->clip;
  const std::span<const format::Window> windows = windows_of(clip);
  // Each event has a text of its own.
  const auto is_edge = [&](std::uint32_t event) {
    return clip.data->event_text.data() + clip.data->events[event].text_offset == edge.name.data();
  };
  for (std::size_t index = 0; index < windows.size(); ++index) {
    if (!is_edge(windows[index].begin) && !is_edge(windows[index].end)) {
      continue;
    }
    const auto cross = [&](Event event, Edge side) {
      if (set_open(index, side == Edge::kBegin, layer, output.self)) {
        event.edge = side;
        log_event({event, 1, layer.index, clip.name(), layer.window_state}, progress,
                  output.first_event, output.self);
      }
    };
    // A clip that turns round on one edge goes through the window without crossing that edge.
    if (edge.edge == Edge::kEnd && has_come_to_it) {
      cross(clip.clip().event(is_edge(windows[index].end) ? windows[index].begin
                                                          : windows[index].end),
            Edge::kBegin);
    }
    cross(edge, edge.edge);
  }
}

OSTEON_OUT_OF_LINE bool is_open(const Layer& layer, std::string_view window) noexcept {
  if (layer.state->open_windows == 0 || layer.state->has_restarted != 0) {
    return false;
  }
  const std::span<const format::Window> windows = windows_of(layer.window_clip);
  for (std::size_t index = 0; index < windows.size(); ++index) {
    if (has_bit(*layer.state, index) &&
        layer.window_clip.clip().event(windows[index].begin).name == window) {
      return true;
    }
  }
  return false;
}

OSTEON_OUT_OF_LINE double seconds_to_an_edge(const Instance& self, const Layer& layer) noexcept {
  const Mix& mix = layer.mixes[layer.top()];
  const Track& track = layer.state->tracks[layer.top()];
  const double speed = speed_of(self, layer, layer.top()) * (track.returning != 0 ? -1 : 1);
  if (mix.kind != format::NodeKind::kClip || mix.part_count == 0 || speed == 0) {
    return kNever;
  }
  const format::Clip& clip = *mix.part_slots[0].clip.data;
  double nearest = kNever;
  const auto include = [&](double time) {
    const double seconds = (time - track.position) / speed;
    nearest =
        seconds > 0 || (seconds == 0 && track.started == 0) ? std::min(nearest, seconds) : nearest;
  };
  for (const format::Window& window : windows_of(mix.part_slots[0].clip)) {
    include(clip.events[window.begin].time_seconds);
    include(clip.events[window.end].time_seconds);
    include(speed > 0 ? clip.duration_seconds : 0);
  }
  return nearest;
}

void find_window_clip(const Instance& self, Layer& layer) noexcept {
  LayerState& state = *layer.state;
  layer.window_clip = {};
  layer.window_state = {};
  if (state.open_windows == 0) {
    return;
  }
  for (const Mix& mix : std::span(layer.mixes).first(layer.count())) {
    for (const Part& part : mix.parts()) {
      if (format::key_of(part.clip.name()) == state.window_key &&
          (layer.window_clip.data == nullptr || state.has_restarted == 0)) {
        layer.window_clip = part.clip;
        layer.window_state = self.name_of(mix.node);
      }
    }
  }
  if (layer.window_clip.data == nullptr) {
    layer.window_clip = self.clips.find({state.window_key});
  }
  state.open_windows &=
      static_cast<std::uint16_t>((1U << windows_of(layer.window_clip).size()) - 1);
}

}  // namespace osteon::animation
