// The exporters turn a baked character back into a file that other programs read: glTF for the
// whole character with its clips, and OBJ for one pose. They show what the game will play, error
// included, so use them to check a result and keep the artist's file as the source.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "osteon/asset.hpp"
#include "osteon/character.hpp"
#include "osteon/error.hpp"
#include "osteon/export.hpp"

namespace osteon {

/// The bytes of a GLB file, right-handed, Y up and in metres whatever the asset's space. Root
/// motion moves a node above the skeleton, and events and foot markers are in each animation's
/// `extras`, from which `import_model` reads them back. `on_warning` is told of all that glTF
/// cannot hold. Throws an Error if the file would pass 4 GB.
OSTEON_API std::vector<std::byte> export_glb(const Asset& asset,
                                             const WarningHandler& on_warning = {});
/// The same as one .gltf file of JSON, with its buffer inside.
OSTEON_API std::vector<std::byte> export_gltf(const Asset& asset,
                                              const WarningHandler& on_warning = {});

/// One mesh's skinned vertices, in model space.
struct PosedMesh {
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};  ///< Empty if the mesh has none.
};

/// Skins each mesh of `asset` in the pose of `character`, which was made from it.
OSTEON_API std::vector<PosedMesh> skin_meshes(const Asset& asset, const Character& character);

/// The bytes of a Wavefront OBJ file with an object for each visible mesh, or with the bones as
/// lines if there is none. `meshes` are those of `skin_meshes`, or the same from a GPU. Throws an
/// Error if they or `character` do not fit the asset.
OSTEON_API std::vector<std::byte> export_obj(const Asset& asset, const Character& character,
                                             std::span<const PosedMesh> meshes);

}  // namespace osteon
