// A RetargetMap carries poses from one skeleton to another at run time, so that many rigs share one
// set of clips. It is baked ahead for one pair of skeletons and one direction. The game samples a
// clip on the source skeleton, and calls `retarget` to get the target's pose. Unlike offline
// retargeting, it does not correct the feet.
#pragma once

#include <cstddef>
#include <span>

#include "osteon/export.hpp"
#include "osteon/pose.hpp"

namespace osteon {

namespace format {
struct RetargetMap;
struct RetargetFit;
}  // namespace format

/// The bytes that `bake_retarget_map` or `osteon retarget-map` wrote, used in place. A view: cheap
/// to copy, thread-safe, and valid for as long as the bytes stay unchanged.
class OSTEON_API RetargetMap {
 public:
  /// Checks the bytes once. Fails as `Asset::open` does, or with kNotFound if they hold no map.
  static Result<RetargetMap> open(std::span<const std::byte> bytes) noexcept;

 private:
  friend struct Access;
  explicit RetargetMap(const format::RetargetMap& data,
                       const format::RetargetFit* fit = nullptr) noexcept
      : data_(&data), fit_(fit) {}
  const format::RetargetMap* data_;
  const format::RetargetFit* fit_;
};

/// Writes every joint and channel of `target`. It is the offline result without foot correction.
/// Fails, leaving `target` untouched, with kSkeletonMismatch unless the poses belong to the map's
/// two skeletons, or with kInvalidArgument if they are one pose.
OSTEON_API Status retarget(const RetargetMap& map, const ConstPoseView& source,
                           const PoseView& target) noexcept;

}  // namespace osteon
