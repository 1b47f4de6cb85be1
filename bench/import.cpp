// Times import_model beside Assimp doing the same work, and measures its peak memory.
#include "osteon/import.hpp"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <span>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "harness/clock.hpp"

namespace osteon::bench {
namespace {

constexpr int kImportRounds = 7;

/// What the two sides must agree on.
struct Content {
  std::size_t triangles = 0;
  bool has_clips = false;
  friend bool operator==(const Content&, const Content&) = default;
};

Content with_osteon(const std::filesystem::path& path) {
  const RawCharacter character = import_model(path);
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

double nanoseconds(Content (*read)(const std::filesystem::path&),
                   const std::filesystem::path& path) {
#ifdef __GLIBC__
  // Every round gets fresh pages, as a first import does. Otherwise only large models would.
  malloc_trim(0);
#endif
  const double start = thread_nanoseconds();
  read(path);
  return thread_nanoseconds() - start;
}

void print_row(const std::filesystem::path& path, double megabytes) {
  const bool is_same_work = with_osteon(path) == with_assimp(path);
  double ours = std::numeric_limits<double>::infinity();
  double theirs = ours;
  for (int round = 0; round < kImportRounds; ++round) {
    ours = std::min(ours, nanoseconds(with_osteon, path));
    theirs = std::min(theirs, nanoseconds(with_assimp, path));
  }
  fmt::print("{:32} {:9.1f} {:9.2f} {}\n", path.filename().string(), megabytes, ours / 1e6,
             is_same_work ? fmt::format("{:9.2f} {:6.2f}", theirs / 1e6, theirs / ours)
                          : "Assimp fails, or reads other content");
}

void compare_importers(const std::vector<std::filesystem::path>& paths) {
  // Memory goes first, while this process has no freed heap that a copy could reuse.
  const double idle = peak_megabytes([] {});
  std::vector<double> megabytes(paths.size());
  std::ranges::transform(paths, megabytes.begin(), [&](const std::filesystem::path& path) {
    return peak_megabytes([&] { with_osteon(path); }) - idle;
  });
  fmt::print("{:32} {:>9} {:>9} {:>9} {:>6}\n", "Model", "Peak MB", "osteon ms", "Assimp ms",
             "Ratio");
  for (std::size_t i = 0; i < paths.size(); ++i) {
    print_row(paths[i], megabytes[i]);
  }
}

}  // namespace
}  // namespace osteon::bench

int main(int argc, char** argv) {
  if (argc < 2 || argv[1][0] == '-') {
    fmt::print(stderr, "usage: osteon-bench-import MODEL...\n");
    return 2;
  }
  try {
    osteon::bench::compare_importers({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
