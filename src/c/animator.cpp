// Animators, with their events, root motion and saved state.
#include <algorithm>
#include <memory>

#include "c/handles.hpp"
#include "osteon/visibility.hpp"

using namespace osteon;
using namespace osteon::c;

namespace {

static_assert(static_cast<int>(ParameterType::kBool) == OSTEON_PARAMETER_BOOL &&
              static_cast<int>(ParameterType::kTrigger) == OSTEON_PARAMETER_TRIGGER);

/// Checks what must hold before the options are copied. The limits keep sizes within 32 bits.
osteon_status check_options(const Skeleton& skeleton, const osteon_animator_options* options) {
  OSTEON_CHECK_STRUCT(options);
  OSTEON_CHECK_FLAGS(options->flags, OSTEON_ANIMATOR_NO_POSE | OSTEON_ANIMATOR_NO_SPRINGS);
  OSTEON_CHECK_AT_MOST(options->event_capacity, UINT16_MAX);
  OSTEON_CHECK_ARRAY(options->scratch, options->scratch_size);
  OSTEON_CHECK_ARRAY(options->layers, options->layer_count);
  OSTEON_CHECK_AT_MOST(options->layer_count, UINT8_MAX);
  for (const osteon_layer& layer : std::span(options->layers, options->layer_count)) {
    OSTEON_CHECK_ARRAY(layer.mask, layer.mask_count);
    OSTEON_CHECK_AT_MOST(layer.mask_count, skeleton.joint_count() + skeleton.channel_count());
    OSTEON_CHECK_AT_MOST(layer.mode, OSTEON_LAYER_MODEL_SPACE);
    const auto is_factor = [](float factor) { return factor >= 0 && factor <= 1; };
    OSTEON_REFUSE(!std::all_of(layer.mask, layer.mask + layer.mask_count, is_factor),
                  "a factor of layer.mask is not from 0 to 1");
  }
  OSTEON_CHECK_ARRAY(options->clip_libraries, options->clip_library_count);
  OSTEON_CHECK_AT_MOST(options->clip_library_count, UINT16_MAX);
  for (size_t index = 0; index < options->clip_library_count; ++index) {
    OSTEON_CHECK_POINTER(options->clip_libraries[index]);
  }
  return kSuccess;
}

/// Copies the arrays to `arena`, since an Animator keeps pointers to masks.
AnimatorOptions copy_options(const osteon_animator_options& options, Arena& arena) {
  const std::span layers = arena.take<AnimatorLayer>(options.layer_count);
  for (size_t index = 0; index < options.layer_count; ++index) {
    const osteon_layer& layer = options.layers[index];
    const std::span mask = arena.take<float>(layer.mask_count);
    if (!layers.empty()) {
      std::copy_n(layer.mask, mask.size(), mask.begin());
      layers[index] = {
          .mask_root = layer.mask_root ? layer.mask_root : "",
          .mask = mask,
          .mode = layer.mode == OSTEON_LAYER_ADDITIVE ? LayerMode::kAdditive : LayerMode::kOverride,
          .space =
              layer.mode == OSTEON_LAYER_MODEL_SPACE ? LayerSpace::kModel : LayerSpace::kLocal};
    }
  }
  const std::span room = arena.take<std::byte>(options.clip_library_count * sizeof(Asset));
  const std::span libraries(reinterpret_cast<Asset*>(room.data()), room.size() / sizeof(Asset));
  for (size_t index = 0; index < libraries.size(); ++index) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): with no libraries, `room` is empty.
    new (&libraries[index]) Asset(options.clip_libraries[index]->view);
  }
  const bool poses = (options.flags & OSTEON_ANIMATOR_NO_POSE) == 0;
  return {.pose_work = poses ? PoseWork::kOps : PoseWork::kNone,
          .layers = layers,
          .clip_libraries = libraries,
          .event_capacity = options.event_capacity != 0 ? options.event_capacity : 16,
          .scratch = {static_cast<std::byte*>(options.scratch), options.scratch_size},
          .springs = (options.flags & OSTEON_ANIMATOR_NO_SPRINGS) == 0};
}

osteon_status read_play_options(const osteon_play_options* options, PlayOptions& play) {
  if (options == nullptr) {
    return kSuccess;
  }
  OSTEON_CHECK_STRUCT(options);
  OSTEON_CHECK_FLAGS(options->flags, OSTEON_PLAY_INERTIAL);
  OSTEON_CHECK_AT_MOST(options->loop, OSTEON_LOOP_PING_PONG);
  constexpr std::optional<Loop> kLoops[] = {{}, Loop::kOnce, Loop::kRepeat, Loop::kPingPong};
  play = {.fade_seconds = options->fade_seconds,
          .layer = options->layer,
          .loop = kLoops[options->loop],
          .speed = options->speed != 0 ? options->speed : 1,
          .fade = (options->flags & OSTEON_PLAY_INERTIAL) != 0 ? Fade::kInertial : Fade::kCross};
  return kSuccess;
}

}  // namespace

osteon_status osteon_animator_create(const osteon_asset* asset,
                                     const osteon_animator_options* options,
                                     const osteon_allocator* allocator,
                                     osteon_animator** animator) {
  OSTEON_CHECK_POINTER(animator);
  *animator = nullptr;
  OSTEON_CHECK_POINTER(asset);
  if (options != nullptr) {
    OSTEON_TRY(check_options(asset->view.skeleton(), options));
  }
  const osteon_animator_options given = options ? *options : osteon_animator_options{};
  AnimatorOptions copied;
  Result<Buffer> memory = allocate_handle<osteon_animator>(
      allocator, [&](Arena& arena) { copied = copy_options(given, arena); });
  OSTEON_TRY(memory.status());
  Result<Animator> core = Animator::create(asset->view, copied, from_c(allocator));
  OSTEON_TRY(core.status());
  *animator = make_handle<osteon_animator>(std::move(memory).value(), std::move(core).value(),
                                           asset->view.skeleton().id());
  return kSuccess;
}

void osteon_animator_destroy(osteon_animator* animator) { destroy_handle(animator); }

osteon_status osteon_animator_is_visible(const osteon_animator* animator, const osteon_asset* asset,
                                         uint32_t mesh, uint32_t detail_level, uint32_t* visible) {
  OSTEON_CHECK_POINTER(animator);
  OSTEON_CHECK_POINTER(asset);
  OSTEON_CHECK_POINTER(visible);
  OSTEON_CHECK_BELOW(mesh, asset->view.mesh_count());
  OSTEON_CHECK_AT_MOST(detail_level, UINT16_MAX);
  OSTEON_TRY(animator->check_pose(asset->view.skeleton()));
  *visible = one_if(is_visible(asset->view, mesh, animator->core.ops(), detail_level));
  return kSuccess;
}

osteon_status osteon_animator_play(osteon_animator* animator, const char* name,
                                   const osteon_play_options* options) {
  OSTEON_CHECK_POINTER(animator);
  OSTEON_CHECK_POINTER(name);
  PlayOptions play;
  OSTEON_TRY(read_play_options(options, play));
  return to_c(animator->core.play(name, play));
}

osteon_status osteon_animator_play_clip(osteon_animator* animator, const osteon_asset* asset,
                                        uint32_t clip, const osteon_play_options* options) {
  OSTEON_CHECK_POINTER(animator);
  OSTEON_CHECK_POINTER(asset);
  OSTEON_CHECK_BELOW(clip, asset->view.clip_count());
  PlayOptions play;
  OSTEON_TRY(read_play_options(options, play));
  return to_c(animator->core.play(asset->view.clip(clip), play));
}

osteon_status osteon_animator_stop(osteon_animator* animator, uint32_t layer, float fade_seconds) {
  OSTEON_CHECK_POINTER(animator);
  return to_c(animator->core.stop(layer, fade_seconds));
}

osteon_status osteon_animator_seek(osteon_animator* animator, uint32_t layer, float time_seconds) {
  OSTEON_CHECK_POINTER(animator);
  return to_c(animator->core.seek(time_seconds, layer));
}

osteon_status osteon_animator_set_layer_speed(osteon_animator* animator, uint32_t layer,
                                              float speed) {
  OSTEON_CHECK_POINTER(animator);
  return to_c(animator->core.set_speed(speed, layer));
}

osteon_status osteon_animator_set_layer_weight(osteon_animator* animator, uint32_t layer,
                                               float weight) {
  OSTEON_CHECK_POINTER(animator);
  return to_c(animator->core.set_layer_weight(layer, weight));
}

osteon_status osteon_animator_set_parameter(osteon_animator* animator, uint32_t parameter,
                                            float value) {
  OSTEON_CHECK_POINTER(animator);
  return to_c(animator->core.set(ParameterIndex{parameter}, value));
}

osteon_status osteon_animator_advance(osteon_animator* animator, float step_seconds) {
  OSTEON_CHECK_POINTER(animator);
  return to_c(animator->core.advance(step_seconds));
}

osteon_status osteon_animator_get_info(const osteon_animator* animator,
                                       osteon_animator_info* info) {
  OSTEON_CHECK_POINTER(animator);
  OSTEON_CHECK_STRUCT(info);
  const Animator& core = animator->core;
  *info = {.struct_size = sizeof(*info),
           .layer_count = core.layer_count(),
           .parameter_count = core.parameter_count(),
           .event_count = static_cast<uint32_t>(core.events().size()),
           .dropped_event_count = core.dropped_events(),
           .state_size = core.state().size()};
  return kSuccess;
}

osteon_status osteon_animator_find_layer(const osteon_animator* animator, const char* name,
                                         uint32_t* layer) {
  OSTEON_CHECK_POINTER(animator);
  OSTEON_CHECK_POINTER(name);
  OSTEON_CHECK_POINTER(layer);
  const Result<uint32_t> found = animator->core.find_layer(name);
  OSTEON_TRY(found.status());
  *layer = found.value();
  return kSuccess;
}

osteon_status osteon_animator_find_parameter(const osteon_animator* animator, const char* name,
                                             uint32_t* parameter) {
  OSTEON_CHECK_POINTER(animator);
  OSTEON_CHECK_POINTER(name);
  OSTEON_CHECK_POINTER(parameter);
  const Result<ParameterIndex> found = animator->core.find_parameter(name);
  OSTEON_TRY(found.status());
  *parameter = static_cast<uint32_t>(found.value());
  return kSuccess;
}

osteon_status osteon_animator_get_layer(const osteon_animator* animator, uint32_t layer,
                                        osteon_layer_info* info) {
  OSTEON_CHECK_POINTER(animator);
  OSTEON_CHECK_STRUCT(info);
  OSTEON_CHECK_BELOW(layer, animator->core.layer_count());
  const LayerStatus status = animator->core.layer_status(layer);
  *info = {.struct_size = sizeof(*info),
           .time_seconds = status.time_seconds,
           .duration_seconds = status.duration_seconds,
           .fading = one_if(status.fading),
           .finished = one_if(status.finished),
           .playing = to_c(status.name)};
  return kSuccess;
}

osteon_status osteon_animator_get_parameter(const osteon_animator* animator, uint32_t parameter,
                                            osteon_parameter_info* info) {
  OSTEON_CHECK_POINTER(animator);
  OSTEON_CHECK_STRUCT(info);
  const Result<float> value = animator->core.get(ParameterIndex{parameter});
  OSTEON_TRY(value.status());
  const ParameterInfo about = animator->core.parameter_info(ParameterIndex{parameter});
  *info = {sizeof(*info), static_cast<uint32_t>(about.type), value.value(), to_c(about.name)};
  return kSuccess;
}

osteon_status osteon_animator_get_event(const osteon_animator* animator, uint32_t event,
                                        osteon_event_info* info) {
  OSTEON_CHECK_POINTER(animator);
  OSTEON_CHECK_STRUCT(info);
  OSTEON_CHECK_BELOW(event, animator->core.events().size());
  const AnimatorEvent& fired = animator->core.events()[event];
  *info = to_c(fired.event, fired.weight, fired.layer);
  return kSuccess;
}

osteon_status osteon_animator_get_root_motion(const osteon_animator* animator,
                                              osteon_root_motion* motion) {
  OSTEON_CHECK_POINTER(animator);
  OSTEON_CHECK_POINTER(motion);
  const RootMotion step = animator->core.root_motion();
  *motion = {to_c(step.translation), to_c(step.rotation)};
  return kSuccess;
}

osteon_status osteon_root_motion_apply(const osteon_root_motion* motion,
                                       osteon_transform* model_to_world) {
  OSTEON_CHECK_POINTER(motion);
  OSTEON_CHECK_POINTER(model_to_world);
  OSTEON_REFUSE(
      !is_placement({motion->translation, motion->rotation, {}}) || !is_placement(*model_to_world),
      "a number is not finite, or a rotation is not of unit length");
  const auto [position, rotation, scale] = from_c(*model_to_world);
  const RootMotion step{from_c(motion->translation) * scale, from_c(motion->rotation)};
  const RootMotion moved = compose(RootMotion{position, rotation}, step);
  *model_to_world = to_c(Transform{moved.translation, moved.rotation, scale});
  return kSuccess;
}

osteon_status osteon_placement_move(osteon_placement* placement, const osteon_root_motion* motion) {
  OSTEON_CHECK_POINTER(placement);
  OSTEON_CHECK_POINTER(motion);
  OSTEON_REFUSE(!is_placement({motion->translation, motion->rotation, {}}) ||
                    !is_placement({{}, placement->rotation, {}}) ||
                    !std::isfinite(placement->x + placement->y + placement->z),
                "a number is not finite, or a rotation is not of unit length");
  Placement moved{{placement->x, placement->y, placement->z}, from_c(placement->rotation)};
  moved.move({from_c(motion->translation), from_c(motion->rotation)});
  *placement = {moved.translation.x, moved.translation.y, moved.translation.z,
                to_c(moved.rotation)};
  return kSuccess;
}

osteon_status osteon_animator_warp(osteon_animator* animator, uint32_t layer, const char* window,
                                   const osteon_placement* now, const osteon_placement* target) {
  OSTEON_CHECK_POINTER(animator);
  OSTEON_CHECK_POINTER(window);
  OSTEON_CHECK_POINTER(now);
  OSTEON_CHECK_POINTER(target);
  const auto read = [](const osteon_placement& place) {
    return Placement{{place.x, place.y, place.z}, from_c(place.rotation)};
  };
  return to_c(animator->core.warp(window, read(*now), read(*target), layer));
}

osteon_status osteon_animator_cancel_warp(osteon_animator* animator) {
  OSTEON_CHECK_POINTER(animator);
  animator->core.cancel_warp();
  return kSuccess;
}

osteon_status osteon_animator_save(const osteon_animator* animator, void* state, size_t size) {
  OSTEON_CHECK_POINTER(animator);
  OSTEON_CHECK_POINTER(state);
  const std::span<const std::byte> own = animator->core.state();
  OSTEON_REFUSE(size != own.size(), "size is not the animator's state_size");
  std::copy(own.begin(), own.end(), static_cast<std::byte*>(state));
  return kSuccess;
}

osteon_status osteon_animator_restore(osteon_animator* animator, const void* state, size_t size) {
  OSTEON_CHECK_POINTER(animator);
  OSTEON_CHECK_POINTER(state);
  return to_c(animator->core.restore({static_cast<const std::byte*>(state), size}));
}
