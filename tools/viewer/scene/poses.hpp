// The poses of every character: the lead as a Character, and the extras as a Crowd.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "osteon/character.hpp"
#include "osteon/crowd.hpp"
#include "viewer/scene/clip_bounds.hpp"

namespace osteon::viewer {

/// Member 0 is the lead.
class Poses {
 public:
  explicit Poses(const Asset& asset);

  /// Runs each member's operations, and then sets the morph weights that have a value.
  void pose(std::span<const CrowdMember> members,
            std::span<const std::optional<float>> morph_weights);

  [[nodiscard]] Character& lead() { return lead_; }
  [[nodiscard]] const Character& lead() const { return lead_; }

  [[nodiscard]] std::span<const Mat3x4> palette(std::size_t member) const;
  [[nodiscard]] std::span<const float> channels(std::size_t member) const;
  /// An extra has these only if it is drawn as bones.
  [[nodiscard]] std::span<const Mat3x4> model_matrices(std::size_t member) const;
  /// In model space, from the bones' boxes and no vertex.
  [[nodiscard]] Extent bounds(std::size_t member, const ClipBounds& clip_bounds) const;

 private:
  Asset asset_;
  std::size_t matrices_per_extra_;
  Character lead_;
  Crowd extras_;
  std::vector<Mat3x4> palettes_;
  std::vector<Mat3x4> model_matrices_;
  std::vector<float> channels_;
};

}  // namespace osteon::viewer
