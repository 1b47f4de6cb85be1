// Quantises a clip from the root down. Each rotation and translation takes up the errors of those
// above it, so that they do not add up along a limb.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "offline/bake/clip/quantizer.hpp"
#include "offline/bake/clip/timeline.hpp"
#include "osteon/executor.hpp"

namespace osteon {

/// Curves are counted through each stream of the keys in turn.
class LimbQuantizer {
 public:
  /// Keeps `keys` by reference.
  LimbQuantizer(const RawCharacter& character, const Probes& probes, const RawClip& clip,
                const KeyedClip& keys);

  [[nodiscard]] std::size_t curve_count() const { return links_.size(); }
  [[nodiscard]] const Curve& curve(std::size_t index) const { return *links_[index].keys->curve; }
  /// The curve's leverage, less what the rotations below it take up.
  [[nodiscard]] double leverage(std::size_t index) const { return links_[index].leverage; }

  [[nodiscard]] std::vector<QuantizedCurve> quantize(std::span<const double> max_steps,
                                                     const Executor& executor) const;

 private:
  /// How far the quantised keys so far turn and shift a space, along its own axes. Both are tiny.
  struct Drift {
    glm::vec3 turn{0};
    glm::vec3 shift{0};
  };

  /// The way from the nearest curve above, through what does not move.
  struct Path {
    std::optional<std::size_t> above{};
    glm::dquat rotation{1, 0, 0, 0};
    glm::dvec3 offset{0};
    double scale = 1;
    bool is_rigid = true;  ///< Otherwise only a turn can be followed along it.
  };

  struct Link {
    const KeyedCurve* keys = nullptr;
    const KeyedStream* stream = nullptr;
    glm::dvec4 ranges{0};
    double leverage = 0;
    Path path{};  ///< From a curve with the same key times, or from none.
    /// For a rotation: from the shift of its joint, to the turn that best makes up for it below.
    glm::dmat3 aim{0};

    /// A hinge takes up errors about its own axis only.
    [[nodiscard]] bool turns_freely() const;
  };

  struct JointLinks {
    Link* translation = nullptr;
    Link* rotation = nullptr;
    Link* scale = nullptr;
  };

  void link_joints(std::span<const RawJoint> joints, const Probes& probes,
                   std::span<const JointLinks> links, const SourcePose& pose);
  static void aim_rotations(std::span<const RawJoint> joints, const Probes& probes,
                            std::span<const JointLinks> links, const SourcePose& pose);
  /// `above` is empty if the link has no curve above. Leaves its own drift at each key in `drifts`.
  static QuantizedCurve quantize_link(const Link& link, double max_step,
                                      std::span<const Drift> above, std::vector<Drift>& drifts);

  std::vector<Link> links_;
  /// The links with none above them, then those just below these, and so on.
  std::vector<std::vector<std::size_t>> levels_;
};

}  // namespace osteon
