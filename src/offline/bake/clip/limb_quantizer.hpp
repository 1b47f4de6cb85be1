// Quantises a clip from the root down. Each rotation takes up the error of the ones above it, so
// that errors of angle do not add up along a limb.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "offline/bake/clip/quantizer.hpp"
#include "offline/bake/clip/timeline.hpp"

namespace osteon {

/// Curves are counted through each stream of the keys in turn.
class LimbQuantizer {
 public:
  /// Keeps `keys` by reference.
  LimbQuantizer(const RawCharacter& character, const RawClip& clip, const KeyedClip& keys);

  [[nodiscard]] std::size_t curve_count() const { return links_.size(); }
  [[nodiscard]] const Curve& curve(std::size_t index) const { return *links_[index].keys->curve; }
  /// The curve's leverage, less what the rotations below it take up.
  [[nodiscard]] double leverage(std::size_t index) const { return links_[index].leverage; }

  [[nodiscard]] std::vector<QuantizedCurve> quantize(std::span<const double> max_steps,
                                                     const Executor& executor) const;

 private:
  struct Link {
    const KeyedCurve* keys = nullptr;
    const KeyedStream* stream = nullptr;
    glm::dvec4 ranges{0};
    double leverage = 0;
    /// The nearest rotation above, if it has the same key times and only rigid joints lie between.
    std::optional<std::size_t> above{};
    /// The rotation of those joints.
    glm::dquat between{1, 0, 0, 0};
  };

  void link_rotations(std::span<const RawJoint> joints, const SourcePose& pose);

  std::vector<Link> links_;
  /// The links with none above them, then those just below these, and so on.
  std::vector<std::vector<std::size_t>> levels_;
};

}  // namespace osteon
