#include "offline/bake/clip/probes.hpp"

#include <algorithm>
#include <cmath>

#include "offline/raw/influences.hpp"
#include "offline/raw/source_pose.hpp"

namespace osteon {
namespace {

/// For each channel, the largest weight of either sign that a clip or a user is likely to set.
std::vector<double> largest_weights(const RawCharacter& character) {
  std::vector<double> weights;
  weights.reserve(character.channels.size());
  for (const RawChannel& channel : character.channels) {
    weights.push_back(std::max(1.0F, std::abs(channel.rest)));
  }
  for (const RawClip& clip : character.clips) {
    for (const RawChannelTrack& track : clip.channels) {
      for (const double weight : track.value.values) {
        weights[track.channel] = std::max(weights[track.channel], std::abs(weight));
      }
    }
  }
  return weights;
}

/// A joint is shown at its rest scale. If that hides it, it is shown as large as any clip makes it.
std::vector<glm::dvec3> find_least_scales(const RawCharacter& character) {
  constexpr double kHiding = 2e-3;
  std::vector<glm::dvec3> scales(character.joints.size(), glm::dvec3(0));
  for (const RawClip& clip : character.clips) {
    for (const RawJointTracks& tracks : clip.joints) {
      for (const Vec3& key : tracks.scale.values) {
        scales[tracks.joint] = glm::max(scales[tracks.joint], glm::abs(to_glm(key)));
      }
    }
  }
  for (std::size_t joint = 0; joint < scales.size(); ++joint) {
    const glm::dvec3 rest = glm::abs(to_glm(character.joints[joint].rest.scale));
    for (int axis = 0; axis < 3; ++axis) {
      double& scale = scales[joint][axis];
      scale = rest[axis] > kHiding ? rest[axis] : std::max(rest[axis], scale);
      scale = (scale > 0 ? scale : 1) / 2;
    }
  }
  return scales;
}

void add_mesh(const RawMesh& mesh, std::span<const double> weights, Probes& probes) {
  std::vector<glm::dmat4> offsets;
  std::vector<double> offset_scales;
  double to_model = 0;
  for (const RawBone& bone : mesh.bones) {
    offsets.push_back(to_glm(bone.offset));
    offset_scales.push_back(largest_scale(offsets.back()));
    to_model = std::max(to_model, offset_scales.back() * probes.rest_scales[bone.joint]);
  }
  std::vector<double> morph_travel(mesh.positions.size());
  for (const RawMorphTarget& target : mesh.morph_targets) {
    double longest = 0;
    for (std::size_t index = 0; index < target.vertices.size(); ++index) {
      const double length = glm::length(to_glm(target.position_deltas[index]));
      morph_travel[target.vertices[index]] += length * weights[target.channel];
      longest = std::max(longest, length);
    }
    probes.morph_reach[target.channel] += longest * to_model;
  }
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    for (const Influence& influence : influences_of(mesh, vertex)) {
      if (influence.weight > 0) {
        const glm::dvec3 point =
            transform_point(offsets[influence.bone], to_glm(mesh.positions[vertex]));
        const double padding = morph_travel[vertex] * offset_scales[influence.bone];
        SkinBox& box = probes.joints[mesh.bones[influence.bone].joint];
        box = {glm::min(box.min, point - padding), glm::max(box.max, point + padding),
               box.morphed || padding > 0};
      }
    }
  }
}

}  // namespace

double largest_scale(const glm::dmat3& matrix) {
  return std::sqrt(std::max({glm::dot(matrix[0], matrix[0]), glm::dot(matrix[1], matrix[1]),
                             glm::dot(matrix[2], matrix[2])}));
}

Probes find_probes(const RawCharacter& character, double shell_radius) {
  Probes probes{.shell_radius = shell_radius,
                .joints = std::vector<SkinBox>(character.joints.size()),
                .rest_scales = {},
                .least_scales = find_least_scales(character),
                .morph_reach = std::vector<double>(character.channels.size())};
  for (const glm::dmat4& matrix : rest_matrices(character.joints)) {
    probes.rest_scales.push_back(largest_scale(matrix));
  }
  const std::vector<double> weights = largest_weights(character);
  for (const RawMesh& mesh : character.meshes) {
    add_mesh(mesh, weights, probes);
  }
  return probes;
}

}  // namespace osteon
