#include "offline/bake/sections.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <new>

#include "offline/raw/influences.hpp"
#include "offline/raw/maths.hpp"
#include "runtime/format/clip_format.hpp"
#include "runtime/format/material_format.hpp"
#include "runtime/format/rig_format.hpp"

namespace osteon {
namespace {

/// Leaves a rotation that is already unit length bit for bit as it is.
Quat unit(const Quat& rotation) {
  const glm::dquat exact = to_glm(rotation);
  return std::abs(glm::length(exact) - 1) < 1e-7 ? rotation : from_glm(glm::normalize(exact));
}

using BoneKey = std::pair<JointIndex, std::array<float, 12>>;

BoneKey key_of(const RawBone& bone) {
  return {bone.joint, std::bit_cast<std::array<float, 12>>(bone.offset)};
}

std::vector<bool> weighted_bones(const RawMesh& mesh) {
  std::vector<bool> weighted(mesh.bones.size());
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    for (const Influence& influence : influences_of(mesh, vertex)) {
      weighted[influence.bone] = weighted[influence.bone] || influence.weight > 0;
    }
  }
  return weighted;
}

}  // namespace

Bytes bake_skeleton(const RawCharacter& character) {
  std::vector<JointIndex> parents;
  std::vector<Inherit> modes;
  std::vector<Transform> transforms;
  for (const RawJoint& joint : character.joints) {
    parents.push_back(joint.parent);
    modes.push_back(joint.parent == kNoJoint ? Inherit::kNormal : joint.inherit);
    transforms.push_back({joint.rest.translation, unit(joint.rest.rotation), joint.rest.scale});
  }
  std::vector<float> channels;
  channels.reserve(character.channels.size());
  for (const RawChannel& channel : character.channels) {
    channels.push_back(channel.rest);
  }

  Blob<format::Skeleton> blob;
  format::Skeleton& skeleton = blob.header;
  skeleton.inherits_normally = std::ranges::max(modes) == Inherit::kNormal ? 1 : 0;
  blob.put(skeleton.parents, parents);
  blob.put(skeleton.inherit_modes, modes);
  blob.put(skeleton.rest_transforms, transforms);
  blob.put(skeleton.rest_channels, channels);
  blob.put_names(skeleton.joint_names, character.joints);
  blob.put_names(skeleton.channel_names, character.channels);
  Bytes bytes = std::move(blob).finish();
  const std::uint64_t id = format::hash(bytes);
  std::memcpy(&bytes[offsetof(format::Skeleton, id)], &id, sizeof(id));
  return bytes;
}

BakedSkin bake_skin(std::span<const RawMesh> meshes) {
  std::map<BoneKey, std::uint32_t> palette;
  std::vector<std::vector<bool>> weighted;
  for (const RawMesh& mesh : meshes) {
    weighted.push_back(weighted_bones(mesh));
    for (std::size_t bone = 0; bone < mesh.bones.size(); ++bone) {
      if (weighted.back()[bone]) {
        palette.emplace(key_of(mesh.bones[bone]), 0);
      }
    }
  }
  std::vector<JointIndex> joints;
  std::vector<Mat3x4> offsets;
  for (auto& [bone, index] : palette) {
    index = static_cast<std::uint32_t>(joints.size());
    joints.push_back(bone.first);
    offsets.push_back(std::bit_cast<Mat3x4>(bone.second));
  }

  Blob<format::Skin> blob;
  blob.put(blob.header.joints, joints);
  blob.put(blob.header.offsets, offsets, format::kAlignment);
  BakedSkin skin{.section = std::move(blob).finish(), .palette_indices = {}};
  for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
    std::vector<std::uint32_t>& indices = skin.palette_indices.emplace_back();
    for (const RawBone& bone : meshes[mesh].bones) {
      indices.push_back(weighted[mesh][indices.size()] ? palette.at(key_of(bone)) : 0xffffffff);
    }
  }
  return skin;
}

Bytes bake_skin_methods(std::span<const RawMesh> meshes) {
  std::vector<SkinMethod> methods(meshes.size());
  std::ranges::transform(meshes, methods.begin(), &RawMesh::method);
  Blob<format::SkinMethods> blob;
  blob.put(blob.header.methods, methods);
  return std::move(blob).finish();
}

Bytes bake_material(const RawMaterial& material) {
  const Surface& surface = material.surface;
  Blob<format::Material> blob;
  blob.header = {
      .name = {},
      .base_color = surface.base_color,
      .emissive = surface.emissive,
      .metallic = surface.metallic,
      .roughness = surface.roughness,
      .normal_scale = surface.normal_scale,
      .occlusion_strength = surface.occlusion_strength,
      .alpha_cutoff = surface.alpha_cutoff,
      .textures = {surface.base_color_texture, surface.metallic_roughness_texture,
                   surface.normal_texture, surface.occlusion_texture, surface.emissive_texture},
      .alpha_mode = static_cast<std::uint16_t>(surface.alpha_mode),
      .double_sided = static_cast<std::uint16_t>(surface.double_sided)};
  blob.put(blob.header.name, material.name);
  return std::move(blob).finish();
}

Bytes bake_image(const RawImage& image) {
  Blob<format::Image> blob;
  blob.put(blob.header.name, image.name);
  blob.put(blob.header.mime_type, image.mime_type);
  blob.put(blob.header.bytes, image.bytes, format::kAlignment);
  return std::move(blob).finish();
}

void link_clip(std::size_t distance, std::span<std::byte> section) {
  if (auto& clip = *reinterpret_cast<format::Clip*>(section.data()); clip.is_compact()) {
    clip.compact.skeleton_distance = static_cast<std::uint32_t>(distance / format::kAlignment);
  }
}

std::uint16_t clip_version(const Bytes& section) {
  return reinterpret_cast<const format::Clip*>(section.data())->is_compact() ? 2 : 1;
}

Buffer write_container(std::span<const BakedSection> sections) {
  std::vector<format::Section> table;
  std::size_t size = sizeof(format::Header) + sections.size() * sizeof(format::Section);
  for (const BakedSection& section : sections) {
    table.push_back({.type = section.type,
                     .version = section.version,
                     .required = static_cast<std::uint16_t>(section.required),
                     .offset = round_up(size, Buffer::kAlignment),
                     .size = section.bytes.size()});
    size = table.back().offset + table.back().size;
  }
  format::Header header{.magic = {},
                        .version = format::kVersion,
                        .section_count = static_cast<std::uint32_t>(table.size()),
                        .size = size,
                        .checksum = 0};
  std::ranges::copy(format::kMagic, header.magic);

  Result<Buffer> file = Buffer::create(size);
  if (!file.ok()) {
    throw std::bad_alloc();
  }
  std::byte* bytes = file.value().bytes().data();
  std::memcpy(bytes, &header, sizeof(header));
  std::ranges::copy(std::as_bytes(std::span(table)), bytes + sizeof(header));
  std::size_t skeleton = 0;
  for (std::size_t index = 0; index < sections.size(); ++index) {
    const auto offset = static_cast<std::size_t>(table[index].offset);
    std::ranges::copy(sections[index].bytes, bytes + offset);
    if (sections[index].type == format::SectionType::kSkeleton) {
      skeleton = offset;
    } else if (sections[index].type == format::SectionType::kClip) {
      link_clip(offset - skeleton, {bytes + offset, sections[index].bytes.size()});
    }
  }
  format::seal(file.value().bytes());
  return std::move(file).value();
}

}  // namespace osteon
