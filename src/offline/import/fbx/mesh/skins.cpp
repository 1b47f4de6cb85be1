#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "offline/import/fbx/mesh/deformers.hpp"

namespace osteon::fbx {
namespace {

std::optional<glm::dmat4> matrix_of(const Object& cluster, std::string_view name) {
  const std::vector<double> numbers = cluster.node->numbers_of(name);
  if (std::ranges::all_of(numbers, [](double number) { return number == 0; })) {
    return std::nullopt;
  }
  if (numbers.size() != 16) {
    throw Error(fmt::format("a bind matrix has {} numbers instead of 16", numbers.size()));
  }
  glm::dmat4 matrix(1);
  for (int column = 0; column < 4; ++column) {
    for (int row = 0; row < 3; ++row) {
      matrix[column][row] = numbers[4 * column + row];
    }
  }
  return matrix;
}

class SkinReader {
 public:
  SkinReader(const MeshInstance& mesh, const Hierarchy& hierarchy, MeshBudget& budget)
      : mesh_(mesh),
        hierarchy_(hierarchy),
        budget_(budget),
        joint_(hierarchy.joints[mesh.model.index]),
        geometric_(geometric_transform(mesh.model)) {}

  Deformation read() {
    for (const Object* skin : mesh_.geometry.children_of("Deformer", "Skin")) {
      points_.resize(mesh_.point_count);
      read_skin(*skin);
    }
    if (boneless_) {
      mesh_.warn("skin weights whose bone is not in the file are left out");
    }
    if (additive_) {
      mesh_.warn("additive skin weights are read as ordinary ones");
    }
    if (overlapping_) {
      mesh_.warn("a vertex that is in several skins follows only the first");
    }
    if (weights_.empty()) {
      return {.bones = {own_bone()}};
    }
    fill_influences();
    return std::move(result_);
  }

 private:
  struct Weight {
    std::uint32_t point;
    Influence influence;
  };
  struct Point {
    const Object* skin = nullptr;
    std::uint32_t weights = 0;
  };

  [[nodiscard]] RawBone own_bone() const { return {joint_, from_glm(geometric_)}; }

  /// A "Blend" skin gives each point a share of dual quaternions, and here the larger share wins.
  [[nodiscard]] bool is_dual_quaternion(const Object& skin) const {
    const std::string_view method = skin.node->text_of("SkinningType");
    if (method != "Blend") {
      return method == "DualQuaternion";
    }
    const std::vector<double> shares = skin.node->numbers_of("BlendWeights");
    const double mean =
        std::accumulate(shares.begin(), shares.end(), 0.0) / static_cast<double>(mesh_.point_count);
    if (mean > 0 && mean < 1) {
      mesh_.warn(
          fmt::format("it mixes linear and dual-quaternion skinning, and all of it gets the {}",
                      mean > 0.5 ? "latter" : "former"));
    }
    return mean > 0.5;
  }

  void read_skin(const Object& skin) {
    result_.method = is_dual_quaternion(skin) ? SkinMethod::kDualQuaternion : result_.method;
    budget_.spend(skin.children.size(), sizeof(RawBone));
    for (const Object* cluster : skin.children_of("Deformer", "Cluster")) {
      read_cluster(skin, *cluster);
    }
  }

  void read_cluster(const Object& skin, const Object& cluster) {
    const std::vector<std::int32_t> indices = cluster.node->integers_of("Indexes");
    const std::vector<double> weights = cluster.node->numbers_of("Weights");
    budget_.spend(indices.size(), sizeof(Weight));
    if (indices.size() != weights.size()) {
      throw Error(fmt::format("skin cluster '{}' has {} vertices but {} weights", cluster.name,
                              indices.size(), weights.size()));
    }
    const Object* bone = cluster.child_of("Model");
    if (!bone || hierarchy_.joints[bone->index] == kNoJoint) {
      boneless_ = boneless_ || !indices.empty();
      return;
    }
    additive_ = additive_ || cluster.node->text_of("Mode") == "Additive";
    const std::size_t before = weights_.size();
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const auto point = static_cast<std::uint32_t>(indices[i]);
      if (point >= points_.size()) {
        throw Error(fmt::format("bone '{}' moves vertex {}, but there are only {}", bone->name,
                                indices[i], points_.size()));
      }
      add_weight(skin, point, from_glm(weights[i]));
    }
    if (weights_.size() > before) {
      const JointIndex joint = hierarchy_.joints[bone->index];
      result_.bones.push_back({joint, from_glm(model_to_bone(cluster, joint) * geometric_)});
    }
  }

  void add_weight(const Object& skin, std::uint32_t point, float weight) {
    if (weight == 0) {
      return;
    }
    if (points_[point].skin && points_[point].skin != &skin) {
      overlapping_ = true;
      return;
    }
    points_[point].skin = &skin;
    ++points_[point].weights;
    weights_.push_back({point, {static_cast<std::uint32_t>(result_.bones.size()), weight}});
  }

  /// The file's "Transform" already includes the inverse of the bone's bind pose, "TransformLink".
  [[nodiscard]] glm::dmat4 model_to_bone(const Object& cluster, JointIndex bone) const {
    if (const std::optional<glm::dmat4> stored = matrix_of(cluster, "Transform")) {
      return *stored;
    }
    return glm::inverse(matrix_of(cluster, "TransformLink").value_or(hierarchy_.rest_world[bone])) *
           hierarchy_.rest_world[joint_];
  }

  void fill_influences() {
    const std::size_t width = std::ranges::max(points_, {}, &Point::weights).weights;
    budget_.spend(points_.size(), width * sizeof(Influence));
    result_.influences_per_point = static_cast<std::uint32_t>(width);
    result_.influences.resize(points_.size() * width);
    std::vector<std::uint32_t> filled(points_.size());
    for (const Weight& weight : weights_) {
      result_.influences[weight.point * width + filled[weight.point]++] = weight.influence;
    }
    const auto own = static_cast<std::uint32_t>(result_.bones.size());
    for (std::size_t point = 0; point < points_.size(); ++point) {
      if (filled[point] == 0) {
        result_.influences[point * width] = {own, 1};
        result_.bones.resize(own + 1, own_bone());
      }
    }
  }

  const MeshInstance& mesh_;
  const Hierarchy& hierarchy_;
  MeshBudget& budget_;
  JointIndex joint_;
  glm::dmat4 geometric_;
  std::vector<Point> points_;
  std::vector<Weight> weights_;
  Deformation result_;
  bool boneless_ = false;
  bool additive_ = false;
  bool overlapping_ = false;
};

}  // namespace

Deformation read_skins(const MeshInstance& mesh, const Hierarchy& hierarchy, MeshBudget& budget) {
  return SkinReader(mesh, hierarchy, budget).read();
}

}  // namespace osteon::fbx
