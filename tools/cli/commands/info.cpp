#include <fmt/format.h>

#include "cli/json.hpp"
#include "cli/table.hpp"
#include "common/command.hpp"
#include "common/console.hpp"
#include "common/model.hpp"
#include "common/text.hpp"

namespace osteon::cli {
namespace {

std::string joint_tree(const Skeleton& skeleton) {
  // Deeper joints are indented no further, or a long chain's text would grow with its square.
  constexpr std::size_t kMaxIndent = 40;

  struct Branch {
    JointIndex joint;
    std::size_t depth;
  };
  std::vector<Branch> pending;
  // Last child first, so that the stack gives them back in order.
  std::vector<std::vector<JointIndex>> children(skeleton.joint_count());
  for (auto joint = static_cast<JointIndex>(skeleton.joint_count()); joint-- > 0;) {
    if (const JointIndex parent = skeleton.parents()[joint]; parent == kNoJoint) {
      pending.push_back({joint, 0});
    } else {
      children[parent].push_back(joint);
    }
  }

  std::string text = fmt::format("Joints ({})\n", skeleton.joint_count());
  while (!pending.empty()) {
    const auto [joint, depth] = pending.back();
    pending.pop_back();
    text += fmt::format("{:5}  ", joint);
    for (std::size_t level = 0; level < std::min(depth, kMaxIndent); ++level) {
      text += "| ";
    }
    text += display_name(skeleton.joint_name(joint)) + '\n';
    for (const JointIndex child : children[joint]) {
      pending.push_back({child, depth + 1});
    }
  }
  return text;
}

std::string info_text(const Model& model) {
  const Asset& asset = model.asset;
  return fmt::format("{}\n{}\n{}", joint_tree(asset.skeleton()),
                     asset.clip_count() > 0 ? format_table(clip_table(asset, model.units_per_metre))
                                            : "No clips\n",
                     asset.mesh_count() > 0 ? format_table(mesh_table(asset)) : "No meshes\n");
}

Json mesh_json(const Mesh& mesh) {
  Json targets = Json::array();
  for (std::uint32_t target = 0; target < mesh.morph_target_count(); ++target) {
    targets.push_back({{"name", mesh.morph_target(target).name}});
  }
  return {{"name", mesh.name()},
          {"vertices", mesh.vertex_count()},
          {"triangles", mesh.indices().size() / 3},
          {"max_influences", mesh.max_influences()},
          {"morph_targets", targets}};
}

Json clip_json(const Clip& clip, double units_per_metre) {
  return {{"name", clip.name()},
          {"duration", clip.duration_seconds()},
          {"bytes", clip.size_bytes()},
          {"keys", clip.key_count()},
          {"error_mm", clip.measured_error() * static_cast<float>(1000 / units_per_metre)}};
}

std::string info_json(const Model& model) {
  const Asset& asset = model.asset;
  const Skeleton skeleton = asset.skeleton();
  Json json = {{"joints", Json::array()}, {"meshes", Json::array()}, {"clips", Json::array()}};
  for (std::uint32_t joint = 0; joint < skeleton.joint_count(); ++joint) {
    const JointIndex parent = skeleton.parents()[joint];
    json["joints"].push_back({{"name", skeleton.joint_name(static_cast<JointIndex>(joint))},
                              {"parent", parent == kNoJoint ? -1 : parent}});
  }
  for (std::uint32_t mesh = 0; mesh < asset.mesh_count(); ++mesh) {
    json["meshes"].push_back(mesh_json(asset.mesh(mesh)));
  }
  for (std::uint32_t clip = 0; clip < asset.clip_count(); ++clip) {
    json["clips"].push_back(clip_json(asset.clip(clip), model.units_per_metre));
  }
  return to_text(json);
}

class InfoCommand final : public Command {
 public:
  std::vector<Option> options() override {
    return settings_.options_after({
        model_argument(file_),
        {"--json", "", "Print JSON instead of tables", store_true(json_)},
    });
  }

  void run() override {
    const Model model = load_model(file_, settings_);
    print_result(json_ ? info_json(model) : info_text(model));
  }

 private:
  std::filesystem::path file_;
  bool json_ = false;
  ImportSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_info_command() { return std::make_unique<InfoCommand>(); }

}  // namespace osteon::cli
