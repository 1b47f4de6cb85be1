// Dual-quaternion skinning keeps the volume of a twisted or bent joint, where linear skinning
// pinches it. It costs more and bulges at sharp bends, so it suits meshes that were weighted for
// it. The game converts a palette with `build_dual_quaternions` and skins with the result, or asks
// a Character or a Crowd for SkinMethod::kDualQuaternion. Scale and shear are kept.
#pragma once

#include <span>

#include "osteon/export.hpp"
#include "osteon/math.hpp"
#include "osteon/mesh.hpp"
#include "osteon/simd.hpp"
#include "osteon/skinning.hpp"
#include "osteon/status.hpp"

namespace osteon {

/// A palette entry as five quaternions (xyzw), which a shader reads as five vec4.
///
/// Below, `*` between quaternions is their product, and a vector is a quaternion with w = 0.
/// `real` and `dual` are the usual dual quaternion. `axes` carry the rest of the matrix, scale and
/// shear included: `dual + p.x axes[0] + p.y axes[1] + p.z axes[2]` is the dual part of the rigid
/// motion that turns by `real` and ends where the matrix takes the point p. So each vertex is its
/// own centre of stretch, and no result depends on where the origin is. The default changes
/// nothing.
struct DualQuaternionBone {
  Vec4 real{0, 0, 0, 1};  ///< The matrix's rotation, at unit length.
  Vec4 dual{};            ///< translation * real / 2
  /// Column i of the matrix * real / 2
  Vec4 axes[3] = {{0.5F, 0, 0, 0}, {0, 0.5F, 0, 0}, {0, 0, 0.5F, 0}};
};

/// Converts each matrix of `palette`, as `build_palette` wrote it.
///
/// The rotation is the nearest one to the matrix (its polar decomposition) or, if the matrix
/// mirrors, to its negative. A matrix that flattens space gets a rotation that fits what is left.
/// Fails, writing nothing, with kBufferTooSmall if `bones` is shorter than `palette`.
OSTEON_API Status build_dual_quaternions(std::span<const Mat3x4> palette,
                                         std::span<DualQuaternionBone> bones) noexcept;

/// As the linear `skin` in its arguments and failures, but each vertex gets its matrix thus:
///
/// 1. The pivot is its heaviest bone, and of equals the lowest: the first of `Mesh::influences`.
/// 2. A bone's weight is negated if `dot(bone.real, pivot.real) < 0`.
/// 3. `sum` is the sum of weight times bone, over all five quaternions.
/// 4. With `r = sum.real`, let `vector(q) = (q * conjugate(r)).xyz * 2 / dot(r, r)`, which is
///    `(r.w q.xyz - q.w r.xyz + cross(r.xyz, q.xyz)) * 2 / dot(r, r)`.
/// 5. The matrix has the columns `vector(sum.axes[i])` and the translation `vector(sum.dual)`.
///
/// That matrix moves the morphed position, normal and tangent just as the linear blend does, by
/// `NormalMode`. Without scale, this is classic dual-quaternion skinning. A vertex with one bone
/// lands where linear skinning puts it, up to rounding. Scaling or mirroring a whole character
/// evenly scales or mirrors the result.
OSTEON_API Status skin(const Mesh& mesh, std::span<const DualQuaternionBone> bones,
                       std::span<const float> channels, const SkinOutput& output,
                       Simd simd = Simd::kBest) noexcept;

/// A model-space box around every vertex that `skin` would write for the same arguments. It is
/// wider than the linear one, as joints bulge. Compares the bones in pairs and visits no vertex.
/// Fails with kBufferTooSmall.
OSTEON_API Result<Box> skinned_bounds(const Mesh& mesh, std::span<const DualQuaternionBone> bones,
                                      std::span<const float> channels) noexcept;

}  // namespace osteon
