#include "offline/bake/clip/limb_quantizer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "offline/bake/parallel.hpp"

namespace osteon {
namespace {

glm::dquat to_quat(const glm::dvec4& v) { return {v.w, v.x, v.y, v.z}; }
glm::dvec4 to_vector(const glm::dquat& q) { return {q.x, q.y, q.z, q.w}; }

/// Only such a scale passes a rotation on unchanged.
bool is_uniform(const glm::dvec3& scale) {
  return glm::distance(scale, glm::dvec3(scale.x)) < 0.1 * std::abs(scale.x);
}

/// Makes `targets` equal wherever the source holds a value, and at the two ends of a loop.
void keep_steady(const KeyedCurve& source, std::span<glm::dvec4> targets) {
  const std::vector<glm::dvec4>& values = source.values;
  for (std::size_t key = 1; key < values.size(); ++key) {
    if (values[key] == values[key - 1]) {
      targets[key] = targets[key - 1];
    }
  }
  const double rounding = 4e-7 * glm::length(values.front());
  if (source.curve->distance(values.front(), values.back()) <= rounding) {
    const glm::dvec4 first = source.curve->near(targets.front(), values.back());
    for (std::size_t key = values.size() - 1; key > 0 && values[key] == values.back(); --key) {
      targets[key] = first;
    }
  }
}

/// Weighted points, by their sums.
struct Cloud {
  double weight = 0;
  glm::dvec3 sum{0};
  glm::dmat3 squares{0};

  /// Adds `share` of the points of `other`, which lie in the space of `local`.
  void add(const Cloud& other, const SourceTransform& local, double share) {
    const glm::dmat3 axes(local.matrix());
    const glm::dvec3& origin = local.translation;
    const glm::dvec3 turned = axes * other.sum;
    const glm::dvec3 moved = turned + origin * other.weight;
    weight += share * other.weight;
    sum += share * moved;
    squares += share * (axes * other.squares * glm::transpose(axes) +
                        glm::outerProduct(moved, origin) + glm::outerProduct(origin, turned));
  }

  /// From a shift of all points to the turn that brings them back best, by least squares. It
  /// counts against a turn that it moves a point at `reach` in any direction.
  [[nodiscard]] glm::dmat3 best_turn(double reach) const {
    const double spread = squares[0][0] + squares[1][1] + squares[2][2] + weight * reach * reach;
    const glm::dmat3 crossing(0, -sum.z, sum.y, sum.z, 0, -sum.x, -sum.y, sum.x, 0);
    return glm::inverse(glm::dmat3(1) - squares / spread) * crossing / spread;
  }
};

glm::dvec4 mean_of(std::span<const glm::dvec4> values) {
  return std::accumulate(values.begin(), values.end(), glm::dvec4(0)) /
         static_cast<double>(values.size());
}

}  // namespace

bool LimbQuantizer::Link::turns_freely() const {
  return std::min({ranges.x, ranges.y, ranges.z}) > 1e-4;
}

LimbQuantizer::LimbQuantizer(const RawCharacter& character, const Probes& probes,
                             const RawClip& clip, const KeyedClip& keys) {
  for (const KeyedStream& stream : keys.streams) {
    for (const KeyedCurve& keyed : stream.curves) {
      links_.push_back({&keyed, &stream, ranges_of(keyed.values), keyed.curve->leverage});
    }
  }
  // A pose that is typical of the clip.
  SourcePose pose = rest_pose(character);
  apply_clip(clip, 0, Side::kAfter, pose);
  std::vector<JointLinks> links(character.joints.size());
  for (Link& link : links_) {
    const Curve& own = *link.keys->curve;
    const glm::dvec4 mean = mean_of(link.keys->values);
    if (own.is_rotation()) {
      links[own.joint].rotation = &link;
      pose.joints[own.joint].rotation = glm::normalize(to_quat(mean));
    } else if (own.is_scale) {
      links[own.joint].scale = &link;
    } else if (own.joint != kNoJoint) {
      links[own.joint].translation = &link;
      pose.joints[own.joint].translation = mean;
    }
  }
  link_joints(character.joints, probes, links, pose);
  aim_rotations(character.joints, probes, links, pose);
  for (std::size_t index = 0; index < links_.size(); ++index) {
    std::size_t level = 0;
    for (auto above = links_[index].path.above; above; above = links_[*above].path.above) {
      ++level;
    }
    levels_.resize(std::max(levels_.size(), level + 1));
    levels_[level].push_back(index);
  }
}

void LimbQuantizer::link_joints(std::span<const RawJoint> joints, const Probes& probes,
                                std::span<const JointLinks> links, const SourcePose& pose) {
  std::vector<Path> paths(joints.size());  // To the space of each joint.
  std::vector<Link*> rotations_above(joints.size());
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    const JointIndex parent = joints[joint].parent;
    Path& path = paths[joint] = parent == kNoJoint ? Path{} : paths[parent];
    Link*& rotation_above = rotations_above[joint] =
        parent == kNoJoint ? nullptr : rotations_above[parent];
    const auto continues = [&](const Link& link) {
      return path.above && links_[*path.above].stream == link.stream;
    };
    const auto append = [&](Link& link) {
      link.path = continues(link) ? path : Path{};
      rotation_above = link.path.above ? rotation_above : nullptr;
      path = {.above = static_cast<std::size_t>(&link - links_.data())};
    };
    const auto [translation, rotation, scale] = links[joint];
    const SourceTransform& local = pose.joints[joint];
    if (translation != nullptr && (!path.above || continues(*translation))) {
      append(*translation);
    } else {
      path.offset += path.rotation * local.translation * path.scale;
    }
    if (rotation == nullptr) {
      path.rotation *= local.rotation;
    } else {
      append(*rotation);
      if (rotation_above != nullptr && rotation->turns_freely()) {
        // What is left is the bone and the shell at its end. A quaternion moves by half the angle.
        const double bone = rotation_above->keys->curve->leverage - rotation->keys->curve->leverage;
        rotation_above->leverage =
            std::min(rotation_above->leverage, std::max(bone, 0.0) + 2 * probes.shell_radius);
      }
      rotation_above = rotation;
    }
    path.scale *= local.scale.x;
    path.is_rigid = path.is_rigid && (scale == nullptr ||
                                      glm::length(scale->ranges) < 0.2 * std::abs(local.scale.x));
    if (!is_uniform(local.scale)) {
      path = {};
    }
  }
}

void LimbQuantizer::aim_rotations(std::span<const RawJoint> joints, const Probes& probes,
                                  std::span<const JointLinks> links, const SourcePose& pose) {
  constexpr double kDamping = 2;                // In shells: shorter bones hardly aim.
  constexpr double kShareBelowFreeJoint = 0.1;  // Such a joint looks after those itself.
  std::vector<Cloud> below(joints.size());
  for (std::size_t joint = joints.size(); joint-- > 0;) {
    Link* const rotation = links[joint].rotation;
    const SourceTransform& local = pose.joints[joint];
    if (rotation != nullptr && below[joint].weight > 0 && is_uniform(local.scale) &&
        probes.rest_scales[joint] > 1e-6) {
      const double reach = kDamping * probes.shell_radius / probes.rest_scales[joint];
      rotation->aim = below[joint].best_turn(reach) / local.scale.x;
    }
    if (const JointIndex parent = joints[joint].parent; parent != kNoJoint) {
      below[parent].add({.weight = 1}, local, 1);
      below[parent].add(below[joint], local,
                        rotation != nullptr && rotation->turns_freely() ? kShareBelowFreeJoint : 1);
    }
  }
}

QuantizedCurve LimbQuantizer::quantize_link(const Link& link, double max_step,
                                            std::span<const Drift> above,
                                            std::vector<Drift>& drifts) {
  const Curve& curve = *link.keys->curve;
  const std::vector<glm::dvec4>& values = link.keys->values;
  const bool is_rotation = curve.is_rotation();
  const glm::dmat3 back = glm::mat3_cast(glm::conjugate(link.path.rotation));
  const double shrinking = link.path.is_rigid ? 1 / link.path.scale : 0;
  // A component that needs no bits of its own is not given any for this.
  const glm::dvec4 moves(glm::greaterThan(link.ranges, glm::dvec4(max_step)));
  std::vector<glm::dvec4> targets = values;
  drifts.resize(values.size());
  for (std::size_t key = 0; key < above.size(); ++key) {
    glm::dvec3 turn = above[key].turn;
    glm::dvec3 shift =
        back * (glm::dvec3(above[key].shift) + glm::cross(turn, link.path.offset)) * shrinking;
    turn = back * turn;
    if (is_rotation) {
      const glm::dquat rotation = to_quat(values[key]);
      const glm::dmat3 axes = glm::mat3_cast(rotation);
      turn = turn * axes;  // By the inverse.
      shift = shift * axes;
      targets[key] += moves * to_vector(rotation * glm::dquat(0, (link.aim * shift - turn) * 0.5));
    } else {
      shift += glm::cross(turn, glm::dvec3(values[key]));
      targets[key] -= moves * glm::dvec4(shift, 0);
    }
    drifts[key] = {turn, shift};
  }
  keep_steady(*link.keys, targets);
  QuantizedCurve fields = osteon::quantize(curve, targets, max_step);
  for (std::size_t key = 0; key < values.size(); ++key) {
    const glm::dvec4 decoded(fields[0].at(key), fields[1].at(key), fields[2].at(key),
                             fields[3].at(key));
    if (is_rotation) {
      const glm::dquat error = glm::conjugate(to_quat(values[key])) * to_quat(decoded);
      drifts[key].turn += glm::dvec3(error.x, error.y, error.z) * (2 / std::max(error.w, 0.1));
    } else {
      drifts[key].shift += glm::dvec3(decoded - values[key]);
    }
  }
  return fields;
}

std::vector<QuantizedCurve> LimbQuantizer::quantize(std::span<const double> max_steps,
                                                    const Executor& executor) const {
  std::vector<QuantizedCurve> quantized(links_.size());
  std::vector<std::vector<Drift>> drifts(links_.size());
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    for_each_index(executor, levels_[level].size(), [&](std::size_t slot) {
      const std::size_t index = levels_[level][slot];
      const std::optional<std::size_t> above = links_[index].path.above;
      quantized[index] =
          quantize_link(links_[index], max_steps[index],
                        above ? drifts[*above] : std::span<const Drift>(), drifts[index]);
    });
    for (std::size_t slot = 0; level > 0 && slot < levels_[level - 1].size(); ++slot) {
      std::exchange(drifts[levels_[level - 1][slot]], {});
    }
  }
  return quantized;
}

}  // namespace osteon
