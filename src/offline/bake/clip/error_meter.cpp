#include "offline/bake/clip/error_meter.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "osteon/clip.hpp"
#include "osteon/pose.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/clip_format.hpp"

namespace osteon {
namespace {

bool has_cubic_track(const RawClip& clip) {
  const auto is_cubic = [](const auto& track) {
    return track.interpolation == Interpolation::kCubic;
  };
  return std::ranges::any_of(clip.joints,
                             [&](const RawJointTracks& t) {
                               return is_cubic(t.translation) || is_cubic(t.rotation) ||
                                      is_cubic(t.scale);
                             }) ||
         std::ranges::any_of(clip.channels, is_cubic, &RawChannelTrack::value);
}

/// About the largest angle that a joint turns by, with its ancestors, between two poses.
double largest_turn(std::span<const RawJoint> joints, const SourcePose& a, const SourcePose& b) {
  std::vector<double> squares(joints.size());
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    const double cosine = std::abs(glm::dot(a.joints[joint].rotation, b.joints[joint].rotation));
    const JointIndex parent = joints[joint].parent;
    squares[joint] = 8 * std::max(0.0, 1 - cosine) + (parent == kNoJoint ? 0 : squares[parent]);
  }
  return std::sqrt(std::ranges::max(squares));
}

/// The joints whose probes the clip may move. The others err alike at all times.
std::vector<std::size_t> find_moving(const Rig& rig, const RawClip& clip) {
  const std::span<const RawJoint> joints = rig.character.joints;
  std::vector<bool> moves(joints.size());
  for (const RawJointTracks& tracks : clip.joints) {
    moves[tracks.joint] =
        varies(tracks.translation) || varies(tracks.rotation) || varies(tracks.scale);
  }
  std::vector<std::size_t> moving;
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    moves[joint] =
        moves[joint] || (joints[joint].parent != kNoJoint && moves[joints[joint].parent]);
    if (moves[joint] || (rig.probes.joints[joint].morphed && !clip.channels.empty())) {
      moving.push_back(joint);
    }
  }
  return moving;
}

/// An upper bound on how far `difference` moves a point within `radius` of the origin.
double shell_error(const glm::dmat4x3& difference, double radius) {
  const auto product = [&](int a, int b) {
    return std::abs(glm::dot(difference[a], difference[b]));
  };
  const glm::dvec3 squares(product(0, 0), product(1, 1), product(2, 2));
  const glm::dvec3 mixed(product(1, 2), product(0, 2), product(0, 1));
  // The largest eigenvalue of a 3x3 Gram matrix is at most its mean plus this much of their spread.
  const double mean = (squares.x + squares.y + squares.z) / 3;
  const double spread = glm::dot(squares - mean, squares - mean) + 2 * glm::dot(mixed, mixed);
  return glm::length(difference[3]) + radius * std::sqrt(mean + std::sqrt(spread * 2 / 3));
}

double box_error(const glm::dmat4x3& difference, const SkinBox& box) {
  double largest = 0;
  for (const double x : {box.min.x, box.max.x}) {
    for (const double y : {box.min.y, box.max.y}) {
      const glm::dvec3 edge = difference[3] + difference[0] * x + difference[1] * y;
      for (const double z : {box.min.z, box.max.z}) {
        const glm::dvec3 corner = edge + difference[2] * z;
        largest = std::max(largest, glm::dot(corner, corner));
      }
    }
  }
  return std::sqrt(largest);
}

}  // namespace

bool hides_joints(const Rig& rig, const RawClip& clip) {
  std::vector<std::span<const Vec3>> scales;
  scales.reserve(rig.character.joints.size());
  for (const RawJoint& joint : rig.character.joints) {
    scales.emplace_back(&joint.rest.scale, 1);
  }
  for (const RawJointTracks& tracks : clip.joints) {
    if (!tracks.scale.values.empty()) {
      scales[tracks.joint] = tracks.scale.values;
    }
  }
  for (std::size_t joint = 0; joint < scales.size(); ++joint) {
    for (const Vec3& scale : scales[joint]) {
      if (glm::any(glm::lessThan(glm::abs(to_glm(scale)), rig.probes.least_scales[joint]))) {
        return true;
      }
    }
  }
  return false;
}

ErrorMeter::ErrorMeter(const Rig& rig, const RawClip& clip, std::span<const Knot> corners,
                       const Tolerance& root_error, View view)
    : rig_(rig),
      clip_(clip),
      view_(view),
      rest_(rest_pose(rig.character)),
      moving_(find_moving(rig, clip)),
      all_(rest_.joints.size()) {
  choose_times(corners);
  std::iota(all_.begin(), all_.end(), std::size_t{0});
  const std::size_t max_kept_matrices = std::size_t{1} << (view == View::kAsPlayed ? 22 : 20);
  const std::size_t joints = rest_.joints.size();
  std::vector<double> scales(joints);
  std::vector<double> distances(joints);
  for (std::size_t index = 0; index < times_.size(); ++index) {
    Expected expected = expected_at(index);
    for (std::size_t slot = 0; const std::size_t joint : joints_at(index)) {
      const glm::dmat4x3& matrix = expected.model[slot++];
      scales[joint] = std::max(scales[joint], largest_scale(glm::dmat3(matrix)));
      distances[joint] = std::max(distances[joint], glm::length(matrix[3]));
    }
    if (expected_.size() * (1 + moving_.size() + rest_.channels.size()) < max_kept_matrices) {
      expected_.push_back(std::move(expected));
    }
  }
  for (std::size_t joint = 0; joint < joints; ++joint) {
    // The shell is fixed to the joint at its rest scale, unless that all but hides the joint.
    const double scale = std::max(rig.probes.rest_scales[joint], scales[joint] / 10);
    const SkinBox& box = rig.probes.joints[joint];
    shell_radii_.push_back(scale > 0 ? rig.probes.shell_radius / scale : 0);
    const double reach = scales[joint] * std::max(box.reach(), shell_radii_.back());
    const double angle = 3 * std::numeric_limits<float>::epsilon() + root_error.angle;
    overhead_.push_back(angle * (distances[joint] + reach) + root_error.distance);
    if (box.morphed && rig.probes.rest_scales[joint] > 0) {
      morph_scale_ = std::max(morph_scale_, scales[joint] / rig.probes.rest_scales[joint]);
    }
  }
}

SourcePose ErrorMeter::source_pose(double time, Side side) const {
  SourcePose pose = rest_;
  apply_clip(clip_, time, side, pose);
  return pose;
}

ErrorMeter::Expected ErrorMeter::expected_at(std::size_t index) const {
  SourcePose pose = source_pose(times_[index]);
  std::vector<std::pair<JointIndex, glm::dvec3>> raises;
  for (std::size_t joint = 0; view_ == View::kUnhidden && joint < pose.joints.size(); ++joint) {
    glm::dvec3& scale = pose.joints[joint].scale;
    const glm::dvec3& least = rig_.probes.least_scales[joint];
    const glm::dvec3 raised =
        glm::max(glm::abs(scale), least) * (glm::step(0.0, scale) * 2.0 - 1.0);
    if (raised != scale) {
      raises.emplace_back(joint, raised - scale);
      scale = raised;
    }
  }
  const std::vector<glm::dmat4> model = model_matrices(rig_.character.joints, pose);
  std::vector<glm::dmat4x3> kept(joints_at(index).size());
  std::ranges::transform(joints_at(index), kept.begin(),
                         [&](std::size_t joint) { return glm::dmat4x3(model[joint]); });
  return {std::move(kept), std::move(pose.channels), std::move(raises)};
}

void ErrorMeter::choose_times(std::span<const Knot> corners) {
  // Between keys, errors blend and turn with the joints: smoothly, so a few looks find the peak.
  constexpr double kMaxTurnRadians = 0.2;
  constexpr double kMaxParts = 32;
  const double min_parts = has_cubic_track(clip_) ? 4 : 2;
  SourcePose before = source_pose(0);
  double start = 0;
  for (const Knot& corner : corners) {
    SourcePose after = source_pose(corner.time, corner.side);
    if (corner.time > start) {
      const double turn = largest_turn(rig_.character.joints, before, after);
      const auto parts = static_cast<int>(
          std::min(kMaxParts, std::max(min_parts, std::ceil(turn / kMaxTurnRadians))));
      for (int part = 1; part < parts; ++part) {
        is_between_.resize(times_.size());
        is_between_.push_back(true);
        times_.push_back(static_cast<float>(std::lerp(start, corner.time, 1.0 * part / parts)));
      }
    }
    const auto time = static_cast<float>(corner.time);
    times_.push_back(corner.side == Side::kBefore ? std::nextafter(time, 0.0F) : time);
    start = corner.time;
    before = std::move(after);
  }
  is_between_.resize(times_.size());
}

double ErrorMeter::probe_error(std::size_t joint, const glm::dmat4x3& difference,
                               double morph_error) const {
  const double error = shell_error(difference, shell_radii_[joint]);
  const SkinBox& box = rig_.probes.joints[joint];
  return box.empty()
             ? error
             : std::max(error, box_error(difference, box) + (box.morphed ? morph_error : 0));
}

void ErrorMeter::cover_arcs(const std::array<Look, 3>& looks, std::span<double> errors) const {
  const auto& [before, middle, after] = looks;
  const double morph_error = std::max({before.morph_error, middle.morph_error, after.morph_error});
  for (const std::size_t joint : moving_) {
    if (middle.errors[joint] + (before.errors[joint] + after.errors[joint]) / 4 > errors[joint]) {
      // A parabola through three looks stays within the hull of them and these two points.
      const glm::dmat4x3 slope = (after.differences[joint] - before.differences[joint]) * 0.25;
      errors[joint] = std::max(
          {errors[joint], probe_error(joint, middle.differences[joint] - slope, morph_error),
           probe_error(joint, middle.differences[joint] + slope, morph_error)});
    }
  }
}

std::vector<double> ErrorMeter::measure(const Bytes& baked) const {
  const Clip clip = Access::make<Clip>(*reinterpret_cast<const format::Clip*>(baked.data()));
  const Pose pose = Pose::create(rig_.skeleton).value();
  std::vector<Mat3x4> model(rest_.joints.size());
  std::vector<double> errors(model.size());
  Expected recomputed;
  std::array<Look, 3> looks;  // The latest is last.
  looks.fill({std::vector<glm::dmat4x3>(model.size()), errors});
  for (std::size_t index = 0; index < times_.size(); ++index) {
    const Expected& expected =
        index < expected_.size() ? expected_[index] : recomputed = expected_at(index);
    // Only the scalar kernels give the same bits on every processor, as the file must have.
    const Status sampled = sample(clip, times_[index], pose, Simd::kScalar);
    for (const auto& [joint, raise] : expected.raises) {
      Transform local = pose.get(joint);
      local.scale = from_glm(to_glm(local.scale) + raise);
      pose.set(joint, local);
    }
    if (!sampled.ok() || !local_to_model(rig_.skeleton, pose, model, Simd::kScalar).ok()) {
      throw Error("the runtime refused the baked clip");
    }
    std::ranges::rotate(looks, looks.begin() + 1);
    auto& [differences, look_errors, morph_error] = looks.back();
    morph_error = 0;
    for (std::size_t channel = 0; channel < expected.channels.size(); ++channel) {
      morph_error += std::abs(pose.channels()[channel] - expected.channels[channel]) *
                     rig_.probes.morph_reach[channel] * morph_scale_;
    }
    for (std::size_t slot = 0; const std::size_t joint : joints_at(index)) {
      differences[joint] = glm::dmat4x3(to_glm(model[joint])) - expected.model[slot++];
      look_errors[joint] = probe_error(joint, differences[joint], morph_error);
      if (!std::isfinite(look_errors[joint])) {
        throw Error("its poses are too large for 32-bit floats");
      }
      errors[joint] = std::max(errors[joint], look_errors[joint]);
    }
    if (index > 0 && is_between_[index - 1]) {
      cover_arcs(looks, errors);
    }
  }
  std::ranges::transform(errors, overhead_, errors.begin(), std::plus());
  return errors;
}

}  // namespace osteon
