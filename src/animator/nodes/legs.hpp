// What foot locking and the warps share: the clips that move the legs, and bending them to new
// places of the feet.
#pragma once

#include "animator/nodes/nodes.hpp"

namespace osteon::animation {

/// Calls `visit(layer, track, part, share)` for each clip that has a share in the pose of the feet.
template <class Visit>
void for_each_clip_of_the_feet(const Instance& self, const Visit& visit) noexcept {
  float shown = 1;
  for (std::size_t index = self.layers.size(); index-- > 0 && shown > 0;) {
    Layer& layer = self.layers[index];
    if (layer.additive || !layer.moves_feet || layer.is_idle()) {
      continue;
    }
    const float weight = weight_of(self, layer);
    const Shares shares = layer.shares();
    for (std::size_t track = 0; track < layer.count(); ++track) {
      for (const Part& part : layer.mixes[track].parts()) {
        visit(layer, track, part, shown * weight * shares.of_track[track] * part.weight);
      }
    }
    shown *= 1 - weight * shares.total;
  }
}

/// A warp's weight, less the share of the states that own their root motion.
float warp_weight(const Instance& self, const format::NodeWeight& own) noexcept;

/// The two legs of a solver with LegSettings, on the skeleton that is posed. Side 0 is the left.
class LegPair {
 public:
  /// None if the skeleton lacks one of the joints.
  static std::optional<LegPair> of(const Solving& solving) noexcept;

  [[nodiscard]] JointIndex pelvis() const noexcept { return pelvis_; }
  [[nodiscard]] JointIndex thigh(std::size_t side) const noexcept { return limbs_[side].upper; }
  [[nodiscard]] const Vec3& up() const noexcept { return up_; }
  [[nodiscard]] Vec3 hip(std::size_t side) const noexcept { return at(limbs_[side].upper); }
  /// The ankle, for a leg without one.
  [[nodiscard]] Vec3 toe(std::size_t side) const noexcept { return at(toes_[side]); }
  /// From hip to ankle, when it is straight.
  [[nodiscard]] float length(std::size_t side) const noexcept;

  /// Moves each toe by a model-space offset, and bends the knee to suit. For reach, the pelvis
  /// sinks a little, then the heel rises, and then the foot falls short.
  void move_toes(const std::array<Vec3, 2>& offsets) const noexcept;

 private:
  explicit LegPair(const PosedSkeleton& posed) noexcept;
  [[nodiscard]] Vec3 at(JointIndex joint) const noexcept {
    return posed_.model[joint].translation();
  }
  void lower_pelvis(float drop) const noexcept;
  void reach_for(std::size_t side, const Vec3& target, float reach) const noexcept;

  const PosedSkeleton& posed_;
  Vec3 up_;
  JointIndex pelvis_ = kNoJoint;
  std::array<Limb, 2> limbs_{};
  std::array<JointIndex, 2> toes_{};
};

}  // namespace osteon::animation
