#include "import/mesh/winding.hpp"

#include <algorithm>
#include <utility>

#include "bake/source_pose.hpp"

namespace osteon {

void reverse_mirrored_meshes(RawCharacter& character) {
  const std::vector<glm::dmat4> model = model_matrices(character.joints, rest_pose(character));
  const auto mirrors = [&](const RawBone& bone) {
    return glm::determinant(model[bone.joint] * to_glm(bone.offset)) < 0;
  };
  for (RawMesh& mesh : character.meshes) {
    if (std::ranges::all_of(mesh.bones, mirrors)) {
      for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        std::swap(mesh.indices[first + 1], mesh.indices[first + 2]);
      }
    }
  }
}

}  // namespace osteon
