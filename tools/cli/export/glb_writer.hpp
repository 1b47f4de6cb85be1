// An Asset as glTF 2.0. Each `write_` adds members to the document's top-level object.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/export/glb_file.hpp"
#include "osteon/asset.hpp"
#include "osteon/error.hpp"

namespace osteon::cli {

struct GlbNode {
  std::string name{};
  std::optional<std::uint32_t> parent{};
  Transform rest{};
  std::optional<std::uint32_t> mesh{};  ///< Also the index of its skin.
  std::vector<ChannelIndex> morph_channels{};
};

/// Expresses a skeleton with glTF's one way to inherit scale. Node `i` is joint `i`. A scaled joint
/// with a child of another inherit mode also gets a frame node above it, which holds its
/// translation and rotation, and from which that child hangs clear of the scale.
class GlbRig {
 public:
  explicit GlbRig(const Asset& asset);

  [[nodiscard]] std::vector<GlbNode> nodes() const;
  /// One for each of `nodes()`.
  [[nodiscard]] std::vector<Transform> node_transforms(const ConstPoseView& pose) const;
  [[nodiscard]] bool has_frames() const { return node_count_ > skeleton_.joint_count(); }

 private:
  Skeleton skeleton_;
  std::vector<std::uint32_t> frames_;  ///< Each joint's frame node, which may be its own node.
  std::uint32_t node_count_;
};

struct GlbExport {
  Asset asset;
  WarningHandler warn;
  GlbRig rig{asset};
  std::vector<GlbNode> nodes = rig.nodes();
  std::set<std::string> extensions{};
  std::set<std::string> required_extensions{};
  GlbFile file{};
  JsonWriter json{};

  std::uint32_t add_node(GlbNode node) {
    nodes.push_back(std::move(node));
    return static_cast<std::uint32_t>(nodes.size() - 1);
  }
};

/// The times, in increasing order, between which all of the clip's tracks are linear.
/// A step is two neighbouring floats, because glTF allows no time twice.
std::vector<float> linear_times(const Clip& clip);

Pose make_pose(const Skeleton& skeleton);
std::vector<float> unit_length(std::vector<float> numbers);

void write_materials(GlbExport& glb);
/// Also adds the nodes that meshes and skins need.
void write_meshes(GlbExport& glb);
void write_animations(GlbExport& glb);

/// The bytes of a GLB file. `warn` is told of all that glTF cannot hold.
std::string to_glb(const Asset& asset, const WarningHandler& warn);

}  // namespace osteon::cli
