// Times import_model beside Assimp doing the same work, and measures its peak memory.
#include "osteon/import.hpp"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <functional>
#include <span>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "harness/harness.hpp"

namespace osteon::bench {
namespace {

constexpr std::string_view kUsage = R"(usage: osteon-bench-import MODEL... [--check]

Times the import of each model beside Assimp's, and measures its peak memory.
)";

/// What the two sides must agree on.
struct Content {
  std::size_t triangles = 0;
  bool has_clips = false;
  friend bool operator==(const Content&, const Content&) = default;
};

Content with_osteon(const std::filesystem::path& path) {
  const RawCharacter character = import_model(path, {.max_influences = 4});
  Content content{.has_clips = !character.clips.empty()};
  for (const RawMesh& mesh : character.meshes) {
    content.triangles += mesh.indices.size() / 3;
  }
  return content;
}

std::size_t count_triangles(const aiScene& scene, const aiNode& node) {
  std::size_t count = 0;
  for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
    count += scene.mMeshes[mesh]->mNumFaces;
  }
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
    count += count_triangles(scene, *child);
  }
  return count;
}

Content with_assimp(const std::filesystem::path& path) {
  // glTF's vertices are shared already, so neither side welds them.
  const bool is_gltf = path.extension() == ".glb" || path.extension() == ".gltf";
  const unsigned steps = aiProcess_Triangulate | aiProcess_CalcTangentSpace |
                         aiProcess_LimitBoneWeights | aiProcess_ValidateDataStructure;
  const unsigned welding = aiProcess_JoinIdenticalVertices | aiProcess_GenSmoothNormals;
  const aiScene* scene =
      aiImportFile(path.c_str(), is_gltf ? steps | aiProcess_GenNormals : steps | welding);
  if (scene == nullptr) {
    return {};
  }
  const Content content{count_triangles(*scene, *scene->mRootNode), scene->HasAnimations()};
  aiReleaseImport(scene);
  return content;
}

/// The most memory that a copy of this process holds while it does `work`.
double peak_megabytes(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      work();
    } catch (const Error&) {
      _exit(0);  // The timed run reports it.
    }
    _exit(0);
  }
  rusage usage{};
  if (child < 0 || wait4(child, nullptr, 0, &usage) != child) {
    throw Error("cannot start a process to measure memory");
  }
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

/// Gives a turn fresh pages, as a first import gets. Otherwise only large models would have them.
void release_free_pages() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

void time_import(const std::filesystem::path& path, Case& bench) {
  std::vector<Contender> sides{
      {.name = "osteon", .run = [&] { with_osteon(path); }, .prepare = release_free_pages},
      {.name = "assimp", .run = [&] { with_assimp(path); }, .prepare = release_free_pages}};
  if (with_osteon(path) != with_assimp(path)) {
    bench.label("Assimp fails, or reads other content");
    sides.pop_back();
  }
  bench.time(7, sides);
}

void compare_importers(Arguments& arguments, Suite& suite) {
  const std::vector<std::string> paths = arguments.take_paths();
  if (paths.empty()) {
    throw UsageError("give a model");
  }
  // Memory goes first, while this process has no freed heap that a copy could reuse.
  const double idle = peak_megabytes([] {});
  for (const std::string& name : paths) {
    const std::filesystem::path path = name;
    const double megabytes = peak_megabytes([&] { with_osteon(path); }) - idle;
    suite.add("import/" + path.filename().string(), [path, megabytes](Case& bench) {
      time_import(path, bench);
      bench.report("peak_mb", megabytes);
    });
  }
  suite.run();
}

}  // namespace
}  // namespace osteon::bench

int main(int argc, char** argv) {
  using namespace osteon::bench;
  return run_program(argc, argv, kUsage, compare_importers);
}
