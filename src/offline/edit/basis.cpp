#include "osteon/edit.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "offline/raw/maths.hpp"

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

  void distance(float& value) const { value = from_glm(value * scale_); }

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

void change_springs(const BasisChange& change, RawCharacter& character) {
  for (RawSpring& spring : character.springs) {
    for (RawSpringBone& bone : spring.bones) {
      change.position(bone.tip);
      change.position(bone.gravity);
      change.distance(bone.radius);
    }
  }
  for (Collider& collider : character.colliders) {
    change.position(collider.offset);
    change.position(collider.tail);
    change.direction(collider.normal);
    change.distance(collider.radius);
  }
}

}  // namespace

Basis basis_to(Axis up, Handedness handedness, double units_per_metre) {
  using enum Axis;
  constexpr Basis kRight[] = {{kY, kNegativeX, kZ},         {kX, kY, kZ},
                              {kX, kNegativeZ, kY},         {kNegativeY, kX, kZ},
                              {kX, kNegativeY, kNegativeZ}, {kX, kZ, kNegativeY}};
  Basis basis = kRight[static_cast<int>(up)];
  basis.scale = units_per_metre;
  basis.result = Space{up, handedness, units_per_metre};
  if (handedness == Handedness::kLeft) {
    Axis& mirrored = up == kZ || up == kNegativeZ ? basis.y : basis.z;
    mirrored = static_cast<Axis>((static_cast<int>(mirrored) + 3) % 6);
  }
  return basis;
}

Basis basis_from(const Space& space) {
  const Basis forward = basis_to(space.up, space.handedness);
  std::array<Axis, 3> axes{};
  for (int axis = 0; const Axis source : {forward.x, forward.y, forward.z}) {
    axes[static_cast<int>(source) % 3] = static_cast<Axis>(axis++ + (source > Axis::kZ ? 3 : 0));
  }
  return {axes[0], axes[1], axes[2], 1 / space.units_per_metre, Space{}};
}

Basis basis_from(Axis up, double metres_per_unit) {
  Basis basis = basis_from(Space{up});
  basis.scale = metres_per_unit;
  return basis;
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
  for (RawConstraint& constraint : character.constraints) {
    change.direction(constraint.axis);
  }
  change_springs(change, character);
  character.space = basis.result.value_or(character.space);
}

}  // namespace osteon
