// Turns the state into pose operations.
#include <algorithm>

#include "animator/inertia.hpp"
#include "animator/instance.hpp"
#include "animator/scratch.hpp"
#include "runtime/pose/fade_ops.hpp"

namespace osteon::animation {
namespace {

bool is_pose(const PoseView& pose) noexcept { return Access::values(pose) != nullptr; }

void list_guide(const Instance& self, const Layer& layer, const Track& track,
                OpList& list) noexcept {
  const Stored slot = track.guide_slot != 0 ? Stored::kOtherGuide : Stored::kGuide;
  if (const PoseView guide = stored_pose(self, layer, slot, track.stamp); is_pose(guide)) {
    list.push(FadeOps::guide(guide));
  }
}

OSTEON_OUT_OF_LINE void list_reference(const Instance& self, const Layer& layer, const Part& part,
                                       OpList& list) noexcept {
  const bool is_shared = layer.graph != nullptr && layer.graph->reference_clip != kNoIndex;
  const ClipRef shared = is_shared ? self.clips.slot(layer.graph->reference_clip) : ClipRef();
  list.push(shared.data != nullptr ? PoseOp::sample(shared.clip(), layer.graph->reference_seconds)
                                   : PoseOp::sample(part.clip.clip(), 0));
  list.push(layer.model_space ? PoseOp::subtract_in_model_space() : PoseOp::subtract());
}

void list_track(const Instance& self, const Layer& layer, std::size_t index,
                OpList& list) noexcept {
  if (const Track& track = layer.state->tracks[index]; track.source == Source::kFolded) {
    list.push(PoseOp::load(stored_pose(self, layer, Stored::kFolded, track.stamp)));
  }
  float total = 0;
  for (const Part& part : layer.mixes[index].parts()) {
    list.push(PoseOp::sample(part.clip.clip(), part.time_seconds));
    if (layer.additive) {
      list_reference(self, layer, part, list);
    }
    if (total > 0) {
      list.push(PoseOp::overlay(part.weight / (total + part.weight)));
    }
    total += part.weight;
  }
}

OSTEON_OUT_OF_LINE void list_inertia(const Instance& self, const Layer& layer,
                                     OpList& list) noexcept {
  const LayerState& state = *layer.state;
  const PoseView offset = stored_pose(self, layer, Stored::kOffset, state.inertia_stamp);
  const PoseView velocity = stored_pose(self, layer, Stored::kVelocity, state.inertia_stamp);
  if (!is_pose(offset) || !is_pose(velocity)) {
    return;
  }
  const float elapsed = state.inertia_elapsed_seconds;
  list.push(PoseOp::load(offset));
  list.push(FadeOps::offset(offset_weight(elapsed, state.inertia_seconds)));
  if (const float weight = velocity_weight(elapsed, state.inertia_seconds); weight > 0) {
    list.push(PoseOp::load(velocity));
    list.push(FadeOps::offset(weight));
  }
}

void list_mix_with_below(const Instance& self, const Layer& layer, float weight,
                         OpList& list) noexcept {
  if (layer.additive) {
    list.push(layer.model_space ? PoseOp::add_in_model_space(weight, layer.mask)
                                : PoseOp::add(weight, layer.mask));
  } else if (layer.model_space) {
    list.push(PoseOp::overlay_in_model_space(weight, layer.mask));
  } else {
    for (std::size_t index = 1; index < layer.count(); ++index) {
      if (const Track& track = layer.state->tracks[index]; track.guides_layer != 0) {
        list_guide(self, layer, track, list);
      }
    }
    list.push(PoseOp::overlay(weight, layer.mask));
  }
}

}  // namespace

OSTEON_OUT_OF_LINE Mask profile_of(const Instance& self, const Track& track) noexcept {
  const Skeleton skeleton = self.clips.asset.skeleton();
  const std::size_t size = skeleton.joint_count() + skeleton.channel_count();
  const Mask all = self.graph->profiles.span();
  return (track.profile + std::size_t{1}) * size <= all.size()
             ? all.subspan(track.profile * size, size)
             : Mask();
}

std::size_t max_ops(bool additive) noexcept {
  // For each clip a sample and an overlay, for each track two guides, and what goes round them.
  return kMaxTracks * (kMaxParts * (additive ? 4 : 2) + 2) + 8;
}

void list_tracks(const Instance& self, const Layer& layer, const Shares& shares,
                 OpList& list) noexcept {
  float total = 0;
  for (std::size_t index = 0; index < layer.count(); ++index) {
    const float share = shares.of_track[index];
    if (share == 0) {
      continue;
    }
    list_track(self, layer, index, list);
    if (const Track& track = layer.state->tracks[index]; total > 0) {
      if (track.guides_layer == 0) {
        list_guide(self, layer, track, list);
      }
      list.push(PoseOp::overlay(share / (total + share),
                                track.profile != kNoProfile ? profile_of(self, track) : Mask()));
    }
    total += share;
  }
}

OSTEON_OUT_OF_LINE float shown_share(const Instance& self, const Layer& layer) noexcept {
  return shares_at_hand(self, layer, layer.shares()).total;
}

OSTEON_OUT_OF_LINE void list_layer(const Instance& self, const Layer& layer,
                                   OpList& list) noexcept {
  list_tracks(self, layer, shares_at_hand(self, layer, layer.shares()), list);
  if (layer.state->inertia_seconds > 0) {
    list_inertia(self, layer, list);
  }
}

Shares shares_at_hand(const Instance& self, const Layer& layer, Shares shares) noexcept {
  const Track& oldest = layer.state->tracks[0];
  if (oldest.source == Source::kFolded &&
      !is_pose(stored_pose(self, layer, Stored::kFolded, oldest.stamp))) {
    shares.of_track[0] = 0;
  }
  if (shares.of_track[0] == 0 && std::all_of(shares.of_track.begin(), shares.of_track.end(),
                                             [](float own) { return own == 0; })) {
    shares.total = 0;
  }
  return shares;
}

OpList list_layers(const Instance& self, std::size_t count) noexcept {
  OpList list{self.ops};
  for (const Layer& layer : self.layers.first(count)) {
    if (layer.is_idle()) {
      continue;
    }
    const bool is_steady =
        layer.count() == 1 && layer.mixes[0].part_count > 0 && layer.state->inertia_seconds == 0;
    const float weight = weight_of(self, layer) * (is_steady ? 1 : shown_share(self, layer));
    if (weight == 0) {
      continue;
    }
    const bool replaces = weight == 1 && layer.hides_lower_layers();
    if (replaces) {
      list.end = self.ops;
    } else if (list.end == self.ops) {
      list.push(PoseOp::rest());
    }
    if (is_steady) {
      list_track(self, layer, 0, list);
    } else {
      list_layer(self, layer, list);
    }
    if (!replaces) {
      list_mix_with_below(self, layer, weight, list);
    }
  }
  if (list.end == self.ops) {
    list.push(PoseOp::rest());
  }
  return list;
}

void list_ops(Instance& self) noexcept {
  if (self.ops == nullptr) {
    return;
  }
  OpList list = list_layers(self, self.layers.size());
  const PoseOp* first = self.ops;
  if (self.fit != nullptr && self.retargeting) {
    self.retargeting->ops = {self.ops, list.end};
    first = list.end = self.body_ops;
    list.push(PoseOp::retarget(*self.retargeting));
  }
  if (!self.solver_floats.empty()) {
    list.push(PoseOp::solve(self.solver));
  }
  self.op_count = static_cast<std::uint32_t>(list.end - first);
}

Status evaluate_pose(std::span<const PoseOp> ops, const Instance& self) noexcept {
  return Scratch::use(self.skeleton, self.body_scratch, [&](const Scratch& scratch) {
    return scratch.evaluate(ops, self.pose, self.simd);
  });
}

}  // namespace osteon::animation
