#include "offline/import/mesh/winding.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "offline/raw/influences.hpp"
#include "offline/raw/source_pose.hpp"

namespace osteon {
namespace {

/// The weight of a vertex's bones that keep their handedness, less that of those that mirror.
float handedness_at(const RawMesh& mesh, std::size_t vertex, std::span<const float> bone_signs) {
  float sum = 0;
  for (const Influence& influence : influences_of(mesh, vertex)) {
    sum += influence.weight * bone_signs[influence.bone];
  }
  return sum;
}

}  // namespace

void reverse_mirrored_triangles(RawCharacter& character) {
  const std::vector<glm::dmat4> model = rest_matrices(character.joints);
  for (RawMesh& mesh : character.meshes) {
    std::vector<float> signs(mesh.bones.size());
    std::ranges::transform(palette_of(mesh, model), signs.begin(), [](const glm::dmat4& bone) {
      return glm::determinant(bone) < 0 ? -1.0F : 1.0F;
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
