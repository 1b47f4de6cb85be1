// An Asset as glTF 2.0. Each `write_` adds to the document's lists.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "offline/export/glb_file.hpp"
#include "osteon/asset.hpp"
#include "osteon/error.hpp"
#include "osteon/pose_op.hpp"

namespace osteon::glb {

struct Node {
  std::string name{};
  std::optional<std::uint32_t> parent{};
  Transform rest{};
  std::optional<std::uint32_t> mesh{};  ///< Also the index of its skin.
  std::vector<ChannelIndex> morph_channels{};
  std::optional<std::uint32_t> asset_mesh{};
  bool has_visibility = false;  ///< Its mesh is hidden at rest or in a clip.
};

/// Expresses a skeleton with glTF's one way to inherit scale. Node `i` is joint `i`. A scaled joint
/// with a child of another inherit mode also gets a frame node above it, which holds its
/// translation and rotation, and from which that child hangs clear of the scale.
class NodeRig {
 public:
  explicit NodeRig(const Asset& asset);

  [[nodiscard]] std::vector<Node> nodes() const;
  /// One for each of `nodes()`.
  [[nodiscard]] std::vector<Transform> node_transforms(const ConstPoseView& pose) const;
  [[nodiscard]] bool has_frames() const { return node_count_ > skeleton_.joint_count(); }

 private:
  Skeleton skeleton_;
  std::vector<std::uint32_t> frames_;  ///< Each joint's frame node, which may be its own node.
  std::uint32_t node_count_;
};

struct Export {
  Asset asset;
  WarningHandler warn;  ///< Never empty.
  NodeRig rig{asset};
  std::vector<Node> nodes = rig.nodes();
  std::set<std::string> extensions{};
  std::set<std::string> required_extensions{};
  File file{};
  std::optional<std::uint32_t> root_motion_node{};

  std::uint32_t add_node(Node node) {
    nodes.push_back(std::move(node));
    return static_cast<std::uint32_t>(nodes.size() - 1);
  }
};

/// The times, in increasing order, between which all of the clip's tracks are linear.
/// A step is two neighbouring floats, because glTF allows no time twice.
std::vector<float> linear_times(const Clip& clip);

inline std::vector<float> xyz(const auto& vector) { return {vector.x, vector.y, vector.z}; }
std::vector<float> unit_length(std::vector<float> numbers);

void write_materials(Export& glb);
/// Also adds the nodes that meshes and skins need.
void write_meshes(Export& glb);
void write_animations(Export& glb);

/// Puts a node above the skeleton, if a clip has root motion.
void add_root_motion_node(Export& glb);
/// Whether a mesh shows at its own level of detail.
bool shows(const Asset& asset, std::uint32_t mesh, std::span<const PoseOp> ops = {});
/// Adds a clip's root motion, visibility, events and foot markers to its animation.
void write_playback(const Clip& clip, Export& glb, Json& animation);

}  // namespace osteon::glb
