#include "offline/bake/clip/limb_quantizer.hpp"

#include <algorithm>
#include <cmath>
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

/// For each key, the rotation from the wanted one to the decoded one.
std::vector<glm::dquat> find_drifts(std::span<const glm::dvec4> wanted,
                                    const QuantizedCurve& fields) {
  std::vector<glm::dquat> drifts;
  drifts.reserve(wanted.size());
  for (std::size_t key = 0; key < wanted.size(); ++key) {
    const glm::dquat decoded(fields[3].at(key), fields[0].at(key), fields[1].at(key),
                             fields[2].at(key));
    drifts.push_back(glm::normalize(glm::conjugate(to_quat(wanted[key])) * decoded));
  }
  return drifts;
}

}  // namespace

LimbQuantizer::LimbQuantizer(const RawCharacter& character, const RawClip& clip,
                             const KeyedClip& keys) {
  for (const KeyedStream& stream : keys.streams) {
    for (const KeyedCurve& keyed : stream.curves) {
      links_.push_back({&keyed, &stream, ranges_of(keyed.values), keyed.curve->leverage});
    }
  }
  SourcePose pose = rest_pose(character);
  apply_clip(clip, 0, Side::kAfter, pose);
  link_rotations(character.joints, pose);
  for (std::size_t index = 0; index < links_.size(); ++index) {
    std::size_t level = 0;
    for (auto above = links_[index].above; above; above = links_[*above].above) {
      ++level;
    }
    levels_.resize(std::max(levels_.size(), level + 1));
    levels_[level].push_back(index);
  }
}

void LimbQuantizer::link_rotations(std::span<const RawJoint> joints, const SourcePose& pose) {
  constexpr double kLeastShare = 0.2;
  // For each joint, what a child of it would link to.
  std::vector<Link> offers(joints.size());
  for (std::size_t index = 0; index < links_.size(); ++index) {
    if (curve(index).is_rotation()) {
      offers[curve(index).joint].above = index;
    }
  }
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    const Link parent = joints[joint].parent == kNoJoint ? Link{} : offers[joints[joint].parent];
    Link& offer = offers[joint];
    if (!offer.above) {
      offer = {.above = parent.above, .between = parent.between * pose.joints[joint].rotation};
    } else if (Link& link = links_[*offer.above];
               parent.above && links_[*parent.above].stream == link.stream) {
      link.above = parent.above;
      link.between = parent.between;
      // A hinge takes up errors about its own axis only.
      if (std::min({link.ranges.x, link.ranges.y, link.ranges.z}) > 1e-4) {
        const double whole = curve(*link.above).leverage;
        double& left = links_[*link.above].leverage;
        left = std::clamp(whole - link.keys->curve->leverage, kLeastShare * whole, left);
      }
    }
    if (!is_uniform(pose.joints[joint].scale)) {
      offer.above.reset();
    }
  }
}

std::vector<QuantizedCurve> LimbQuantizer::quantize(std::span<const double> max_steps,
                                                    const Executor& executor) const {
  std::vector<QuantizedCurve> quantized(links_.size());
  std::vector<std::vector<glm::dquat>> drifts(links_.size());
  const auto quantize_link = [&](std::size_t index) {
    const Link& link = links_[index];
    std::vector<glm::dvec4> wanted = link.keys->values;
    std::vector<glm::dvec4> targets = wanted;
    if (link.above) {
      // A component that needs no bits of its own is not given any for this.
      const glm::bvec4 moves = glm::greaterThan(link.ranges, glm::dvec4(max_steps[index]));
      for (std::size_t key = 0; key < wanted.size(); ++key) {
        const glm::dquat undo = glm::conjugate(drifts[*link.above][key] * link.between);
        wanted[key] = to_vector(undo * link.between * to_quat(wanted[key]));
        targets[key] = glm::mix(targets[key], wanted[key], moves);
      }
    }
    keep_steady(*link.keys, targets);
    quantized[index] = osteon::quantize(curve(index), targets, max_steps[index]);
    if (curve(index).is_rotation()) {
      drifts[index] = find_drifts(wanted, quantized[index]);
    }
  };
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    for_each_index(executor, levels_[level].size(),
                   [&](std::size_t slot) { quantize_link(levels_[level][slot]); });
    for (std::size_t slot = 0; level > 0 && slot < levels_[level - 1].size(); ++slot) {
      std::exchange(drifts[levels_[level - 1][slot]], {});
    }
  }
  return quantized;
}

}  // namespace osteon
