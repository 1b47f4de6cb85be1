#include "offline/import/mesh/winding.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "offline/raw/source_pose.hpp"

namespace osteon {

namespace {

/// The weight of a vertex's bones that keep their handedness, less that of those that mirror.
float handedness_at(const RawMesh& mesh, std::size_t vertex, std::span<const float> bone_signs) {
  if (mesh.influences.empty()) {
    return bone_signs.front();
  }
  const std::size_t count = mesh.influences_per_vertex;
  float sum = 0;
  for (const Influence& influence : std::span(mesh.influences).subspan(vertex * count, count)) {
    sum += influence.weight * bone_signs[influence.bone];
  }
  return sum;
}

}  // namespace

void reverse_mirrored_triangles(RawCharacter& character) {
  const std::vector<glm::dmat4> model = model_matrices(character.joints, rest_pose(character));
  for (RawMesh& mesh : character.meshes) {
    std::vector<float> signs(mesh.bones.size());
    std::ranges::transform(mesh.bones, signs.begin(), [&](const RawBone& bone) {
      return glm::determinant(model[bone.joint] * to_glm(bone.offset)) < 0 ? -1.0F : 1.0F;
    });
    if (std::ranges::find(signs, -1.0F) == signs.end()) {
      continue;
    }
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
      const auto at = [&](std::size_t corner) {
        return handedness_at(mesh, mesh.indices[first + corner], signs);
      };
      if (at(0) + at(1) + at(2) < 0) {
        std::swap(mesh.indices[first + 1], mesh.indices[first + 2]);
      }
    }
  }
}

}  // namespace osteon
