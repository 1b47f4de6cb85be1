#pragma once

#include "import/fbx/container.hpp"
#include "import/fbx/polygon_mesh.hpp"

namespace osteon::fbx {

/// Reads a Geometry node. The result points into it.
PolygonMesh read_geometry(const Node& geometry, const WarningHandler& warn, MeshBudget& budget);

}  // namespace osteon::fbx
