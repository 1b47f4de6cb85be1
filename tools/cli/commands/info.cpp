#include <fmt/format.h>

#include "cli/json_writer.hpp"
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

void write_joint_info(const Skeleton& skeleton, JointIndex joint, JsonWriter& json) {
  const JointIndex parent = skeleton.parents()[joint];
  json.key("name").value(skeleton.joint_name(joint));
  json.key("parent").value(parent == kNoJoint ? -1 : parent);
}

void write_mesh_info(const Mesh& mesh, JsonWriter& json) {
  json.key("name").value(mesh.name());
  json.key("vertices").value(mesh.vertex_count());
  json.key("triangles").value(mesh.indices().size() / 3);
  json.key("max_influences").value(mesh.max_influences());
  json.key("morph_targets").objects(mesh.morph_target_count(), [&](std::uint32_t target) {
    json.key("name").value(mesh.morph_target(target).name);
  });
}

void write_clip_info(const Clip& clip, double units_per_metre, JsonWriter& json) {
  json.key("name").value(clip.name());
  json.key("duration").value(clip.duration_seconds());
  json.key("bytes").value(clip.size_bytes());
  json.key("keys").value(clip.key_count());
  json.key("error_mm").value(clip.measured_error() * static_cast<float>(1000 / units_per_metre));
}

std::string info_json(const Model& model) {
  const Asset& asset = model.asset;
  const Skeleton skeleton = asset.skeleton();
  JsonWriter json;
  json.object([&] {
    json.key("joints").objects(skeleton.joint_count(), [&](std::uint32_t joint) {
      write_joint_info(skeleton, static_cast<JointIndex>(joint), json);
    });
    json.key("meshes").objects(
        asset.mesh_count(), [&](std::uint32_t mesh) { write_mesh_info(asset.mesh(mesh), json); });
    json.key("clips").objects(asset.clip_count(), [&](std::uint32_t clip) {
      write_clip_info(asset.clip(clip), model.units_per_metre, json);
    });
  });
  return std::move(json).finish();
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
