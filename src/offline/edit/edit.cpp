#include "osteon/edit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "offline/raw/source_pose.hpp"

namespace osteon {
namespace {

/// A Basis as a signed permutation, which moves floats without rounding them.
class BasisChange {
 public:
  explicit BasisChange(const Basis& basis) : scale_(basis.scale) {
    const std::array axes{basis.x, basis.y, basis.z};
    glm::dmat3 matrix(0);
    for (int axis = 0; axis < 3; ++axis) {
      source_[axis] = static_cast<int>(axes[axis]) % 3;
      sign_[axis] = axes[axis] <= Axis::kZ ? 1 : -1;
      matrix[source_[axis]][axis] = sign_[axis];
    }
    handedness_ = from_glm(glm::determinant(matrix));
    if (handedness_ == 0) {
      throw Error("a change of basis needs three different axes");
    }
    if (!std::isfinite(scale_) || scale_ <= 0) {
      throw Error("a change of basis needs a positive scale");
    }
  }

  [[nodiscard]] bool mirrors() const { return handedness_ < 0; }

  void scale_factors(Vec3& v) const {
    const std::array old{v.x, v.y, v.z};
    v = {old[source_[0]], old[source_[1]], old[source_[2]]};
  }

  void direction(Vec3& v) const {
    scale_factors(v);
    v = {v.x * sign_[0], v.y * sign_[1], v.z * sign_[2]};
  }

  void position(Vec3& v) const {
    direction(v);
    v = from_glm(to_glm(v) * scale_);
  }

  void tangent(Vec4& v) const {
    Vec3 axis{v.x, v.y, v.z};
    direction(axis);
    v = {axis.x, axis.y, axis.z, v.w * handedness_};
  }

  void rotation(Quat& q) const {
    // A mirror also reverses the sense of a turn.
    Vec3 axis{q.x * handedness_, q.y * handedness_, q.z * handedness_};
    direction(axis);
    q = {axis.x, axis.y, axis.z, q.w};
  }

  void matrix(Mat3x4& m) const {
    const Mat3x4 old = m;
    for (int row = 0; row < 3; ++row) {
      const auto& old_row = old.rows[source_[row]];
      for (int column = 0; column < 3; ++column) {
        m.rows[row][column] = old_row[source_[column]] * sign_[row] * sign_[column];
      }
      m.rows[row][3] = from_glm(old_row[3] * scale_) * sign_[row];
    }
  }

  template <class T>
  void each(void (BasisChange::*convert)(T&) const, std::vector<T>& values) const {
    for (T& value : values) {
      (this->*convert)(value);
    }
  }

  /// Every conversion is linear, so it serves for a curve's tangents too.
  template <class T>
  void each(void (BasisChange::*convert)(T&) const, RawTrack<T>& track) const {
    each(convert, track.values);
    each(convert, track.in_tangents);
    each(convert, track.out_tangents);
  }

 private:
  std::array<int, 3> source_{};
  std::array<float, 3> sign_{};
  float handedness_ = 1;
  double scale_;
};

void change_mesh(const BasisChange& change, RawMesh& mesh) {
  change.each(&BasisChange::position, mesh.positions);
  change.each(&BasisChange::direction, mesh.normals);
  change.each(&BasisChange::tangent, mesh.tangents);
  for (RawBone& bone : mesh.bones) {
    change.matrix(bone.offset);
  }
  for (RawMorphTarget& target : mesh.morph_targets) {
    change.each(&BasisChange::position, target.position_deltas);
    change.each(&BasisChange::direction, target.normal_deltas);
    change.each(&BasisChange::direction, target.tangent_deltas);
  }
  if (change.mirrors()) {
    for (std::size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
      std::swap(mesh.indices[first + 1], mesh.indices[first + 2]);
    }
  }
}

/// How the weights changed for those vertices of a mesh that lost a bone.
struct WeightChanges {
  const RawMesh* mesh = nullptr;
  std::size_t per_vertex = 0;
  std::vector<std::uint32_t> vertices{};
  std::vector<Influence> differences{};
};

double total_weight(std::span<const Influence> influences) {
  double sum = 0;
  for (const Influence& influence : influences) {
    sum += influence.weight;
  }
  return sum;
}

WeightChanges keep_heaviest(std::uint32_t max_influences, RawMesh& mesh) {
  const std::size_t width = mesh.influences_per_vertex;
  const std::size_t kept = std::min<std::size_t>(width, max_influences);
  WeightChanges changes{.mesh = &mesh, .per_vertex = width};
  std::vector<Influence> result;
  result.reserve(kept * mesh.positions.size());
  for (std::size_t first = 0; first < mesh.influences.size(); first += width) {
    const std::span<Influence> all = std::span(mesh.influences).subspan(first, width);
    std::ranges::sort(all, [](const Influence& a, const Influence& b) {
      return a.weight != b.weight ? a.weight > b.weight : a.bone < b.bone;
    });
    const double old_sum = total_weight(all);
    const double new_sum = total_weight(all.first(kept));
    for (const Influence& influence : all.first(kept)) {
      result.push_back({influence.bone, from_glm(influence.weight / new_sum)});
    }
    if (kept == width || all[kept].weight == 0) {
      continue;
    }
    changes.vertices.push_back(static_cast<std::uint32_t>(first / width));
    for (std::size_t slot = 0; slot < width; ++slot) {
      const double factor = (slot < kept ? 1 / new_sum : 0) - 1 / old_sum;
      changes.differences.push_back({all[slot].bone, from_glm(all[slot].weight * factor)});
    }
  }
  mesh.influences = std::move(result);
  mesh.influences_per_vertex = static_cast<std::uint32_t>(kept);
  return changes;
}

double farthest_move(const WeightChanges& changes, std::span<const glm::dmat4> model) {
  std::vector<glm::dmat4x3> palette;
  palette.reserve(changes.mesh->bones.size());
  for (const RawBone& bone : changes.mesh->bones) {
    palette.emplace_back(model[bone.joint] * to_glm(bone.offset));
  }
  double farthest = 0;
  for (std::size_t entry = 0; entry < changes.vertices.size(); ++entry) {
    const glm::dvec4 position(to_glm(changes.mesh->positions[changes.vertices[entry]]), 1);
    glm::dvec3 move(0);
    for (const Influence& difference :
         std::span(changes.differences).subspan(entry * changes.per_vertex, changes.per_vertex)) {
      move += palette[difference.bone] * position * to_glm(difference.weight);
    }
    farthest = std::max(farthest, glm::length(move));
  }
  return farthest;
}

double farthest_move(std::span<const WeightChanges> meshes, const RawCharacter& character) {
  double farthest = 0;
  const auto measure = [&](const SourcePose& pose) {
    const std::vector<glm::dmat4> model = model_matrices(character.joints, pose);
    for (const WeightChanges& changes : meshes) {
      farthest = std::max(farthest, farthest_move(changes, model));
    }
  };
  const SourcePose rest = rest_pose(character);
  measure(rest);

  // The clips share a budget of poses, so that a large library of them stays quick.
  constexpr std::size_t kPoseBudget = 128;
  for (const RawClip& clip : character.clips) {
    const auto steps = std::clamp<std::size_t>(kPoseBudget / character.clips.size(), 3, 32);
    SourcePose pose = rest;
    for (std::size_t step = 0; step <= steps; ++step) {
      const double fraction = static_cast<double>(step) / static_cast<double>(steps);
      apply_clip(clip, clip.duration_seconds * fraction, Side::kAfter, pose);
      measure(pose);
    }
  }
  return farthest;
}

}  // namespace

Basis basis_to(Axis up, Handedness handedness, double units_per_metre) {
  using enum Axis;
  constexpr Basis kRight[] = {{kY, kNegativeX, kZ},         {kX, kY, kZ},
                              {kX, kNegativeZ, kY},         {kNegativeY, kX, kZ},
                              {kX, kNegativeY, kNegativeZ}, {kX, kZ, kNegativeY}};
  Basis basis = kRight[static_cast<int>(up)];
  basis.scale = units_per_metre;
  if (handedness == Handedness::kLeft) {
    Axis& mirrored = up == kZ || up == kNegativeZ ? basis.y : basis.z;
    mirrored = static_cast<Axis>((static_cast<int>(mirrored) + 3) % 6);
  }
  return basis;
}

Basis basis_from(Axis up, double metres_per_unit) {
  using enum Axis;
  // The turn that brings Y to this axis undoes the one that brings it to `up`.
  constexpr Axis kUndoing[] = {kNegativeX, kY, kNegativeZ, kX, kNegativeY, kZ};
  return basis_to(kUndoing[static_cast<int>(up)], Handedness::kRight, metres_per_unit);
}

void change_basis(const Basis& basis, RawCharacter& character) {
  const BasisChange change(basis);
  for (RawJoint& joint : character.joints) {
    change.position(joint.rest.translation);
    change.rotation(joint.rest.rotation);
    change.scale_factors(joint.rest.scale);
  }
  for (RawClip& clip : character.clips) {
    for (RawJointTracks& tracks : clip.joints) {
      change.each(&BasisChange::position, tracks.translation);
      change.each(&BasisChange::rotation, tracks.rotation);
      change.each(&BasisChange::scale_factors, tracks.scale);
    }
    change.each(&BasisChange::position, clip.root_motion.translation);
    change.each(&BasisChange::rotation, clip.root_motion.rotation);
  }
  for (RawMesh& mesh : character.meshes) {
    change_mesh(change, mesh);
  }
}

double limit_influences(std::uint32_t max_influences, RawCharacter& character) {
  if (max_influences == 0) {
    throw Error("a vertex must keep at least one influence");
  }
  std::vector<WeightChanges> changed;
  for (RawMesh& mesh : character.meshes) {
    WeightChanges changes = keep_heaviest(max_influences, mesh);
    if (!changes.vertices.empty()) {
      changed.push_back(std::move(changes));
    }
  }
  return changed.empty() ? 0 : farthest_move(changed, character);
}

}  // namespace osteon
