// Skins on a GPU and reads the result back, for the command and the tests. It throws Error.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "osteon/error.hpp"
#include "osteon/gpu.hpp"

namespace osteon::headless {

inline void require(const Status& status) {
  if (!status.ok()) {
    throw Error(status.message);
  }
}

template <class T>
T require(Result<T> result) {
  require(result.status());
  return std::move(result).value();
}

/// An attribute that the mesh or the poses lack has no meaning.
struct SkinnedVertex {
  Vec3 position{};
  Vec3 normal{};
  Vec4 tangent{};
  Vec3 previous_position{};
};

/// Every attribute that there is, in an array of SkinnedVertex.
inline gpu::OutputLayout skinned_vertex_layout(const Mesh& mesh, const gpu::PoseFormat& format) {
  const auto attribute = [](bool present, std::size_t offset) {
    return gpu::Attribute{offset, present ? sizeof(SkinnedVertex) : 0};
  };
  return {attribute(true, offsetof(SkinnedVertex, position)),
          attribute(mesh.has_normals(), offsetof(SkinnedVertex, normal)),
          attribute(mesh.has_tangents(), offsetof(SkinnedVertex, tangent)),
          attribute(format.previous_frame, offsetof(SkinnedVertex, previous_position))};
}

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// Each instance's vertices follow those of the one before.
  virtual std::vector<SkinnedVertex> skin(const Mesh& mesh, const gpu::PoseFormat& format,
                                          std::span<const gpu::InstancePose> instances) = 0;

  /// The driver's warnings and errors since the last call.
  virtual std::vector<std::string> take_messages() = 0;
};

}  // namespace osteon::headless
