// Stores the poses that fades need. The logic changes alike whether or not the animator poses.
#include <algorithm>
#include <utility>

#include "animator/inertia.hpp"
#include "animator/instance.hpp"
#include "animator/scratch.hpp"

namespace osteon::animation {
namespace {

/// Tells this moment of the layer from others, and is never 0.
std::uint16_t stamp_of(const Layer& layer) noexcept {
  const auto hash =
      static_cast<std::uint16_t>(format::hash(std::as_bytes(std::span(layer.state, 1))));
  return std::max<std::uint16_t>(hash, 1);
}

/// Evaluates the operations up to the end of `list` into one of the scratch memory's spare poses.
PoseView evaluate_now(const Instance& self, const OpList& list, const Scratch& scratch,
                      std::size_t spare) noexcept {
  const PoseView result = scratch.spare(spare);
  // It cannot fail: the list and the memory were both made for this skeleton.
  static_cast<void>(scratch.evaluate({self.ops, list.end}, result, self.simd));
  return result;
}

void keep(const PoseView& pose, const Layer& layer, Stored which, std::uint16_t stamp,
          const Instance& self) noexcept {
  self.stamps[layer.index][static_cast<std::size_t>(which)] = stamp;
  const PoseView stored = stored_pose(self, layer, which, stamp);
  // Without the stamp's row, the bytes do not depend on what the scratch memory held.
  const std::size_t count = layout::value_count(pose.joint_count(), pose.channels().size());
  std::fill_n(std::copy_n(Access::values(pose), count, Access::values(stored)), layout::kRowFloats,
              0.0F);
}

/// As `subtract`, but for `FadeOps::offset`.
void subtract_for_offset(const PoseView& reference, const PoseView& pose, Simd simd) noexcept {
  for (std::size_t joint = 0; joint < pose.joint_count(); ++joint) {
    for (std::size_t row = layout::kScale; row < layout::kBlockRows; ++row) {
      const std::size_t at = layout::joint_float(joint, row);
      Access::values(pose)[at] -= std::exchange(Access::values(reference)[at], 1.0F);
    }
  }
  static_cast<void>(subtract(reference, pose, simd));
}

void look_ahead(double seconds, Layer& copy, Instance& self) noexcept {
  LayerOutput silent;
  step(seconds, copy, silent, self);
}

/// The pose of `from` less that of `to`, in spare pose `spare`. Each shows something.
PoseView difference(const Instance& self, const Layer& from, const Layer& to,
                    const Scratch& scratch, std::size_t spare) noexcept {
  const auto pose_of = [&](const Layer& layer, std::size_t place) {
    OpList list{self.ops};
    list_layer(self, layer, list);
    return evaluate_now(self, list, scratch, place);
  };
  const PoseView result = pose_of(from, spare);
  subtract_for_offset(pose_of(to, 2), result, self.simd);
  return result;
}

bool shows(const Instance& self, const Layer& layer) noexcept {
  return shown_share(self, layer) > 0;
}

}  // namespace

OSTEON_OUT_OF_LINE PoseView stored_pose(const Instance& self, const Layer& layer, Stored which,
                                        std::uint16_t stamp) noexcept {
  const auto index = static_cast<std::size_t>(which);
  if (stamp == 0 || self.stamps[layer.index][index] != stamp) {
    return {};
  }
  const Skeleton skeleton = self.clips.asset.skeleton();
  const std::size_t at = (layer.index * kStoredPoses + index) * PoseView::size_bytes(skeleton);
  return Access::view(skeleton, reinterpret_cast<float*>(self.stored_poses + at));
}

OSTEON_OUT_OF_LINE void fold(Layer& layer, Instance& self) noexcept {
  LayerState& state = *layer.state;
  const Shares shares = layer.shares_after(0, 2);
  const Track folded{.position = shares.total, .stamp = stamp_of(layer), .source = Source::kFolded};
  if (self.ops != nullptr) {
    if (const Shares own = shares_at_hand(self, layer, shares); own.total > 0) {
      OpList list{self.ops};
      list_tracks(self, layer, own, list);
      Scratch::use(self.clips.asset.skeleton(), self.scratch, [&](const Scratch& scratch) {
        keep(evaluate_now(self, list, scratch, 0), layer, Stored::kFolded, folded.stamp, self);
      });
    }
  }
  state.tracks[0] = folded;
  layer.mixes[0] = {.coverage = shares.total};
  std::copy(state.tracks.begin() + 2, state.tracks.end(), state.tracks.begin() + 1);
  std::copy(layer.mixes.begin() + 2, layer.mixes.end(), layer.mixes.begin() + 1);
  --state.track_count;
}

OSTEON_OUT_OF_LINE void start_inertia(const Layer& before, float seconds, Layer& layer,
                                      Instance& self) noexcept {
  LayerState& state = *layer.state;
  state.inertia_seconds = state.inertia_elapsed_seconds = 0;
  LayerCopy to(layer);
  state.inertia_seconds = seconds;
  state.inertia_stamp = static_cast<std::uint16_t>(std::max(stamp_of(layer) ^ stamp_of(before), 1));
  if (self.ops == nullptr || !shows(self, before) || !shows(self, to)) {
    return;
  }
  LayerCopy from(before);
  Scratch::use(self.clips.asset.skeleton(), self.scratch, [&](const Scratch& scratch) {
    const PoseView offset = difference(self, from, to, scratch, 0);
    look_ahead(kVelocitySeconds, from, self);
    look_ahead(kVelocitySeconds, to, self);
    // What is about to fade to nothing has no pose, and is taken to stand still.
    const bool both_last = shows(self, from) && shows(self, to);
    const PoseView velocity = both_last ? difference(self, from, to, scratch, 1) : scratch.spare(1);
    if (!both_last) {
      static_cast<void>(velocity.copy_from(offset));
    }
    keep(offset, layer, Stored::kOffset, state.inertia_stamp, self);
    subtract_for_offset(offset, velocity, self.simd);
    keep(velocity, layer, Stored::kVelocity, state.inertia_stamp, self);
  });
}

OSTEON_OUT_OF_LINE void store_guide(Layer& layer, Instance& self) noexcept {
  const std::size_t top = layer.top();
  Track& track = layer.state->tracks[top];
  const bool covers = layer.mixes[top].coverage > 0;
  track.guides_layer = covers != (layer.shares_after(0, top).total > 0) ? 1 : 0;
  track.guide_slot = top > 1 && layer.state->tracks[top - 1].guide_slot == 0 ? 1 : 0;
  if (layer.additive || (track.guides_layer != 0 ? layer.model_space : !covers)) {
    return;
  }
  track.stamp = stamp_of(layer);
  if (self.ops == nullptr) {
    return;
  }
  // Halfway, the shorter way round is the best for the whole fade.
  LayerCopy ahead(layer);
  look_ahead(track.fade_seconds / 2, ahead, self);
  Shares newest{.total = 1};
  newest.of_track[ahead.top()] = 1;
  const Shares older =
      ahead.top() > 0 ? shares_at_hand(self, ahead, ahead.shares_after(0, ahead.top())) : Shares{};
  if (older.total == 0 && (track.guides_layer == 0 || !covers)) {
    return;
  }
  OpList list{self.ops};
  list_tracks(self, ahead, covers ? newest : older, list);
  Scratch::use(self.clips.asset.skeleton(), self.scratch, [&](const Scratch& scratch) {
    const PoseView guide = evaluate_now(self, list, scratch, 0);
    if (track.guides_layer != 0) {
      list = list_layers(self, layer.index);
    } else {
      list = {self.ops};
      list_tracks(self, ahead, older, list);
    }
    static_cast<void>(subtract(evaluate_now(self, list, scratch, 1), guide, self.simd));
    keep(guide, layer, track.guide_slot != 0 ? Stored::kOtherGuide : Stored::kGuide, track.stamp,
         self);
  });
}

}  // namespace osteon::animation
