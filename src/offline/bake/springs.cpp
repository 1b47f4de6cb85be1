#include "offline/bake/springs.hpp"

#include "offline/raw/graph/resolve.hpp"
#include "runtime/format/spring_format.hpp"

namespace osteon {

Bytes bake_springs(const RawCharacter& character) {
  std::vector<format::Spring> springs;
  std::vector<format::SpringBone> bones;
  std::vector<std::uint32_t> lists;
  for (const RawSpring& spring : character.springs) {
    const auto first = static_cast<std::uint32_t>(bones.size());
    for (const auto& [joint, tip, gravity, frequency, damping, drag, radius] : spring.bones) {
      bones.push_back({joint, tip, gravity, frequency, damping, drag, radius});
    }
    springs.push_back({{first, static_cast<std::uint32_t>(spring.bones.size())},
                       append(spring.colliders, lists),
                       spring.center});
  }
  Blob<format::Springs> blob;
  blob.put(blob.header.springs, springs);
  blob.put(blob.header.bones, bones);
  blob.put(blob.header.collider_lists, lists);
  blob.put(blob.header.colliders, character.colliders);
  return springs.empty() ? Bytes() : std::move(blob).finish();
}

void unbake_springs(const Asset& asset, RawCharacter& character) {
  const format::Springs* all = format::find_springs(asset);
  if (all == nullptr) {
    return;
  }
  character.colliders.assign(all->colliders.begin(), all->colliders.end());
  for (const format::Spring& own : all->springs) {
    const std::span colliders = own.colliders.of(all->collider_lists);
    RawSpring& spring =
        character.springs.emplace_back(RawSpring{.colliders = {colliders.begin(), colliders.end()},
                                                 .center = static_cast<JointIndex>(own.center)});
    for (const auto& [joint, tip, gravity, frequency, damping, drag, radius] :
         own.bones.of(all->bones)) {
      spring.bones.push_back(
          {static_cast<JointIndex>(joint), tip, gravity, frequency, damping, drag, radius});
    }
  }
}

}  // namespace osteon
