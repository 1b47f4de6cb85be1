#include <algorithm>
#include <set>

#include "offline/edit/combine/binding.hpp"
#include "offline/edit/combine/restate.hpp"
#include "offline/raw/limits.hpp"
#include "offline/raw/names.hpp"
#include "offline/rig/names.hpp"
#include "osteon/combine.hpp"
#include "osteon/edit.hpp"

namespace osteon {
namespace {

/// Calls `visit` with each image index of `material` that names an image.
void for_each_image(auto& material, const auto& visit) {
  auto& surface = material.surface;
  for (auto* texture :
       {&surface.base_color_texture, &surface.metallic_roughness_texture, &surface.normal_texture,
        &surface.occlusion_texture, &surface.emissive_texture}) {
    if (texture->image != kNoImage) {
      visit(texture->image);
    }
  }
}

/// Removes the items that had a user and have none now. Returns each item's new index.
template <class T>
std::vector<std::uint32_t> remove_orphans(const std::vector<bool>& had_user,
                                          const std::vector<bool>& has_user,
                                          std::vector<T>& items) {
  std::vector<std::uint32_t> indices(items.size());
  std::vector<T> kept;
  for (std::size_t index = 0; index < items.size(); ++index) {
    indices[index] = static_cast<std::uint32_t>(kept.size());
    if (has_user[index] || !had_user[index]) {
      kept.push_back(std::move(items[index]));
    }
  }
  items = std::move(kept);
  return indices;
}

std::vector<bool> used_materials(const RawCharacter& character) {
  std::vector<bool> used(character.materials.size());
  for (const RawMesh& mesh : character.meshes) {
    if (mesh.material != kNoMaterial) {
      used[mesh.material] = true;
    }
  }
  return used;
}

std::vector<bool> used_images(const RawCharacter& character) {
  std::vector<bool> used(character.images.size());
  for (const RawMaterial& material : character.materials) {
    for_each_image(material, [&](std::uint32_t image) { used[image] = true; });
  }
  return used;
}

/// The meshes' bones and their ancestors.
std::vector<bool> find_carriers(const RawCharacter& character) {
  std::vector<bool> carries(character.joints.size());
  for (const RawMesh& mesh : character.meshes) {
    for (const RawBone& bone : mesh.bones) {
      for (JointIndex joint = bone.joint; joint != kNoJoint && !carries[joint];
           joint = character.joints[joint].parent) {
        carries[joint] = true;
      }
    }
  }
  return carries;
}

/// A prop that is in the way gets no twin.
Binding bind_meshes(const RawCharacter& source, const RawCharacter& target) {
  std::vector<bool> carries = find_carriers(source);
  if (Binding whole = bind_rig(source, carries, target); whole.disagreement.empty()) {
    return whole;
  }
  const std::vector<bool> is_moved = moved_props(source.joints, target.joints);
  for (std::size_t joint = 0; joint < carries.size(); ++joint) {
    carries[joint] = carries[joint] && !is_moved[joint];
  }
  return bind_rig(source, carries, target);
}

/// Gives `joint` a twin in `joints` if it has none, after doing so for its ancestors.
void ensure_twin(const RawCharacter& source, JointIndex joint, Binding& binding,
                 std::vector<RawJoint>& joints) {
  if (binding.joints[joint].twin != kNoJoint) {
    return;
  }
  RawJoint added = source.joints[joint];
  Reframing change{binding.world};
  if (added.parent != kNoJoint) {
    ensure_twin(source, added.parent, binding, joints);
    change.before = binding.joints[added.parent].axes.inverse();
    added.parent = binding.joints[added.parent].twin;
  }
  const SourceTransform rest = change(to_glm(added.rest));
  added.rest = {from_glm(rest.translation), from_glm(rest.rotation), from_glm(rest.scale)};
  binding.joints[joint].twin = static_cast<JointIndex>(joints.size());
  joints.push_back(std::move(added));
}

bool is_hidden(std::span<const RawJoint> joints, JointIndex node) {
  while (node != kNoJoint && !joints[node].hidden) {
    node = joints[node].ignores_hidden_parent ? kNoJoint : joints[node].parent;
  }
  return node != kNoJoint;
}

/// The first number that no group of the character's levels of detail has.
std::uint16_t free_detail_group(const RawCharacter& character) {
  int group = 0;
  for (const RawMesh& mesh : character.meshes) {
    group = mesh.detail.group == kNoDetailGroup ? group : std::max(group, mesh.detail.group + 1);
  }
  return static_cast<std::uint16_t>(group);
}

/// `add_meshes`, with no word of the joints that it adds.
void append_meshes(const RawCharacter& source, RawCharacter& character,
                   const WarningHandler& on_warning) {
  if (source.meshes.empty()) {
    throw Error("the file has no meshes");
  }
  if (const std::optional<RawCharacter> restated = with_mirror_axes_of(character, source)) {
    append_meshes(*restated, character, on_warning);
    return;
  }
  Binding binding = bind_meshes(source, character);
  if (!binding.disagreement.empty()) {
    throw Error("its meshes are for another skeleton: " + binding.disagreement);
  }
  if (!binding.reaches_body) {
    throw Error("its meshes follow no joint of the model");
  }
  if (character.joints.size() + source.joints.size() > kMaxJoints ||
      character.channels.size() + source.channels.size() > kMaxChannels) {
    throw Error("it and the model have too many joints or channels between them");
  }
  report_unit(binding, on_warning);

  const std::size_t old_joint_count = character.joints.size();
  const std::uint16_t first_group = free_detail_group(character);
  std::vector<ChannelIndex> channels = match_channels(source, character);
  for (RawMesh mesh : source.meshes) {
    for (RawBone& bone : mesh.bones) {
      ensure_twin(source, bone.joint, binding, character.joints);
      const BoundJoint& bound = binding.joints[bone.joint];
      const Similarity back = bound.axes.inverse();
      const SourceTransform into_twin{back.translation, back.rotation, glm::dvec3(back.scale)};
      bone = {bound.twin, from_glm(into_twin.matrix() * to_glm(bone.offset))};
    }
    for (RawMorphTarget& target : mesh.morph_targets) {
      if (channels[target.channel] == kNoChannel) {
        channels[target.channel] = static_cast<ChannelIndex>(character.channels.size());
        character.channels.push_back(source.channels[target.channel]);
      }
      target.channel = channels[target.channel];
    }
    const JointIndex node = mesh.node == kNoJoint ? kNoJoint : binding.joints[mesh.node].twin;
    if (node == kNoJoint || node < old_joint_count) {
      mesh.hidden = mesh.hidden || is_hidden(source.joints, mesh.node);
    }
    mesh.node = node;
    if (mesh.detail.group != kNoDetailGroup) {
      mesh.detail.group = static_cast<std::uint16_t>(mesh.detail.group + first_group);
    }
    if (mesh.material != kNoMaterial) {
      mesh.material += static_cast<std::uint32_t>(character.materials.size());
    }
    character.meshes.push_back(std::move(mesh));
  }
  for (RawMaterial material : source.materials) {
    for_each_image(material, [&](std::uint32_t& image) {
      image += static_cast<std::uint32_t>(character.images.size());
    });
    character.materials.push_back(std::move(material));
  }
  character.images.insert(character.images.end(), source.images.begin(), source.images.end());
}

/// Moves the bones of `mesh` off the joints from `first` on, and lists those that it cannot spare.
void lift_bones(std::span<const RawJoint> joints, std::size_t first, RawMesh& mesh,
                std::set<std::string_view>& needed) {
  for (const Influence& influence : mesh.influences) {
    if (const JointIndex joint = mesh.bones[influence.bone].joint;
        influence.weight > 0 && joint >= first) {
      needed.insert(joints[joint].name);
    }
  }
  for (RawBone& bone : mesh.bones) {
    while (bone.joint >= first) {
      const RawJoint& joint = joints[bone.joint];
      if (joint.parent == kNoJoint && mesh.influences.empty()) {
        needed.insert(joint.name);
      }
      bone = {joint.parent == kNoJoint ? JointIndex{0} : joint.parent,
              from_glm(to_glm(joint.rest).matrix() * to_glm(bone.offset))};
    }
  }
}

}  // namespace

void fit_meshes(const RawCharacter& source, RawCharacter& character,
                const WarningHandler& on_warning) {
  RawCharacter result = character;
  append_meshes(source, result, on_warning);
  const std::vector<JointIndex> twins = match_joints(source.joints, character.joints);
  std::set<std::string_view> needed;
  for (std::size_t index = 0; index < source.meshes.size(); ++index) {
    const RawMesh& own = source.meshes[index];
    RawMesh& mesh = result.meshes[character.meshes.size() + index];
    lift_bones(result.joints, character.joints.size(), mesh, needed);
    mesh.node = own.node == kNoJoint ? kNoJoint : twins[own.node];
    mesh.hidden = own.hidden || (mesh.node == kNoJoint && is_hidden(source.joints, own.node));
  }
  for (const RawChannel& channel : std::span(result.channels).subspan(character.channels.size())) {
    needed.insert(channel.name);
  }
  if (!needed.empty()) {
    throw Error("its meshes need joints or channels that the skeleton lacks: " +
                quoted_list(std::vector(needed.begin(), needed.end())));
  }
  result.joints.resize(character.joints.size());
  for (std::size_t joint = 0; joint < twins.size(); ++joint) {
    if (twins[joint] != kNoJoint) {
      result.joints[twins[joint]].hidden = source.joints[joint].hidden;
    }
  }
  character = std::move(result);
}

void add_meshes(const RawCharacter& source, RawCharacter& character,
                const WarningHandler& on_warning) {
  const std::size_t old_joint_count = character.joints.size();
  append_meshes(source, character, on_warning);
  const auto added = names_of(std::span(character.joints).subspan(old_joint_count));
  if (on_warning && !added.empty()) {
    on_warning("these joints are not in the model and are added to it: " + quoted_list(added));
  }
}

std::size_t remove_meshes(const std::function<bool(const RawMesh&)>& unwanted,
                          RawCharacter& character) {
  const std::vector<bool> old_materials = used_materials(character);
  const std::vector<bool> old_images = used_images(character);
  const std::size_t removed = std::erase_if(character.meshes, unwanted);
  const auto materials =
      remove_orphans(old_materials, used_materials(character), character.materials);
  for (RawMesh& mesh : character.meshes) {
    mesh.material = mesh.material == kNoMaterial ? kNoMaterial : materials[mesh.material];
  }
  const auto images = remove_orphans(old_images, used_images(character), character.images);
  for (RawMaterial& material : character.materials) {
    for_each_image(material, [&](std::uint32_t& image) { image = images[image]; });
  }
  return removed;
}

}  // namespace osteon
