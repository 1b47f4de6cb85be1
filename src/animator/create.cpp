// Checks an Animator's options, and divides and fills its memory.
#include <memory>
#include <utility>

#include "animator/core.hpp"
#include "runtime/core/access.hpp"
#include "runtime/pose/checks.hpp"

namespace osteon {
namespace animation {
namespace {

/// A sample and an overlay for each clip, and what goes round them. An inertial transition lists
/// one more track.
constexpr std::size_t max_ops(bool additive) noexcept {
  return (kMaxTracks + 1) * kMaxParts * (additive ? 4 : 2) + 6;
}

std::size_t round_up(std::size_t size) noexcept {
  return (size + Buffer::kAlignment - 1) / Buffer::kAlignment * Buffer::kAlignment;
}

Status check(const AnimatorLayer& layer, const Skeleton& skeleton) noexcept {
  if (!layer.mask_root.empty() && !layer.mask.empty()) {
    return {Code::kInvalidArgument, "a layer has both a mask and a mask_root"};
  }
  if (!layer.mask_root.empty() && skeleton.find_joint(layer.mask_root) == kNoJoint) {
    return {Code::kNotFound, "a layer's mask_root names no joint, or could mean several"};
  }
  const bool additive = layer.mode == LayerMode::kAdditive;
  if (additive && layer.space == LayerSpace::kModel) {
    return {Code::kInvalidArgument, "an additive layer cannot be in model space"};
  }
  return (additive ? check_add : check_overlay)(layer.weight, layer.mask.size(),
                                                {skeleton.joint_count(), skeleton.channel_count()});
}

Status check(const AnimatorOptions& options, const Skeleton& skeleton) noexcept {
  for (const AnimatorLayer& layer : options.layers) {
    if (const Status status = check(layer, skeleton); !status.ok()) {
      return status;
    }
  }
  for (const Asset& library : options.clip_libraries) {
    if (first_difference(library.skeleton(), skeleton)) {
      return {Code::kSkeletonMismatch, "a clip library was baked for another skeleton"};
    }
  }
  if (!options.scratch.empty() && options.scratch.size() < Animator::scratch_bytes(skeleton)) {
    return {Code::kBufferTooSmall, "shared scratch memory needs Animator::scratch_bytes"};
  }
  if (reinterpret_cast<std::uintptr_t>(options.scratch.data()) % format::kAlignment != 0) {
    return {Code::kInvalidArgument, "scratch memory must be aligned to 16 bytes"};
  }
  return {};
}

}  // namespace

std::uint32_t Core::clip_count() const noexcept {
  std::uint32_t count = asset.clip_count();
  for (const Asset& library : libraries_) {
    count += library.clip_count();
  }
  return count;
}

OSTEON_OUT_OF_LINE Clip Core::library_clip(std::uint32_t index) const noexcept {
  const Asset* holder = &asset;
  for (const Asset* next = libraries_.data(); index >= holder->clip_count(); holder = next++) {
    index -= holder->clip_count();
  }
  return holder->clip(index);
}

void Core::lay_out(const AnimatorOptions& options, Arena& arena) noexcept {
  const Skeleton skeleton = asset.skeleton();
  const bool poses = options.pose_work != PoseWork::kNone;
  const std::size_t pose_size = poses ? PoseView::size_bytes(skeleton) : 0;
  const std::size_t layer_count = (graph ? graph->layers.count : 1) + options.layers.size();
  const std::size_t parameter_count = graph ? graph->parameters.count : 0;
  std::size_t op_capacity = graph ? 0 : max_ops(false);
  for (std::size_t layer = 0; graph != nullptr && layer < graph->layers.count; ++layer) {
    op_capacity += max_ops(graph->layers[layer].mode == LayerMode::kAdditive);
  }
  std::size_t mask_size = 0;
  for (const AnimatorLayer& layer : options.layers) {
    op_capacity += max_ops(layer.mode == LayerMode::kAdditive);
    mask_size += layer.mask_root.empty() ? 0 : skeleton.joint_count();
  }
  const std::size_t first_parameter = sizeof(StateHeader) + layer_count * sizeof(LayerState);
  const std::size_t first_pose = round_up(first_parameter + parameter_count * sizeof(float));

  setups = arena.take<LayerSetup>(layer_count);
  ops = poses ? arena.take<PoseOp>(op_capacity).data() : nullptr;
  state = arena.take<std::byte>(first_pose + layer_count * kStoredPoses * pose_size);
  events = arena.take<AnimatorEvent>(options.event_capacity);
  event_progress_ = arena.take<float>(options.event_capacity);
  masks_ = arena.take<float>(mask_size);
  pose_memory_ = arena.take<std::byte>(options.pose_work == PoseWork::kPose ? pose_size : 0);
  scratch = poses && options.scratch.empty()
                ? arena.take<std::byte>(Animator::scratch_bytes(skeleton))
                : options.scratch;
  const auto libraries = arena.take<std::byte>(options.clip_libraries.size_bytes());
  if (state.empty()) {
    return;  // The arena is only counting.
  }
  header = new (state.data()) StateHeader;
  layers = {reinterpret_cast<LayerState*>(state.data() + sizeof(StateHeader)), layer_count};
  std::uninitialized_value_construct(layers.begin(), layers.end());
  parameters = {reinterpret_cast<float*>(state.data() + first_parameter), parameter_count};
  stored_poses_ = state.subspan(first_pose);
  libraries_ = {reinterpret_cast<Asset*>(libraries.data()), options.clip_libraries.size()};
  std::uninitialized_copy(options.clip_libraries.begin(), options.clip_libraries.end(),
                          libraries_.begin());
}

std::uint64_t Core::signature() const noexcept {
  constexpr std::uint64_t kStateVersion = 1;
  std::uint64_t sum = kStateVersion;
  const auto include = [&sum](std::uint64_t value) {
    const std::uint64_t pair[] = {sum, value};
    sum = format::hash(std::as_bytes(std::span(pair)));
  };
  const auto include_all = [&](const auto& array) {
    include(format::hash(std::as_bytes(array.span())));
  };
  include(asset.skeleton().id());
  for (std::uint32_t index = 0; index < clip_count(); ++index) {
    include_all(Access::data(clip(index)).name);
    include(Access::data(clip(index)).size_bytes);
  }
  for (const LayerSetup& setup : setups) {
    include(setup.additive ? 1 : 0);
  }
  if (graph) {
    include_all(graph->parameters);
    include_all(graph->layers);
    include_all(graph->states);
    include_all(graph->points);
  }
  return sum;
}

void Core::set_up(const AnimatorOptions& options) noexcept {
  const Skeleton skeleton = asset.skeleton();
  for (std::size_t parameter = 0; parameter < parameters.size(); ++parameter) {
    parameters[parameter] = graph->parameters[parameter].initial;
  }
  for (std::uint32_t layer = 0; graph != nullptr && layer < graph->layers.count; ++layer) {
    const format::GraphLayer& own = graph->layers[layer];
    setups[layer] = {&own, own.mask.of(graph->masks), own.mode == LayerMode::kAdditive,
                     own.space == LayerSpace::kModel, graph->layer_names[layer]};
    layers[layer].weight = own.weight;
    start(state_track(own.states.first), {.layer = layer});
  }
  std::size_t layer = layers.size() - options.layers.size();
  std::span<float> free_masks = masks_;
  for (const AnimatorLayer& own : options.layers) {
    setups[layer] = {nullptr, own.mask, own.mode == LayerMode::kAdditive,
                     own.space == LayerSpace::kModel, own.name};
    if (!own.mask_root.empty()) {
      setups[layer].mask = free_masks.first(skeleton.joint_count());
      static_cast<void>(mask_subtree(skeleton, skeleton.find_joint(own.mask_root), 1, free_masks));
      free_masks = free_masks.subspan(skeleton.joint_count());
    }
    layers[layer++].weight = own.weight;
  }
  header->signature = signature();
  list_ops();
  if (!pose_memory_.empty()) {
    pose = PoseView::create(skeleton, pose_memory_).value();
    static_cast<void>(evaluate(skeleton, {ops, op_count}, scratch, pose));
  }
}

}  // namespace animation

Animator::Animator(Buffer memory, animation::Core* core) noexcept
    : core_(core), memory_(std::move(memory)) {}

std::size_t Animator::scratch_bytes(const Skeleton& skeleton) noexcept {
  return evaluate_scratch_bytes(skeleton) + 2 * PoseView::size_bytes(skeleton);
}

Result<Animator> Animator::create(const Asset& asset, const AnimatorOptions& options,
                                  const Allocator& allocator) noexcept {
  if (const Status status = animation::check(options, asset.skeleton()); !status.ok()) {
    return status;
  }
  animation::Core parts(asset);
  std::span<std::byte> storage;
  Result<Buffer> memory = allocate_arena(allocator, [&](Arena& arena) {
    storage = arena.take<std::byte>(sizeof(parts));
    parts.lay_out(options, arena);
  });
  if (!memory.ok()) {
    return memory.status();
  }
  auto* core = new (storage.data()) animation::Core(parts);
  core->set_up(options);
  return Animator(std::move(memory).value(), core);
}

}  // namespace osteon
