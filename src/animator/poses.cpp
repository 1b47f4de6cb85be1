// Turns the state into pose operations, and keeps the stored poses that they load.
#include <algorithm>

#include "animator/core.hpp"
#include "runtime/core/access.hpp"

namespace osteon::animation {
namespace {

/// A stored velocity is the change over this time.
constexpr float kVelocitySeconds = 1.0F / 60;
/// A velocity that lasted longer would carry a limb far from both poses.
constexpr float kMaxMomentumSeconds = 0.5F;

/// The two Hermite curves that end at rest: one starts at 1, the other with a slope of 1.
float offset_weight(float t) noexcept { return (1 - t) * (1 - t) * (1 + 2 * t); }
float velocity_weight(float t) noexcept { return t * (1 - t) * (1 - t); }

/// Without a stamp, the saved bytes do not depend on what the scratch memory held.
void keep(const PoseView& pose, const PoseView& stored) noexcept {
  static_cast<void>(stored.copy_from(pose));
  layout::set_stamp(Access::shape(stored), 0, Access::values(stored));
}

}  // namespace

float Core::weight_of(std::size_t layer) const noexcept {
  const LayerSetup& setup = setups[layer];
  if (setup.graph == nullptr || setup.graph->weight_parameter == kNoIndex) {
    return layers[layer].weight;
  }
  const float weight = layers[layer].weight * parameters[setup.graph->weight_parameter];
  return setup.additive ? std::clamp(weight, -format::kMaxGraphNumber, format::kMaxGraphNumber)
                        : std::clamp(weight, 0.0F, 1.0F);
}

OSTEON_OUT_OF_LINE PoseView Core::stored(std::size_t layer, Stored which) const noexcept {
  const std::size_t size = stored_poses_.size() / (layers.size() * kStoredPoses);
  std::byte* first =
      &stored_poses_[(layer * kStoredPoses + static_cast<std::size_t>(which)) * size];
  return Access::view(asset.skeleton(), reinterpret_cast<float*>(first));
}

void Core::list_track(std::size_t layer, const Track& track, OpList& list) const noexcept {
  if (track.source == Source::kFolded) {
    list.push(PoseOp::load(stored(layer, Stored::kFolded)));
    return;
  }
  const LayerSetup& setup = setups[layer];
  float total = 0;
  for (const Part& part : track.parts()) {
    const Clip played = clip(part.clip);
    list.push(PoseOp::sample(played, part.time_seconds));
    if (setup.additive) {
      const bool shared = setup.graph != nullptr && setup.graph->reference_clip != kNoIndex;
      list.push(
          shared ? PoseOp::sample(clip(setup.graph->reference_clip), setup.graph->reference_seconds)
                 : PoseOp::sample(played, 0));
      list.push(PoseOp::subtract());
    }
    if (total > 0) {
      list.push(PoseOp::overlay(part.weight / (total + part.weight)));
    }
    total += part.weight;
  }
}

void Core::list_tracks(std::size_t layer, std::span<const Track> tracks, const Shares& shares,
                       OpList& list) const noexcept {
  float total = 0;
  for (std::size_t index = 0; index < tracks.size(); ++index) {
    const float share = shares.of_track[index];
    if (share > 0) {
      list_track(layer, tracks[index], list);
      if (total > 0) {
        list.push(PoseOp::overlay(share / (total + share)));
      }
      total += share;
    }
  }
}

void Core::list_layer(std::size_t layer, const LayerState& playing, const Shares& shares,
                      OpList& list) const noexcept {
  list_tracks(layer, playing.tracks(), shares, list);
  if (playing.inertia_seconds == 0) {
    return;
  }
  const float elapsed = playing.inertia_elapsed_seconds;
  list.push(PoseOp::load(stored(layer, Stored::kOffset)));
  list.push(PoseOp::add(offset_weight(elapsed / playing.inertia_seconds)));
  const float momentum = std::min(playing.inertia_seconds, kMaxMomentumSeconds);
  if (elapsed > 0 && elapsed < momentum) {
    list.push(PoseOp::load(stored(layer, Stored::kVelocity)));
    list.push(PoseOp::add(velocity_weight(elapsed / momentum) * momentum / kVelocitySeconds));
  }
}

void Core::list_ops() noexcept {
  if (ops == nullptr) {
    return;
  }
  OpList list{ops};
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    if (layers[layer].is_idle()) {
      continue;
    }
    const LayerSetup& setup = setups[layer];
    const Shares shares = shares_after(layers[layer].tracks(), 0);
    const float weight = weight_of(layer) * shares.total;
    if (weight == 0) {
      continue;
    }
    const bool replaces = weight == 1 && setup.hides_lower_layers();
    if (replaces) {
      list.end = ops;
    } else if (list.end == ops) {
      list.push(PoseOp::rest());
    }
    list_layer(layer, layers[layer], shares, list);
    if (setup.additive) {
      list.push(PoseOp::add(weight, setup.mask));
    } else if (!replaces) {
      list.push(setup.model_space ? PoseOp::overlay_in_model_space(weight, setup.mask)
                                  : PoseOp::overlay(weight, setup.mask));
    }
  }
  if (list.end == ops) {
    list.push(PoseOp::rest());
  }
  op_count = static_cast<std::uint32_t>(list.end - ops);
}

// NOLINTNEXTLINE(readability-make-member-function-const): it writes the scratch memory.
PoseView Core::evaluate_now(const OpList& list, std::size_t spare) noexcept {
  const Skeleton skeleton = asset.skeleton();
  const std::size_t offset =
      evaluate_scratch_bytes(skeleton) + spare * PoseView::size_bytes(skeleton);
  const PoseView result = Access::view(skeleton, reinterpret_cast<float*>(&scratch[offset]));
  // It cannot fail: the list and the memory were both made for this skeleton.
  static_cast<void>(evaluate(skeleton, {ops, list.end}, scratch, result));
  return result;
}

void Core::fold(std::size_t layer) noexcept {
  const std::span<Track> tracks = layers[layer].tracks();
  const Shares shares = shares_after(tracks.first(2), 0);
  if (ops != nullptr && shares.total > 0) {
    OpList list{ops};
    list_tracks(layer, tracks.first(2), shares, list);
    keep(evaluate_now(list, 0), stored(layer, Stored::kFolded));
  }
  tracks[0] = {.coverage = shares.total, .source = Source::kFolded};
  std::copy(tracks.begin() + 2, tracks.end(), tracks.begin() + 1);
  --layers[layer].track_count;
}

void Core::store_inertia(std::size_t layer, const LayerState& before) noexcept {
  if (ops == nullptr) {
    return;
  }
  LayerState from = before;
  LayerState to = layers[layer];
  const auto difference = [&](std::size_t spare) {
    OpList list{ops};
    list_layer(layer, from, shares_after(from.tracks(), 0), list);
    list_layer(layer, to, shares_after(to.tracks(), 0), list);
    list.push(PoseOp::subtract());
    return evaluate_now(list, spare);
  };
  const PoseView offset = difference(0);
  step(kVelocitySeconds, from, nullptr);
  step(kVelocitySeconds, to, nullptr);
  if (shares_after(from.tracks(), 0).total == 0) {
    from = before;  // It was about to fade to nothing, which has no pose.
  }
  const PoseView velocity = difference(1);
  static_cast<void>(subtract(offset, velocity));
  keep(offset, stored(layer, Stored::kOffset));
  keep(velocity, stored(layer, Stored::kVelocity));
}

}  // namespace osteon::animation
