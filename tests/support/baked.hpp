// Runs raw characters through the baker and the runtime. Each helper throws if a step fails.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "osteon/bake.hpp"
#include "osteon/dual_quaternion.hpp"
#include "osteon/osteon.hpp"
#include "support/reference.hpp"

namespace osteon::test {

/// Every instruction set that this machine runs, scalar first.
std::vector<Simd> supported_simds();

/// An aligned copy of exactly that size, so that a sanitizer sees a read past its end.
Buffer copy_of(std::span<const std::byte> bytes);

/// For tests that are not about accuracy: random clips bake much sooner at a loose bound.
inline const BakeOptions kCoarse{.max_error = 0.02};

struct Baked {
  explicit Baked(const RawCharacter& character, BakeOptions options = {});

  std::vector<std::string> warnings;
  Buffer file;
  Asset asset;
};

/// A mesh's skinned vertices, in the baked order. Attributes that it lacks are empty.
struct Vertices {
  explicit Vertices(const Mesh& mesh);
  SkinOutput output(NormalMode mode = NormalMode::kExact);

  std::vector<Vec3> positions, normals;
  std::vector<Vec4> tangents;
};

/// A pose and its matrices, computed on one instruction set. It starts at rest.
struct Frame {
  explicit Frame(const Asset& source, Simd kernels = Simd::kBest,
                 reference::Method blending = reference::Method::kLinear);

  Frame& sample(std::uint32_t clip, float time_seconds);
  Frame& update_matrices();
  [[nodiscard]] Vertices skin(std::uint32_t mesh = 0, NormalMode mode = NormalMode::kExact) const;
  [[nodiscard]] Status skin(std::uint32_t mesh, const SkinOutput& output) const;
  [[nodiscard]] Box bounds(std::uint32_t mesh = 0) const;

  Asset asset;
  Simd simd;
  reference::Method method;
  Pose pose;
  std::vector<Mat3x4> model, palette;
  std::vector<DualQuaternionBone> dual_quaternions;  ///< Empty for the linear method.
};

/// 0, the end, and every 240th of a second between.
std::vector<float> times_at_240_hz(const RawClip& clip);

/// Each key's time within the clip and the floats on either side, where steps and jumps go wrong.
std::vector<float> times_around_keys(const RawClip& clip);

/// The largest distance from the reference, and where it is. A NaN counts as infinite.
struct WorstError {
  double distance = 0;
  std::string where;
};

/// Compares joints, points 3 cm along their axes, and skinned vertices, on each of `simds`.
WorstError worst_error(const RawCharacter& source, const Asset& asset, std::uint32_t clip,
                       const std::vector<float>& times,
                       const std::vector<Simd>& simds = supported_simds());

}  // namespace osteon::test
