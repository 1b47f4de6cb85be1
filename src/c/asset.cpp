// Loading, and what an asset says about its skeleton and clips.
#include <algorithm>
#include <limits>

#include "c/handles.hpp"
#include "osteon/version.hpp"

using namespace osteon;
using namespace osteon::c;

uint32_t osteon_interface_version() { return OSTEON_INTERFACE_VERSION; }

const char* osteon_version() { return version(); }

osteon_status osteon_asset_create(const void* bytes, size_t size, uint32_t flags,
                                  const osteon_allocator* allocator, osteon_asset** asset) {
  OSTEON_CHECK_POINTER(asset);
  *asset = nullptr;
  OSTEON_CHECK_ARRAY(bytes, size);
  OSTEON_CHECK_AT_MOST(size, std::numeric_limits<size_t>::max() / 2);
  OSTEON_CHECK_FLAGS(flags, OSTEON_ASSET_IN_PLACE);

  const bool in_place = (flags & OSTEON_ASSET_IN_PLACE) != 0;
  const std::span given(static_cast<const std::byte*>(bytes), size);
  std::span<std::byte> copy;
  Result<Buffer> memory = allocate_handle<osteon_asset>(
      allocator, [&](Arena& arena) { copy = arena.take<std::byte>(in_place ? 0 : size); });
  OSTEON_TRY(memory.status());
  std::copy_n(given.begin(), copy.size(), copy.begin());
  const Result<Asset> view = Asset::open(in_place ? given : copy);
  OSTEON_TRY(view.status());
  *asset = make_handle<osteon_asset>(std::move(memory).value(), view.value());
  return kSuccess;
}

void osteon_asset_destroy(osteon_asset* asset) { destroy_handle(asset); }

osteon_status osteon_asset_get_info(const osteon_asset* asset, osteon_asset_info* info) {
  OSTEON_CHECK_POINTER(asset);
  OSTEON_CHECK_STRUCT(info);
  const Asset& view = asset->view;
  *info = {.struct_size = sizeof(*info),
           .joint_count = view.skeleton().joint_count(),
           .channel_count = view.skeleton().channel_count(),
           .bone_count = static_cast<uint32_t>(view.skin().joints.size()),
           .clip_count = view.clip_count(),
           .mesh_count = view.mesh_count(),
           .material_count = view.material_count(),
           .image_count = view.image_count(),
           .animator_scratch_size = Animator::scratch_bytes(view.skeleton())};
  return kSuccess;
}

osteon_status osteon_asset_get_space(const osteon_asset* asset, osteon_space* space) {
  OSTEON_CHECK_POINTER(asset);
  OSTEON_CHECK_STRUCT(space);
  const Space own = asset->view.skeleton().space();
  *space = {sizeof(*space), to_c(unit_vector(own.up)), to_c(unit_vector(own.forward())),
            one_if(own.handedness == Handedness::kLeft), static_cast<float>(own.units_per_metre)};
  return kSuccess;
}

osteon_status osteon_asset_find_joint(const osteon_asset* asset, const char* name,
                                      uint32_t* joint) {
  OSTEON_CHECK_POINTER(asset);
  OSTEON_CHECK_POINTER(name);
  OSTEON_CHECK_POINTER(joint);
  const JointIndex found = asset->view.skeleton().find_joint(name);
  OSTEON_FAIL_IF(found == kNoJoint, OSTEON_NOT_FOUND, "no joint has that name");
  *joint = found;
  return kSuccess;
}

osteon_status osteon_asset_find_channel(const osteon_asset* asset, const char* name,
                                        uint32_t* channel) {
  OSTEON_CHECK_POINTER(asset);
  OSTEON_CHECK_POINTER(name);
  OSTEON_CHECK_POINTER(channel);
  const ChannelIndex found = asset->view.skeleton().find_channel(name);
  OSTEON_FAIL_IF(found == kNoChannel, OSTEON_NOT_FOUND, "no channel has that name");
  *channel = found;
  return kSuccess;
}

osteon_status osteon_asset_find_clip(const osteon_asset* asset, const char* name, uint32_t* clip) {
  OSTEON_CHECK_POINTER(asset);
  OSTEON_CHECK_POINTER(name);
  OSTEON_CHECK_POINTER(clip);
  for (uint32_t index = 0; index < asset->view.clip_count(); ++index) {
    if (asset->view.clip(index).name() == name) {
      *clip = index;
      return kSuccess;
    }
  }
  return {OSTEON_NOT_FOUND, "no clip has that name"};
}

osteon_status osteon_asset_get_joint(const osteon_asset* asset, uint32_t joint,
                                     osteon_joint_info* info) {
  OSTEON_CHECK_POINTER(asset);
  OSTEON_CHECK_STRUCT(info);
  const Skeleton skeleton = asset->view.skeleton();
  OSTEON_CHECK_BELOW(joint, skeleton.joint_count());
  *info = {.struct_size = sizeof(*info),
           .parent = index_or_none(skeleton.parents()[joint], kNoJoint),
           .name = to_c(skeleton.joint_name(to_joint(joint))),
           .rest = to_c(skeleton.rest_transforms()[joint])};
  return kSuccess;
}

osteon_status osteon_asset_get_channel(const osteon_asset* asset, uint32_t channel,
                                       osteon_channel_info* info) {
  OSTEON_CHECK_POINTER(asset);
  OSTEON_CHECK_STRUCT(info);
  const Skeleton skeleton = asset->view.skeleton();
  OSTEON_CHECK_BELOW(channel, skeleton.channel_count());
  *info = {.struct_size = sizeof(*info),
           .rest = skeleton.rest_channels()[channel],
           .name = to_c(skeleton.channel_name(static_cast<ChannelIndex>(channel)))};
  return kSuccess;
}

osteon_status osteon_asset_get_bone(const osteon_asset* asset, uint32_t bone,
                                    osteon_bone_info* info) {
  OSTEON_CHECK_POINTER(asset);
  OSTEON_CHECK_STRUCT(info);
  const Skin bones = asset->view.skin();
  OSTEON_CHECK_BELOW(bone, bones.joints.size());
  *info = {sizeof(*info), bones.joints[bone], to_c(bones.offsets[bone])};
  return kSuccess;
}

osteon_status osteon_asset_get_clip(const osteon_asset* asset, uint32_t clip,
                                    osteon_clip_info* info) {
  OSTEON_CHECK_POINTER(asset);
  OSTEON_CHECK_STRUCT(info);
  OSTEON_CHECK_BELOW(clip, asset->view.clip_count());
  const Clip source = asset->view.clip(clip);
  *info = {.struct_size = sizeof(*info),
           .duration_seconds = source.duration_seconds(),
           .event_count = source.event_count(),
           .has_root_motion = one_if(source.has_root_motion()),
           .name = to_c(source.name())};
  return kSuccess;
}

osteon_status osteon_asset_get_event(const osteon_asset* asset, uint32_t clip, uint32_t event,
                                     osteon_event_info* info) {
  OSTEON_CHECK_POINTER(asset);
  OSTEON_CHECK_STRUCT(info);
  OSTEON_CHECK_BELOW(clip, asset->view.clip_count());
  const Clip source = asset->view.clip(clip);
  OSTEON_CHECK_BELOW(event, source.event_count());
  *info = to_c(source.event(event), 1, 0);
  return kSuccess;
}
