#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "cli/json.hpp"
#include "cli/table.hpp"
#include "common/command.hpp"
#include "common/console.hpp"
#include "common/model.hpp"
#include "common/text.hpp"
#include "osteon/visibility.hpp"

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

const char* axis_name(Axis axis) {
  constexpr const char* kNames[] = {"x", "y", "z", "-x", "-y", "-z"};
  return kNames[static_cast<int>(axis)];
}

const char* hand_name(Handedness handedness) {
  return handedness == Handedness::kLeft ? "left" : "right";
}

std::string name_lists(const Asset& asset) {
  const Skeleton skeleton = asset.skeleton();
  std::set<std::string_view> channels;
  for (std::uint32_t channel = 0; channel < skeleton.channel_count(); ++channel) {
    channels.insert(skeleton.channel_name(static_cast<ChannelIndex>(channel)));
  }
  std::vector<std::string_view> expressions(asset.expression_count());
  for (std::uint32_t index = 0; index < expressions.size(); ++index) {
    expressions[index] = asset.expression(index).name;
  }
  const auto line = [](std::string_view title, const auto& names) {
    return names.empty() ? std::string()
                         : printable(fmt::format("{}: {}", title, fmt::join(names, ", "))) + '\n';
  };
  return line("Channels", channels) + line("Expressions", expressions);
}

std::string info_text(const Asset& asset, bool has_keys) {
  Table clips = clip_table(asset);
  for (auto& row : clips) {
    if (!has_keys) {
      row.erase(row.begin() + 3, row.end() - 1);  // Encoding, keys, size and error.
    }
  }
  const Space space = asset.skeleton().space();
  return fmt::format(
      "{}\n{}\n{}\n{}Space: {} up, {}-handed, {:g} units a metre\n", joint_tree(asset.skeleton()),
      asset.clip_count() > 0 ? format_table(clips) : "No clips\n",
      asset.mesh_count() > 0 ? format_table(mesh_table(asset)) : "No meshes\n", name_lists(asset),
      axis_name(space.up), hand_name(space.handedness), space.units_per_metre);
}

Json mesh_json(const Asset& asset, std::uint32_t index) {
  const Mesh mesh = asset.mesh(index);
  const auto [group, level] = asset.mesh_detail(index);
  Json targets = Json::array();
  for (std::uint32_t target = 0; target < mesh.morph_target_count(); ++target) {
    targets.push_back({{"name", mesh.morph_target(target).name}});
  }
  return {{"name", mesh.name()},
          {"vertices", mesh.vertex_count()},
          {"triangles", mesh.indices().size() / 3},
          {"max_influences", mesh.max_influences()},
          {"morph_targets", targets},
          {"visible", is_visible(asset, index)},
          {"detail_group", group == kNoDetailGroup ? -1 : group},
          {"detail_level", level}};
}

Json clip_json(const Clip& clip, double units_per_metre) {
  return {{"name", clip.name()},
          {"duration", clip.duration_seconds()},
          {"encoding", encoding_name(clip)},
          {"bytes", clip.size_bytes()},
          {"keys", clip.key_count()},
          {"error_mm", clip.measured_error() * static_cast<float>(1000 / units_per_metre)}};
}

std::string info_json(const Asset& asset) {
  const Skeleton skeleton = asset.skeleton();
  Json json = {{"joints", Json::array()}, {"meshes", Json::array()}, {"clips", Json::array()}};
  for (std::uint32_t joint = 0; joint < skeleton.joint_count(); ++joint) {
    const JointIndex parent = skeleton.parents()[joint];
    json["joints"].push_back({{"name", skeleton.joint_name(static_cast<JointIndex>(joint))},
                              {"parent", parent == kNoJoint ? -1 : parent}});
  }
  for (std::uint32_t mesh = 0; mesh < asset.mesh_count(); ++mesh) {
    json["meshes"].push_back(mesh_json(asset, mesh));
  }
  for (std::uint32_t clip = 0; clip < asset.clip_count(); ++clip) {
    json["clips"].push_back(clip_json(asset.clip(clip), skeleton.space().units_per_metre));
  }
  json["channels"] = json["expressions"] = Json::array();
  for (std::uint32_t channel = 0; channel < skeleton.channel_count(); ++channel) {
    json["channels"].push_back(
        {{"name", skeleton.channel_name(static_cast<ChannelIndex>(channel))}});
  }
  for (std::uint32_t index = 0; index < asset.expression_count(); ++index) {
    json["expressions"].push_back({{"name", asset.expression(index).name}});
  }
  const Space space = skeleton.space();
  json["space"] = {{"up", axis_name(space.up)},
                   {"handedness", hand_name(space.handedness)},
                   {"units_per_metre", space.units_per_metre}};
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
    if (json_ || is_baked(file_)) {
      const Model model = load_model(file_, settings_);
      print_result(json_ ? info_json(model.asset) : info_text(model.asset, true));
      return;
    }
    // The tables of a source leave out what only compressing its clips would tell.
    const Recipe recipe = settings_.recipe_for(file_);
    RawCharacter character = assemble(recipe, console_callbacks());
    character.constraints.clear();
    for (RawClip& clip : character.clips) {
      clip.joints.clear();
      clip.channels.clear();
    }
    print_result(info_text(bake_assembled(character, recipe, console_callbacks()).asset, false));
  }

 private:
  std::filesystem::path file_;
  bool json_ = false;
  ImportSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_info_command() { return std::make_unique<InfoCommand>(); }

}  // namespace osteon::cli
