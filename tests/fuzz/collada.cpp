// Runs osteon's own part of reading Collada: the document, its checks and its clips. Assimp is left
// out. It crashes on corrupt files, which is why the command reads them in a child process.
#include "offline/import/collada/collada.hpp"

#include <cstdint>

#include "offline/import/assimp/scene.hpp"

namespace osteon::assimp {
namespace {

/// Does what Assimp and `read_hierarchy` would: a joint for each node, and a channel for each
/// shape.
void add_joints_and_channels(const ColladaDocument& document, Job& job) {
  for (const pugi::xpath_node& found : document.root().select_nodes(".//node")) {
    const std::string id = found.node().attribute("id").value();
    job.nodes_by_name[id].push_back(job.nodes.size());
    job.nodes.push_back({.joint = static_cast<JointIndex>(job.nodes.size())});
    job.character.joints.push_back({id});
  }
  for (const pugi::xpath_node& found : document.root().select_nodes(".//geometry")) {
    job.character.channels.push_back({found.node().attribute("id").value()});
  }
}

void read_without_assimp(std::string_view text) {
  const std::filesystem::path path = "model.dae";
  const ModelFile file{.path = path, .bytes = {}, .warn = [](const std::string&) {}};
  const ColladaDocument document(text);
  const aiScene scene;
  Job job{file, ".dae", scene};
  add_joints_and_channels(document, job);
  read_collada_clips(document, job);
  document.restore_names(job.character);
  validate(job.character);
}

}  // namespace
}  // namespace osteon::assimp

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    osteon::assimp::read_without_assimp({reinterpret_cast<const char*>(data), size});
  } catch (const osteon::Error&) {
    return 0;  // A refusal is a right answer. Any other exception is a finding.
  }
  return 0;
}
