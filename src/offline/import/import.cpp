#include "osteon/import.hpp"

#include <fmt/format.h>

#include "offline/import/format.hpp"
#include "offline/import/frames.hpp"
#include "offline/import/input.hpp"
#include "offline/import/mesh/morph_normals.hpp"
#include "offline/import/mesh/normals.hpp"
#include "offline/import/mesh/tangents.hpp"
#include "offline/import/mesh/vertices.hpp"
#include "offline/import/mesh/weights.hpp"
#include "offline/import/mesh/winding.hpp"
#include "offline/import/nodes.hpp"
#include "offline/import/reader.hpp"
#include "offline/import/resources.hpp"

namespace osteon {
namespace {

void remove_empty_meshes(const WarningHandler& warn, std::vector<RawMesh>& meshes) {
  std::erase_if(meshes, [&](const RawMesh& mesh) {
    if (mesh.indices.empty()) {
      warn(fmt::format("mesh '{}' has no triangles and is left out", mesh.name));
    }
    return mesh.indices.empty();
  });
}

/// The texture coordinates that the mesh's normal map uses, or else the first.
std::size_t tangent_uv_set(const RawMesh& mesh, const RawCharacter& character) {
  if (mesh.material == kNoMaterial) {
    return 0;
  }
  const std::size_t set = character.materials[mesh.material].surface.normal_texture.uv_set;
  return set < mesh.uv_sets.size() ? set : 0;
}

/// glTF prescribes flat shading for a mesh that has no normals, and no change of them for a morph
/// target that has none.
void finish_geometry(bool is_gltf, RawCharacter& character) {
  for (RawMesh& mesh : character.meshes) {
    remove_unused_vertices(mesh);
    if (mesh.normals.empty()) {
      generate_normals(is_gltf ? Shading::kFlat : Shading::kSmooth, mesh);
    } else {
      repair_normals(mesh);
      if (!is_gltf) {
        generate_morph_normals(mesh);
      }
    }
    if (mesh.tangents.empty() && !mesh.uv_sets.empty()) {
      generate_tangents(tangent_uv_set(mesh, character), mesh);
    }
  }
  reverse_mirrored_triangles(character);
}

RawCharacter read_format(const ModelFile& file, std::string_view format, Importer importer) {
  if (importer == Importer::kAssimp) {
    return read_with_assimp(file, format);
  }
  if (format == ".fbx") {
    return read_fbx(file);
  }
  if (format == ".gltf") {
    return read_gltf(file);
  }
  if (format == ".iqm") {
    return read_iqm(file);
  }
  return format == ".bvh" ? read_bvh(file) : read_with_assimp(file, format);
}

RawCharacter read_and_finish(const ModelFile& file, const ImportOptions& options) {
  const std::string format = identify_format(file);
  const bool is_gltf = format == ".gltf";
  RawCharacter character = read_format(file, format, options.importer);
  mark_mesh_nodes(character);
  name_channel_owners(character);
  remove_empty_meshes(file.warn, character.meshes);
  group_detail_by_name(character);
  drop_idle_visibility(character);
  for (RawMesh& mesh : character.meshes) {
    repair_weights(file.warn, mesh);
  }
  validate(character);
  if (is_gltf && !options.exact_curves) {
    std::ranges::for_each(character.clips, straighten_frames);
  }
  finish_geometry(is_gltf, character);
  change_basis(options.correction, character);
  if (options.correction.scale > 1) {
    validate(character);  // A length may have overflowed.
  }
  limit_weights(options.max_influences, file.warn, character);
  return character;
}

}  // namespace

RawCharacter import_model(const InputFile& file, const ImportOptions& options) {
  const InputBytes content(file, kMaxFileBytes);
  const WarningHandler warn = warnings_about(file.path, options.on_warning);
  const ModelFile model{.path = file.path,
                        .bytes = content.bytes(),
                        .warn = warn,
                        .allow_outside_files = options.allow_outside_files,
                        .on_file_read = options.on_file_read,
                        .companions = file.bytes ? &file.companions : nullptr,
                        .exact_curves = options.exact_curves};
  return naming_file(file.path, [&] { return read_and_finish(model, options); });
}

RigMap read_rig_map(const InputFile& file, const RawCharacter& source, const RawCharacter& target) {
  const std::string text = read_text(file);
  return naming_file(file.path, [&] { return parse_rig_map(text, source, target); });
}

}  // namespace osteon
