#include <fmt/format.h>

#include <array>
#include <optional>
#include <utility>

#include "offline/import/assimp/scene.hpp"
#include "offline/import/decompose.hpp"
#include "offline/raw/limits.hpp"
#include "offline/raw/maths.hpp"

namespace osteon::assimp {
namespace {

template <class T>
T metadata(const aiMetadata* data, const char* key, T fallback) {
  if (data) {
    data->Get(key, fallback);
  }
  return fallback;
}

Axis to_axis(int index, bool negative) { return static_cast<Axis>(index + (negative ? 3 : 0)); }

Basis fbx_basis(const aiMetadata* settings) {
  const auto axis = [&](const std::string& key, std::int32_t fallback) {
    const std::int32_t index = metadata(settings, key.c_str(), fallback);
    if (index < 0 || index > 2) {
      throw Error(fmt::format("its {} is {}, not 0, 1 or 2", key, index));
    }
    return to_axis(index, metadata<std::int32_t>(settings, (key + "Sign").c_str(), 1) < 0);
  };
  // The type of this value differs between Assimp's versions.
  const auto centimetres =
      metadata<double>(settings, "UnitScaleFactor", metadata(settings, "UnitScaleFactor", 1.0F));
  return {axis("CoordAxis", 0), axis("UpAxis", 1), axis("FrontAxis", 2), centimetres / 100};
}

/// The same change as a Basis, if `matrix` only swaps axes and scales them evenly.
std::optional<Basis> to_basis(const aiMatrix4x4& matrix) {
  const float scale = std::abs(matrix.a1 + matrix.a2 + matrix.a3);
  const Mat3x4 affine = to_mat3x4(matrix);
  std::array<Axis, 3> axes{};
  for (unsigned int row = 0; row < 3; ++row) {
    int entries = 0;
    for (int column = 0; column < 4; ++column) {
      const float value = affine.rows[row][column];
      if (value == 0) {
        continue;
      }
      if (column == 3 || std::abs(value) != scale) {
        return std::nullopt;
      }
      axes[row] = to_axis(column, value < 0);
      ++entries;
    }
    if (entries != 1) {
      return std::nullopt;
    }
  }
  return Basis{axes[0], axes[1], axes[2], scale};
}

/// The change of basis that the root stands for, if Assimp made it up to hold the file's nodes.
std::optional<Basis> basis_of_invented_root(const Job& job) {
  const aiNode& root = *job.scene.mRootNode;
  if (root.mNumMeshes > 0 || root.mNumChildren == 0) {
    return std::nullopt;
  }
  if (job.format == ".fbx") {
    return fbx_basis(job.scene.mMetaData);
  }
  const std::string_view name = root.mName.C_Str();
  const bool invented = job.format == ".dae" || name.starts_with('<') || name == "$dummy_root";
  return invented ? to_basis(root.mTransformation) : std::nullopt;
}

Inherit fbx_inherit(const aiNode& node) {
  constexpr std::array kModes{Inherit::kPerAxis, Inherit::kNormal, Inherit::kIgnoreParentScale};
  const auto type = static_cast<std::size_t>(metadata(node.mMetaData, "InheritType", 0));
  return type < kModes.size() ? kModes[type] : Inherit::kNormal;
}

void add_node(const aiNode& source, JointIndex parent, Job& job) {
  std::vector<RawJoint>& joints = job.character.joints;
  if (joints.size() >= kMaxJoints) {
    throw Error(fmt::format("it has more than the limit of {} nodes", kMaxJoints));
  }
  const std::string name = source.mName.C_Str();
  const Mat3x4 matrix = to_mat3x4(source.mTransformation);
  const Decomposition parts = decompose(matrix);
  Node node{.source = &source};
  RawJoint joint{.name = name, .parent = parent, .rest = parts.transform};
  if (is_visibly_sheared(matrix)) {
    node.shear_joint = joint.parent = static_cast<JointIndex>(joints.size());
    joints.push_back({.parent = parent, .rest = parts.outer});
    joint.rest = parts.inner;
  } else if (job.format == ".fbx") {
    joint.inherit = fbx_inherit(source);
  }
  node.joint = static_cast<JointIndex>(joints.size());
  joints.push_back(std::move(joint));
  job.nodes_by_name[name].push_back(job.nodes.size());
  job.nodes.push_back(std::move(node));
}

}  // namespace

bool is_visibly_sheared(const Mat3x4& matrix) {
  // Some exporters write only four decimals, which skews a rotation by up to this much.
  constexpr double kRoundingSkew = 3e-4;
  const glm::dmat3 axes(to_glm(matrix));
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3& a = axes[axis];
    const glm::dvec3& b = axes[(axis + 1) % 3];
    if (std::abs(glm::dot(a, b)) > kRoundingSkew * glm::length(a) * glm::length(b)) {
      return true;
    }
  }
  return false;
}

void read_hierarchy(Job& job) {
  std::vector<std::pair<const aiNode*, JointIndex>> pending;
  const auto push_children = [&](const aiNode& node, JointIndex joint) {
    for (unsigned int child = node.mNumChildren; child-- > 0;) {
      pending.emplace_back(node.mChildren[child], joint);
    }
  };
  if (const std::optional<Basis> basis = basis_of_invented_root(job)) {
    job.basis = *basis;
    push_children(*job.scene.mRootNode, kNoJoint);
  } else {
    pending.emplace_back(job.scene.mRootNode, kNoJoint);
  }
  while (!pending.empty()) {
    const auto [node, parent] = pending.back();
    pending.pop_back();
    if (!std::string_view(node->mName.C_Str()).starts_with(kHiddenNodePrefix)) {
      add_node(*node, parent, job);
      push_children(*node, job.nodes.back().joint);
    }
  }
}

}  // namespace osteon::assimp
