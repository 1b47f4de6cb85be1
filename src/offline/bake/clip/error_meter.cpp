#include "offline/bake/clip/error_meter.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <numeric>

#include "offline/bake/parallel.hpp"
#include "osteon/pose.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/clip_format.hpp"

namespace osteon {
namespace {

/// How many looks make one thread's piece of work.
constexpr std::size_t kRunLooks = 512;

/// Kernels that give the same bits on every processor, as the file must have.
Simd exact_simd() { return is_supported(Simd::kSse4) ? Simd::kSse4 : Simd::kScalar; }

/// Each joint's largest of the values that `find(begin, end)` gives for runs of `count` looks.
template <class Find>
std::vector<double> largest_of_runs(const Executor& executor, std::size_t count, const Find& find) {
  std::vector<std::vector<double>> runs((count + kRunLooks - 1) / kRunLooks);
  for_each_run(executor, count, kRunLooks, [&](std::size_t begin, std::size_t end) {
    runs[begin / kRunLooks] = find(begin, end);
  });
  std::vector<double> largest = runs.front();
  for (const std::vector<double>& run : runs) {
    std::ranges::transform(largest, run, largest.begin(), std::ranges::max);
  }
  return largest;
}

glm::dmat4x3 subtract(const Mat3x4& a, const glm::dmat4x3& b) {
  const auto column = [&](int index) {
    return glm::dvec3(a.rows[0][index], a.rows[1][index], a.rows[2][index]) - b[index];
  };
  return {column(0), column(1), column(2), column(3)};
}

/// Whether a quick and loose bound shows that `difference` moves no point within `reach` of the
/// origin by more than `limit`.
inline bool is_surely_within(const glm::dmat4x3& difference, double reach, double limit) {
  const glm::dvec3 squares =
      difference[0] * difference[0] + difference[1] * difference[1] + difference[2] * difference[2];
  const double turn = reach * reach * (squares.x + squares.y + squares.z);
  const double shift = glm::dot(difference[3], difference[3]);
  // sqrt(turn) + sqrt(shift) <= limit, with no roots.
  const double room = limit * std::abs(limit) - turn - shift;
  return room >= 0 && 4 * turn * shift <= room * room;
}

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

/// An upper bound on the largest eigenvalue of a symmetric matrix, which is exact if the two
/// largest or the two smallest are equal, as they are for a small turn or a stretch.
double largest_eigenvalue(const glm::dmat3& matrix) {
  const double mean = (matrix[0][0] + matrix[1][1] + matrix[2][2]) / 3;
  const glm::dmat3 rest = matrix - glm::dmat3(mean);
  const double spread = std::sqrt(
      (glm::dot(rest[0], rest[0]) + glm::dot(rest[1], rest[1]) + glm::dot(rest[2], rest[2])) / 6);
  if (spread < 1e-100) {
    return mean;
  }
  // The closed form is 2 cos(2/3 acos(root)), which is concave, and so lies below its tangent.
  const double root = std::sqrt(std::max(0.0, 0.5 + glm::determinant(rest / spread) / 4));
  return mean + spread * std::min(1 + 2 * std::numbers::inv_sqrt3 * root, 2.0);
}

/// An upper bound on how far `difference` moves a point within `radius` of the origin.
double shell_error(const glm::dmat4x3& difference, double radius) {
  const glm::dmat3 linear(difference);
  const glm::dvec3& shift = difference[3];
  return std::sqrt(glm::dot(shift, shift) + 2 * radius * glm::length(shift * linear) +
                   radius * radius * largest_eigenvalue(glm::transpose(linear) * linear));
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
  survey_source(root_error);
}

void ErrorMeter::survey_source(const Tolerance& root_error) {
  // Past this many, working a matrix out again takes little longer than fetching it from memory.
  constexpr std::size_t kMostKeptMatrices = std::size_t{1} << 18;
  expected_.resize(
      std::min(times_.size(), kMostKeptMatrices / (1 + moving_.size() + rest_.channels.size())));
  const std::size_t joints = all_.size();
  // Each joint's largest scale, and then its largest distance from the origin.
  const std::vector<double> sizes =
      largest_of_runs(rig_.executor, times_.size(), [&](std::size_t begin, std::size_t end) {
        std::vector<double> largest(2 * joints);
        SourcePose pose;
        Expected expected;
        for (std::size_t index = begin; index < end; ++index) {
          const bool is_kept = index < expected_.size();
          if (!is_kept && is_between_[index]) {
            continue;
          }
          find_expected(index, pose, expected);
          for (std::size_t slot = 0; const std::size_t joint : joints_at(index)) {
            const glm::dmat4x3& matrix = expected.model[slot++];
            largest[joint] = std::max(largest[joint], largest_scale(glm::dmat3(matrix)));
            largest[joints + joint] = std::max(largest[joints + joint], glm::length(matrix[3]));
          }
          if (is_kept) {
            expected_[index] = expected;
          }
        }
        return largest;
      });
  const Probes& probes = rig_.probes;
  for (std::size_t joint = 0; joint < joints; ++joint) {
    // The shell is fixed to the joint at its rest scale, unless that all but hides the joint.
    const double scale = std::max(probes.rest_scales[joint], sizes[joint] / 10);
    const SkinBox& box = probes.joints[joint];
    shell_radii_.push_back(scale > 0 ? probes.shell_radius / scale : 0);
    reaches_.push_back(std::max(box.reach(), shell_radii_.back()));
    const double farthest = sizes[joints + joint] + sizes[joint] * reaches_.back();
    const double angle = 3 * std::numeric_limits<float>::epsilon() + root_error.angle;
    overhead_.push_back(angle * farthest + root_error.distance);
    if (box.morphed && probes.rest_scales[joint] > 0) {
      morph_scale_ = std::max(morph_scale_, sizes[joint] / probes.rest_scales[joint]);
    }
  }
}

SourcePose ErrorMeter::source_pose(double time, Side side) const {
  SourcePose pose = rest_;
  apply_clip(clip_, time, side, pose);
  return pose;
}

void ErrorMeter::find_expected(std::size_t index, SourcePose& pose, Expected& expected) const {
  auto& [model, channels, raises] = expected;
  pose = rest_;
  apply_clip(clip_, times_[index], Side::kAfter, pose);
  channels = pose.channels;
  raises.clear();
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
  model.resize(all_.size());
  find_model_matrices(rig_.character.joints, pose, model);
  const std::span<const std::size_t> kept = joints_at(index);
  for (std::size_t slot = 0; kept.size() < all_.size() && slot < kept.size(); ++slot) {
    model[slot] = model[kept[slot]];
  }
  model.resize(kept.size());
}

void ErrorMeter::choose_times(std::span<const Knot> corners) {
  // Between keys, errors blend and turn with the joints: smoothly, so a few looks find the peak.
  constexpr double kMaxTurnRadians = 0.2;
  constexpr double kMaxParts = 32;
  const double min_parts = has_cubic_track(clip_) ? 4 : 2;
  std::vector<double> turns(corners.size());
  for_each_run(rig_.executor, corners.size(), kRunLooks, [&](std::size_t begin, std::size_t end) {
    const Knot first = begin > 0 ? corners[begin - 1] : Knot{};
    SourcePose before = source_pose(first.time, first.side);
    for (std::size_t index = begin; index < end; ++index) {
      SourcePose after = source_pose(corners[index].time, corners[index].side);
      turns[index] = largest_turn(rig_.character.joints, before, after);
      before = std::move(after);
    }
  });
  double start = 0;
  for (std::size_t index = 0; const Knot& corner : corners) {
    const double turn = turns[index++];
    if (corner.time > start) {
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
  }
  is_between_.resize(times_.size());
}

double ErrorMeter::probe_error(std::size_t joint, const glm::dmat4x3& difference,
                               double morph_error) const {
  const double shell = shell_error(difference, shell_radii_[joint]);
  if (!std::isfinite(shell + morph_error)) {
    throw Error("its poses are too large for 32-bit floats");
  }
  const SkinBox& box = rig_.probes.joints[joint];
  return box.empty()
             ? shell
             : std::max(shell, box_error(difference, box) + (box.morphed ? morph_error : 0));
}

inline void ErrorMeter::cover(std::size_t joint, const glm::dmat4x3& difference, double morph_error,
                              double& error) const {
  if (!is_surely_within(difference, reaches_[joint], error - morph_error)) {
    error = std::max(error, probe_error(joint, difference, morph_error));
  }
}

void ErrorMeter::cover_arcs(const std::array<Look, 3>& looks, std::span<double> errors) const {
  const auto& [before, middle, after] = looks;
  const double morph_error = std::max({before.morph_error, middle.morph_error, after.morph_error});
  for (const std::size_t joint : moving_) {
    // A parabola through three looks stays within the hull of the outer ones and these two points.
    const glm::dmat4x3 slope = (after.differences[joint] - before.differences[joint]) * 0.25;
    cover(joint, middle.differences[joint] - slope, morph_error, errors[joint]);
    cover(joint, middle.differences[joint] + slope, morph_error, errors[joint]);
  }
}

void ErrorMeter::measure_run(std::span<const std::byte> baked, std::size_t begin, std::size_t end,
                             std::span<double> errors,
                             const std::function<void(float time)>& after_look) const {
  const Clip clip = Access::make<Clip>(*reinterpret_cast<const format::Clip*>(baked.data()));
  const Simd simd = exact_simd();
  const Pose pose = Pose::create(rig_.skeleton).value();
  std::vector<Mat3x4> model(rest_.joints.size());
  SourcePose source;
  Expected recomputed;
  std::array<Look, 3> looks;  // The latest is last.
  looks.fill({std::vector<glm::dmat4x3>(model.size())});
  // The arc that ends at `begin` starts two looks earlier.
  const std::size_t first = begin - std::min<std::size_t>(begin, 2);
  for (std::size_t index = first; index < end; ++index) {
    if (index >= expected_.size()) {
      find_expected(index, source, recomputed);
    }
    const Expected& expected = index < expected_.size() ? expected_[index] : recomputed;
    const Status sampled = sample(clip, times_[index], pose, simd);
    for (const auto& [joint, raise] : expected.raises) {
      Transform local = pose.get(joint);
      local.scale = from_glm(to_glm(local.scale) + raise);
      pose.set(joint, local);
    }
    if (!sampled.ok() || !local_to_model(rig_.skeleton, pose, model, simd).ok()) {
      throw Error("the runtime refused the baked clip");
    }
    std::ranges::rotate(looks, looks.begin() + 1);
    auto& [differences, morph_error] = looks.back();
    morph_error = 0;
    for (std::size_t channel = 0; channel < expected.channels.size(); ++channel) {
      morph_error += std::abs(pose.channels()[channel] - expected.channels[channel]) *
                     rig_.probes.morph_reach[channel] * morph_scale_;
    }
    const bool is_corner = !is_between_[index];
    for (std::size_t slot = 0; const std::size_t joint : joints_at(index)) {
      differences[joint] = subtract(model[joint], expected.model[slot++]);
      if (is_corner) {
        cover(joint, differences[joint], morph_error, errors[joint]);
      }
    }
    after_look(times_[index]);
    if (index >= first + 2 && is_between_[index - 1]) {
      cover_arcs(looks, errors);
      after_look(times_[index - 1]);
    }
  }
}

std::vector<double> ErrorMeter::measure(std::span<const std::byte> baked) const {
  std::vector<double> errors =
      largest_of_runs(rig_.executor, times_.size(), [&](std::size_t begin, std::size_t end) {
        std::vector<double> own(all_.size());
        measure_run(baked, begin, end, own, [](float /*time*/) {});
        return own;
      });
  std::ranges::transform(errors, overhead_, errors.begin(), std::plus());
  return errors;
}

std::vector<ErrorMeter::Excess> ErrorMeter::find_excesses(std::span<const std::byte> baked,
                                                          double limit) const {
  std::vector<double> rooms(overhead_.size());
  std::ranges::transform(overhead_, rooms.begin(), [limit](double own) { return limit - own; });
  std::vector<std::vector<Excess>> runs((times_.size() + kRunLooks - 1) / kRunLooks);
  for_each_run(rig_.executor, times_.size(), kRunLooks, [&](std::size_t begin, std::size_t end) {
    std::vector<double> errors = rooms;
    measure_run(baked, begin, end, errors, [&](float time) {
      for (std::size_t joint = 0; joint < errors.size(); ++joint) {
        if (errors[joint] > rooms[joint]) {
          runs[begin / kRunLooks].push_back(
              {time, static_cast<JointIndex>(joint),
               std::exchange(errors[joint], rooms[joint]) + overhead_[joint]});
        }
      }
    });
  });
  std::vector<Excess> excesses;
  for (const std::vector<Excess>& run : runs) {
    excesses.insert(excesses.end(), run.begin(), run.end());
  }
  return excesses;
}

}  // namespace osteon
