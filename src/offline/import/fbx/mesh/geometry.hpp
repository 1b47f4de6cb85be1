#pragma once

#include "offline/import/fbx/mesh/polygon_mesh.hpp"
#include "offline/import/fbx/syntax/container.hpp"

namespace osteon::fbx {

/// Reads a Geometry node. The result points into it.
PolygonMesh read_geometry(const Node& geometry, const WarningHandler& warn, MeshBudget& budget);

}  // namespace osteon::fbx
