#include "runtime/format/spring_format.hpp"

#include "runtime/core/access.hpp"

namespace osteon::format {

Status check(const Springs& section, const Bounds& bounds, std::uint32_t joint_count) noexcept {
  constexpr Status kDamaged = corrupt("the springs are damaged");
  if (!bounds.holds_all(section.springs, section.bones, section.collider_lists,
                        section.colliders)) {
    return kDamaged;
  }
  const auto is_optional = [=](std::uint32_t joint) {
    return joint < joint_count || joint == kNoJoint;
  };
  bool valid = section.bones.count <= kMaxSpringBones;
  std::uint64_t end = 0;
  for (const auto& [bones, colliders, center] : section.springs) {
    valid = valid && bones.first == end && is_optional(center) &&
            colliders.count <= kMaxSpringColliders &&
            std::uint64_t{colliders.first} + colliders.count <= section.collider_lists.count;
    end += bones.count;
  }
  for (const SpringBone& bone : section.bones) {
    valid = valid && bone.joint < joint_count;
  }
  for (const std::uint32_t collider : section.collider_lists) {
    valid = valid && collider < section.colliders.count;
  }
  for (const Collider& collider : section.colliders) {
    valid = valid && is_optional(collider.joint);
  }
  return valid && end == section.bones.count ? Status{} : kDamaged;
}

const Springs* find_springs(const Asset& asset) noexcept {
  const std::byte* file = Access::bytes(asset);
  for (const Section& entry : section_table(file)) {
    if (entry.type == SectionType::kSprings && is_known(entry.type, entry.version)) {
      return reinterpret_cast<const Springs*>(file + entry.offset);
    }
  }
  return nullptr;
}

}  // namespace osteon::format
