#pragma once

#include <map>
#include <vector>

#include "offline/import/fbx/exporter.hpp"
#include "offline/import/fbx/mesh/polygon_mesh.hpp"
#include "offline/import/fbx/parts.hpp"

namespace osteon::fbx {

/// A Geometry as one Model shows it.
struct MeshInstance {
  const Object& model;
  const Object& geometry;
  std::size_t point_count;
  const WarningHandler& warn;
};

/// Gives bones and weights, and no morph targets. Points that no skin moves follow the Model.
Deformation read_skins(const MeshInstance& mesh, const Hierarchy& hierarchy, MeshBudget& budget);

/// Each shape, an in-between too, is a morph target with a channel of its own.
class BlendShapeReader {
 public:
  BlendShapeReader(const Document& document, MeshBudget& budget, std::vector<RawChannel>& channels)
      : from_blender_(is_from_blender(document)), budget_(budget), channels_(channels) {}

  /// Instances share their channels.
  std::vector<RawMorphTarget> read(const MeshInstance& mesh);

  std::vector<ChannelDriver> take_drivers() { return std::move(drivers_); }

 private:
  void read_channel(const MeshInstance& mesh, const Object& channel,
                    std::vector<RawMorphTarget>& targets);
  RawMorphTarget read_shape(const MeshInstance& mesh, const Node& shape, const std::string& name,
                            std::span<const double> mask_percent);
  ChannelIndex channel_for(const Node& shape, const std::string& name, double rest_percent,
                           ChannelDriver driver);

  bool from_blender_;
  MeshBudget& budget_;
  std::vector<RawChannel>& channels_;
  std::vector<ChannelDriver> drivers_;
  std::map<std::pair<const Object*, const Node*>, ChannelIndex> known_;
};

}  // namespace osteon::fbx
