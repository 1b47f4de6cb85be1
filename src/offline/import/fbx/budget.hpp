#pragma once

#include <cstddef>
#include <cstdint>

#include "osteon/error.hpp"

namespace osteon::fbx {

/// Bounds the memory of a file's meshes, which instances and shared values can multiply.
class MeshBudget {
 public:
  explicit MeshBudget(std::size_t file_bytes) : left_(kBaseBytes + kGrowth * file_bytes) {}

  /// Call before allocating.
  void spend(std::uint64_t count, std::uint64_t bytes_each) {
    if (bytes_each > 0 && count > left_ / bytes_each) {
      throw Error("the meshes would take over 256 MiB plus 256 times the file's size");
    }
    left_ -= count * bytes_each;
  }

 private:
  static constexpr std::uint64_t kBaseBytes = std::uint64_t{256} << 20;
  static constexpr std::uint64_t kGrowth = 256;
  std::uint64_t left_;
};

}  // namespace osteon::fbx
