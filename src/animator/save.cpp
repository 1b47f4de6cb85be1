// A saved game: a header, and a record for each parameter and layer under the key of its name.
// Games keep these for good, so the layout is frozen. See docs/internals/file-format.md.
#include <cmath>
#include <cstring>

#include "animator/instance.hpp"

namespace osteon {
namespace animation {
namespace {

constexpr std::uint32_t kSaveMagic = format::fourcc("OSAV");
constexpr std::uint32_t kSaveVersion = 1;

struct SaveHeader {
  std::uint32_t magic, version, parameter_count, layer_count, paused;
};

struct SavedParameter {
  std::uint32_t key;
  float input, value;
};

struct SavedLayer {
  double position, played, clock_seconds;
  std::uint32_t key, track_key, resume_key;
  float weight, speed, track_speed;
  std::uint16_t variant, fade_out_milliseconds;
  std::uint8_t source, resume_source, loop;
  std::uint8_t
      flags;  ///< From the lowest bit: started, returning, owns root motion, is a one-shot.
};
static_assert(sizeof(SavedLayer) == 56);

/// A layer with no name goes by its number.
std::uint32_t layer_key(const Layer& layer) noexcept {
  return layer.name.empty() ? layer.index : format::key_of(layer.name);
}

template <class T>
T take(std::span<const std::byte>& bytes) noexcept {
  T value{};
  std::memcpy(&value, bytes.data(), sizeof(T));
  bytes = bytes.subspan(sizeof(T));
  return value;
}

SavedLayer saved_layer(const Layer& layer) noexcept {
  const LayerState& state = *layer.state;
  const Track& track = state.tracks[layer.top()];
  return {track.position,
          state.played,
          state.clock_seconds,
          layer_key(layer),
          track.key,
          state.resume_key,
          state.weight,
          state.speed,
          track.speed,
          track.source == Source::kClip || layer.mixes[layer.top()].kind == format::NodeKind::kMatch
              ? track.variant
              : std::uint16_t{0},
          state.fade_out_milliseconds,
          static_cast<std::uint8_t>(track.source),
          state.resume,
          static_cast<std::uint8_t>(track.loop),
          static_cast<std::uint8_t>(track.started | track.returning << 1 | track.owns_motion << 2 |
                                    track.is_one_shot << 3)};
}

LayerState fresh_state(const Instance& self, const Layer& layer) noexcept {
  if (layer.graph == nullptr) {
    return {.weight = layer.state->weight};
  }
  return {.weight = layer.graph->weight, .tracks = {state_track(self, layer.graph->nodes.first)}};
}

LayerState loaded_state(const Instance& self, const Layer& layer,
                        const SavedLayer& saved) noexcept {
  const auto exists = [&](std::uint8_t source, std::uint32_t key) {
    return source < static_cast<std::uint8_t>(Source::kFolded) &&
           (static_cast<Source>(source) != Source::kState ||
            find_state(self, layer, key) != nullptr);
  };
  LayerState state = fresh_state(self, layer);
  state.set_resume(state.tracks[0].source, state.tracks[0].key);
  state.weight = layer.additive ? saved.weight : std::clamp(saved.weight, 0.0F, 1.0F);
  state.speed = saved.speed;
  if (exists(saved.resume_source, saved.resume_key)) {
    state.set_resume(static_cast<Source>(saved.resume_source), saved.resume_key);
  }
  if (exists(saved.source, saved.track_key)) {
    Track& track = state.tracks[0];
    track = {.position = saved.position,
             .speed = saved.track_speed,
             .key = saved.track_key,
             .variant = saved.variant,
             .source = static_cast<Source>(saved.source),
             .loop = static_cast<Loop>(saved.loop & 3U)};
    track.started = saved.flags & 1U;
    track.returning = saved.flags >> 1 & 1U;
    track.owns_motion = saved.flags >> 2 & 1U;
    track.is_one_shot = saved.flags >> 3 & 1U;
    state.one_shot = track.is_one_shot != 0 ? OneShot::kPlaying : OneShot::kNone;
    state.played = saved.played;
    state.clock_seconds = saved.clock_seconds;
    state.fade_out_milliseconds = saved.fade_out_milliseconds;
  }
  return state;
}

/// What the records in `bytes` say of a layer.
LayerState state_in(const Instance& self, const Layer& layer,
                    std::span<const std::byte> bytes) noexcept {
  while (!bytes.empty()) {
    if (const auto saved = take<SavedLayer>(bytes); saved.key == layer_key(layer)) {
      return loaded_state(self, layer, saved);
    }
  }
  return fresh_state(self, layer);
}

void load_parameter(std::uint32_t index, std::span<const std::byte> bytes,
                    Instance& self) noexcept {
  const format::GraphParameter& own = self.graph->parameters[index];
  SavedParameter found{format::key_of(self.graph->parameter_names[index]), own.initial,
                       own.initial};
  while (!bytes.empty()) {
    const auto saved = take<SavedParameter>(bytes);
    found = saved.key == found.key ? saved : found;
  }
  self.values[index] = found.value;
  set_value(index, found.input, self);
}

}  // namespace
}  // namespace animation

std::size_t Animator::save_bytes() const noexcept {
  return sizeof(animation::SaveHeader) + parameter_count() * sizeof(animation::SavedParameter) +
         layer_count() * sizeof(animation::SavedLayer);
}

Status Animator::save(std::span<std::byte> bytes) const noexcept {
  using namespace animation;
  if (bytes.size() < save_bytes()) {
    return {Code::kBufferTooSmall, "a save needs save_bytes"};
  }
  const auto put = [&](const auto& record) {
    std::memcpy(bytes.data(), &record, sizeof(record));
    bytes = bytes.subspan(sizeof(record));
  };
  const Instance& self = *self_;
  put(SaveHeader{kSaveMagic, kSaveVersion, parameter_count(), layer_count(), self.header->paused});
  for (std::uint32_t index = 0; index < parameter_count(); ++index) {
    const float input = get(ParameterIndex{index}).value();
    const bool is_float = self.graph->parameters[index].type == ParameterType::kFloat;
    put(SavedParameter{format::key_of(self.graph->parameter_names[index]), input,
                       is_float ? self.values[index] : input});
  }
  for (const Layer& layer : self.layers) {
    put(saved_layer(layer));
  }
  return {};
}

Status Animator::load(std::span<const std::byte> bytes) noexcept {
  using namespace animation;
  constexpr Status kDamaged = {Code::kCorrupt, "the animator's save is damaged"};
  Instance& self = *self_;
  const SaveHeader header =
      bytes.size() >= sizeof(SaveHeader) ? take<SaveHeader>(bytes) : SaveHeader{};
  if (header.magic == kSaveMagic && header.version > kSaveVersion) {
    return {Code::kNewerVersion, "the animator's save is from a later release"};
  }
  const std::uint64_t parameter_bytes =
      std::uint64_t{header.parameter_count} * sizeof(SavedParameter);
  const std::uint64_t layer_bytes = std::uint64_t{header.layer_count} * sizeof(SavedLayer);
  if (header.magic != kSaveMagic || bytes.size() < parameter_bytes + layer_bytes) {
    return kDamaged;
  }
  const std::span parameters = bytes.first(static_cast<std::size_t>(parameter_bytes));
  const std::span layers = bytes.subspan(parameters.size(), static_cast<std::size_t>(layer_bytes));
  for (std::span rest = parameters; !rest.empty();) {
    if (const auto saved = take<SavedParameter>(rest);
        !std::isfinite(saved.input) || !std::isfinite(saved.value)) {
      return kDamaged;
    }
  }
  if (!std::all_of(self.layers.begin(), self.layers.end(), [&](const Layer& layer) {
        return is_valid(self, layer, state_in(self, layer, layers));
      })) {
    return kDamaged;
  }
  for (std::uint32_t index = 0; index < parameter_count(); ++index) {
    load_parameter(index, parameters, self);
  }
  for (Layer& layer : self.layers) {
    LayerState state = state_in(self, layer, layers);
    // The next step ends the windows that were open.
    state.window_key = layer.state->window_key;
    state.open_windows = layer.state->open_windows;
    state.has_restarted = state.open_windows != 0 ? 1 : 0;
    *layer.state = state;
  }
  self.header->paused = header.paused != 0 ? 1 : 0;
  reset_solvers();
  adopt_state(self);
  return {};
}

}  // namespace osteon
