// A textbook double-precision evaluator of raw characters. It shares no code with the library.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "osteon/raw.hpp"

namespace osteon::reference {

using Point = std::array<double, 3>;
using Matrix = std::array<std::array<double, 4>, 3>;

struct Posed {
  std::vector<Matrix> model;
  std::vector<double> channels;

  [[nodiscard]] Point position(std::size_t joint) const {
    return {model[joint][0][3], model[joint][1][3], model[joint][2][3]};
  }
};

/// In the RawMesh's vertex order. Normals and tangents are unit length.
struct Skinned {
  std::vector<Point> positions, normals, tangents;
  std::vector<double> tangent_signs;
  /// Times the blended matrix and nothing more, as NormalMode::kFast gives them.
  std::vector<Point> fast_normals, fast_tangents;
  /// By how much each vertex's blended matrix magnifies a rounding error in a direction.
  std::vector<double> conditions;
};

enum class Method : std::uint8_t { kLinear, kDualQuaternion };

/// An empty clip gives the rest pose.
Posed pose(const RawCharacter& character, const RawClip& clip = {}, double time = 0);
Skinned skin(const RawMesh& mesh, const Posed& posed, Method method = Method::kLinear);
std::vector<Point> skin_positions(const RawMesh& mesh, const Posed& posed,
                                  Method method = Method::kLinear);

double distance(const Point& a, const Point& b);
double distance(const Point& a, const Vec3& b);

}  // namespace osteon::reference
