// The parts of the FBX reader. All of them work in the file's own axes and unit.
#pragma once

#include <glm/mat4x4.hpp>
#include <string>
#include <vector>

#include "offline/import/fbx/graph.hpp"
#include "offline/import/reader.hpp"

namespace osteon::fbx {

/// A Model's visibility is a number, and may fade.
inline constexpr double kVisibleFrom = 0.5;

/// Every Model is a joint.
struct Hierarchy {
  std::vector<const Object*> models{};   ///< By joint.
  std::vector<JointIndex> joints{};      ///< By `Object::index`; kNoJoint for what is no Model.
  std::vector<glm::dmat4> rest_world{};  ///< By joint, without the geometric transform.
};

/// Takes a Model's geometry into its joint's space. Children do not inherit it.
glm::dmat4 geometric_transform(const Object& model);

/// What animates a morph channel.
struct ChannelDriver {
  struct Point {
    double value = 0;  ///< Of the property, such as a percentage.
    double weight = 0;
  };
  ChannelIndex channel = 0;
  const Object* object = nullptr;
  std::string property{};
  /// Two or more, by strictly increasing value. The first and last segments extend without end.
  std::vector<Point> points{};

  [[nodiscard]] double weight_at(double value) const {
    std::size_t next = 1;
    while (next + 1 < points.size() && points[next].value < value) {
      ++next;
    }
    const Point& a = points[next - 1];
    const Point& b = points[next];
    return a.weight + (b.weight - a.weight) * (value - a.value) / (b.value - a.value);
  }
};

/// Appends meshes, materials, images and channels (with their rest weights) to `character`, which
/// has its joints. Gives at most one driver a channel.
std::vector<ChannelDriver> read_meshes(const ModelFile& file, const ObjectGraph& graph,
                                       const Hierarchy& hierarchy, RawCharacter& character);

}  // namespace osteon::fbx
