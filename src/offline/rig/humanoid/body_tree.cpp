#include "offline/rig/humanoid/body_tree.hpp"

#include <algorithm>

#include "offline/raw/influences.hpp"
#include "offline/raw/names.hpp"
#include "offline/raw/source_pose.hpp"

namespace osteon {

BodyTree::BodyTree(const RawCharacter& character) : nodes_(character.joints.size()) {
  const std::vector<glm::dmat4> models = rest_matrices(character.joints);
  const bool has_roles = std::ranges::any_of(
      character.joints, [](const RawJoint& joint) { return !joint.role.empty(); });
  for (std::size_t joint = 0; joint < nodes_.size(); ++joint) {
    BodyNode& node = nodes_[joint];
    node.name = character.joints[joint].name;
    node.meaning = meaning_of(has_roles ? std::string_view(character.joints[joint].role)
                                        : std::string_view(node.name));
    node.parent = character.joints[joint].parent;
    node.position = models[joint][3];
  }
  const std::vector<std::size_t> twins = twins_by_name(names_of(character.joints));
  for (std::size_t joint = 0; joint < nodes_.size(); ++joint) {
    nodes_[joint].has_twin = twins[joint] != joint;
  }
  weigh_skin(character, models);
  link();
  if (has_skin_) {
    adopt_detached_ends(character);
    link();
  }
}

void BodyTree::weigh_skin(const RawCharacter& character, std::span<const glm::dmat4> models) {
  std::vector<bool> has_children(nodes_.size());
  for (const BodyNode& node : nodes_) {
    if (node.parent != kNoJoint) {
      has_children[node.parent] = true;
    }
  }
  std::vector<bool> is_mesh_node(nodes_.size());
  for (const RawMesh& mesh : character.meshes) {
    if (mesh.influences_per_vertex == 0) {
      is_mesh_node[mesh.bones[0].joint] = true;
    }
  }
  // A rigid mesh's node only holds it for the joint above, unless it is the pivot of other nodes.
  const auto is_holder = [&](JointIndex joint, const glm::dvec3& centre) {
    const BodyNode& node = nodes_[joint];
    return is_mesh_node[joint] &&
           (!has_children[joint] || (node.parent != kNoJoint &&
                                     glm::distance(node.position, centre) >
                                         4 * glm::distance(nodes_[node.parent].position, centre)));
  };
  for (const RawMesh& mesh : character.meshes) {
    std::vector<glm::dvec4> sums(mesh.bones.size(), glm::dvec4(0));
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      for (const Influence& each : influences_of(mesh, vertex)) {
        sums[each.bone] += glm::dvec4(to_glm(mesh.positions[vertex]), 1) * to_glm(each.weight);
      }
    }
    for (std::size_t bone = 0; bone < sums.size(); ++bone) {
      JointIndex owner = mesh.bones[bone].joint;
      const glm::dvec3 sum = models[owner] * to_glm(mesh.bones[bone].offset) * sums[bone];
      while (mesh.influences_per_vertex == 0 && owner != kNoJoint &&
             is_holder(owner, sum / sums[bone].w)) {
        owner = nodes_[owner].parent;
      }
      if (owner != kNoJoint) {
        nodes_[owner].skin_weight += sums[bone].w;
        nodes_[owner].skin_centre += sum;
      }
    }
  }
  // A prop or two on a bare skeleton say nothing about the body.
  constexpr std::ptrdiff_t kFewestSkinJoints = 8;
  has_skin_ = std::ranges::count_if(nodes_, [](const BodyNode& node) {
                return node.skin_weight > 0;
              }) >= kFewestSkinJoints;
  for (BodyNode& node : nodes_) {
    node.skin_centre = node.skin_weight > 0 ? node.skin_centre / node.skin_weight : node.position;
  }
}

void BodyTree::link() {
  for (BodyNode& node : nodes_) {
    node.is_live = false;
    node.reach = 0;
    node.children.clear();
  }
  live_.clear();
  for (std::size_t start = 0; start < nodes_.size(); ++start) {
    if (has_skin_ && nodes_[start].skin_weight <= 0) {
      continue;
    }
    for (auto joint = static_cast<JointIndex>(start); joint != kNoJoint && !nodes_[joint].is_live;
         joint = nodes_[joint].parent) {
      nodes_[joint].is_live = true;
      live_.push_back(joint);
      if (nodes_[joint].parent != kNoJoint) {
        nodes_[nodes_[joint].parent].children.push_back(joint);
      }
    }
  }
  std::ranges::sort(live_);
  for (const JointIndex joint : live_) {
    if (nodes_[joint].parent == kNoJoint) {
      measure_reach(joint);
    }
  }
}

void BodyTree::adopt_detached_ends(const RawCharacter& character) {
  for (const JointIndex limb : live_) {
    const BodyNode& node = nodes_[limb];
    if (!node.children.empty() || node.parent == kNoJoint) {
      continue;
    }
    // The bone ends at its end marker, or else about as far beyond its skin's centre as it starts.
    glm::dvec3 tip = 2.0 * node.skin_centre - node.position;
    for (std::size_t child = limb; child < nodes_.size(); ++child) {
      if (character.joints[child].parent == limb && nodes_[child].meaning.is_helper) {
        tip = nodes_[child].position;
      }
    }
    double nearest = 0.6 * glm::distance(tip, node.position);
    JointIndex found = kNoJoint;
    for (const JointIndex end : live_) {
      const double gap = glm::distance(nodes_[end].position, tip);
      if (gap < nearest && could_end(limb, end)) {
        nearest = gap;
        found = end;
      }
    }
    if (found != kNoJoint) {
      nodes_[found].parent = limb;
    }
  }
}

bool BodyTree::could_end(JointIndex limb, JointIndex end) const {
  if (nodes_[end].skin_weight <= 0 || contains(end, limb)) {
    return false;
  }
  const JointIndex top = fork(end, limb);
  const JointPath controls = path(top, nodes_[end].parent);
  const double bone = distance(limb, end);
  // Only controls hold it, from beyond the limb, and it is small beside that limb.
  return path(top, limb).size() >= 3 && nodes_[end].reach < 1.5 * bone &&
         bone < 2 * distance(nodes_[limb].parent, limb) &&
         std::ranges::none_of(
             controls, [&](JointIndex each) { return nodes_[each].skin_weight > 0; });
}

void BodyTree::measure_reach(JointIndex joint) {
  JointPath order{joint};
  for (std::size_t at = 0; at < order.size(); ++at) {
    const JointPath& children = nodes_[order[at]].children;
    order.insert(order.end(), children.begin(), children.end());
  }
  for (; order.size() > 1; order.pop_back()) {
    const BodyNode& node = nodes_[order.back()];
    double& reach = nodes_[node.parent].reach;
    reach = std::max(reach, node.reach + distance(node.parent, order.back()));
  }
}

glm::dvec3 BodyTree::offset(JointIndex from, JointIndex to) const {
  return nodes_[to].position - nodes_[from].position;
}

double BodyTree::distance(JointIndex a, JointIndex b) const { return glm::length(offset(a, b)); }

glm::dvec3 BodyTree::midpoint(JointIndex a, JointIndex b) const {
  return 0.5 * (nodes_[a].position + nodes_[b].position);
}

bool BodyTree::contains(JointIndex top, JointIndex joint) const {
  while (joint != kNoJoint && joint != top) {
    joint = nodes_[joint].parent;
  }
  return joint != kNoJoint;
}

JointIndex BodyTree::fork(JointIndex a, JointIndex b) const {
  const JointPath first = path(kNoJoint, a);
  const auto shared = std::ranges::mismatch(first, path(kNoJoint, b)).in1;
  return shared == first.begin() ? kNoJoint : shared[-1];
}

JointPath BodyTree::path(JointIndex top, JointIndex bottom) const {
  JointPath joints;
  for (; bottom != top && bottom != kNoJoint; bottom = nodes_[bottom].parent) {
    joints.push_back(bottom);
  }
  std::ranges::reverse(joints);
  return joints;
}

JointPath BodyTree::longest_path(JointIndex top) const {
  JointPath joints{top};
  while (!nodes_[joints.back()].children.empty()) {
    const JointIndex joint = joints.back();
    joints.push_back(std::ranges::max(nodes_[joint].children, {}, [&](JointIndex child) {
      return std::pair(!nodes_[child].meaning.is_helper,
                       nodes_[child].reach + distance(joint, child));
    }));
  }
  return joints;
}

std::string BodyTree::names(const JointPath& joints) const {
  constexpr std::size_t kMost = 12;
  std::string text;
  for (std::size_t at = 0; at < std::min(joints.size(), kMost); ++at) {
    text += (at == 0 ? "'" : ", '") + nodes_[joints[at]].name + "'";
  }
  return joints.size() > kMost ? text + " and others" : text;
}

}  // namespace osteon
