#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <fmt/format.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <optional>
#include <utility>

#include "offline/import/assimp/completeness.hpp"
#include "offline/import/assimp/directx.hpp"
#include "offline/import/assimp/files.hpp"
#include "offline/import/assimp/scene.hpp"
#include "offline/import/collada/archive.hpp"
#include "offline/import/collada/collada.hpp"
#include "offline/import/text.hpp"

namespace osteon {
namespace assimp {
namespace {

[[noreturn]] void fail(const Assimp::Importer& importer, std::string_view format) {
  const std::string_view cause = importer.GetErrorString();
  if (format.empty() || !importer.IsExtensionSupported(std::string(format))) {
    throw Error("this is not a model in any format that osteon reads");
  }
  if (cause == "std::bad_alloc") {
    throw Error("it asks for more memory than there is; a count in it is probably corrupt");
  }
  throw Error(fmt::format("the file is cut short, corrupt or not a {} file that osteon reads ({})",
                          format, cause.substr(0, std::min<std::size_t>(cause.find('\n'), 160))));
}

/// Assimp's own validation refuses files with no mesh, and its triangulation trusts the indices.
void check_faces(const aiScene& scene, std::string_view format) {
  for (const aiMesh* mesh : items(scene.mMeshes, scene.mNumMeshes)) {
    const std::size_t vertices = items(mesh->mVertices, mesh->mNumVertices).size();
    for (const aiFace& face : items(mesh->mFaces, mesh->mNumFaces)) {
      // An .x file has no lines, but Assimp makes one of a triangle by dropping a bad index.
      if ((format == ".x" && face.mNumIndices < 3) ||
          std::ranges::any_of(items(face.mIndices, face.mNumIndices),
                              [&](unsigned int index) { return index >= vertices; })) {
        throw Error(fmt::format("mesh '{}': a vertex index is out of range", mesh->mName.C_Str()));
      }
    }
  }
}

const aiScene& load_scene(const ModelFile& file, std::string_view format, std::string_view content,
                          Assimp::Importer& importer) {
  // Assimp picks its reader by the extension, and finds companion files by the stem.
  const std::string name = to_utf8(file.path.stem()) + std::string(format);
  auto* const folder = new ModelFolder(file, name, content);
  importer.SetIOHandler(folder);  // Takes ownership.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);

  const aiScene* scene = importer.ReadFile(name, 0);
  folder->rethrow_interruption();
  folder->refuse_lost_motion();
  if (!scene && format == ".x" && importer.GetErrorString() == std::string_view("No root node")) {
    const std::string framed = with_hidden_frame(content);
    scene = importer.ReadFileFromMemory(framed.data(), framed.size(), 0, "x");
  }
  if (scene) {
    check_faces(*scene, format);
    scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
  }
  if (!scene || !scene->mRootNode) {
    fail(importer, format);
  }
  folder->warn_of_failures();
  return *scene;
}

}  // namespace
}  // namespace assimp

RawCharacter read_with_assimp(const ModelFile& file, std::string_view format) {
  std::string_view content = without_byte_order_mark(as_text(file.bytes));
  std::optional<assimp::ColladaDocument> collada;
  std::string prepared;
  std::optional<assimp::ColladaArchive> archive;
  if (format == ".zae") {
    content = prepared = archive.emplace(as_text(file.bytes)).document();
    format = ".dae";
  }
  if (format == ".gltf" && content.starts_with("glTF")) {
    format = ".glb";
  } else if (format == ".dae") {
    content = collada.emplace(content).text_for_assimp();
  } else if (format == ".x") {
    content.remove_prefix(content.find_first_not_of(kWhitespace));
    assimp::check_directx_ends(content);
  } else if (format == ".md5mesh" || format == ".md5anim") {
    content = prepared = assimp::prepare_md5(content);
  }

  Assimp::Importer importer;
  assimp::Job job{file, format, assimp::load_scene(file, format, content, importer)};
  job.archive = archive ? &*archive : nullptr;
  if (format == ".fbx") {
    file.warn("Assimp drops FBX pivots, curve tangents and in-between shapes; poses may be off");
  }
  assimp::read_hierarchy(job);
  if (format == ".x" && job.nodes.empty()) {
    assimp::add_loose_joints(job);
  }
  if (collada) {
    assimp::find_collada_shapes(*collada, job);
  }
  // Assimp invents a stick figure for an .md5anim file, whatever it is told.
  if (job.scene.HasMeshes() && format != ".md5anim") {
    assimp::read_materials(job);
    assimp::read_meshes(job);
  }
  if (collada) {
    assimp::read_collada_clips(*collada, job);
    collada->restore_names(job.character);
  } else {
    assimp::read_clips(job);
  }
  for (RawClip& clip : job.character.clips) {
    if (clip.name.empty()) {
      clip.name = to_utf8(file.path.stem());
    }
  }
  change_basis(job.basis, job.character);
  return std::move(job.character);
}

}  // namespace osteon
