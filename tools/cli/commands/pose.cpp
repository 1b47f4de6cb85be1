#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cli/gpu_backends.hpp"
#include "cli/json.hpp"
#include "common/clip_choice.hpp"
#include "common/command.hpp"
#include "common/console.hpp"
#include "common/model.hpp"
#include "common/outputs.hpp"
#include "osteon/exporters.hpp"
#include "osteon/file.hpp"

namespace osteon::cli {
namespace {

/// A source is baked this much finer than by default, so that its pose can serve as a reference.
constexpr double kSourceErrorFraction = 0.1;

std::string pose_json(const Asset& asset, const Character& character,
                      std::span<const PosedMesh> meshes) {
  const Skeleton skeleton = asset.skeleton();
  Json json = {{"joints", Json::array()}, {"meshes", Json::array()}};
  for (std::uint32_t joint = 0; joint < skeleton.joint_count(); ++joint) {
    json["joints"].push_back({{"name", skeleton.joint_name(static_cast<JointIndex>(joint))},
                              {"position", character.model_matrices()[joint].translation()}});
  }
  for (std::uint32_t mesh = 0; mesh < meshes.size(); ++mesh) {
    json["meshes"].push_back({{"name", asset.mesh(mesh).name()},
                              {"visible", character.is_visible(mesh)},
                              {"positions", meshes[mesh].positions},
                              {"normals", meshes[mesh].normals}});
  }
  return to_text(json);
}

std::vector<PosedMesh> skin_on_gpu(const Asset& asset, const Character& character,
                                   std::optional<SkinMethod> method, headless::Backend& backend) {
  const gpu::InstancePose pose{character.palette(), character.pose().channels()};
  std::vector<PosedMesh> meshes(asset.mesh_count());
  for (std::uint32_t index = 0; index < meshes.size(); ++index) {
    const Mesh mesh = asset.mesh(index);
    const gpu::PoseFormat format{asset.bone_count(), asset.skeleton().channel_count(),
                                 method.value_or(asset.skin_method(index))};
    for (const headless::SkinnedVertex& vertex : backend.skin(mesh, format, {&pose, 1})) {
      meshes[index].positions.push_back(vertex.position);
      if (mesh.has_normals()) {
        meshes[index].normals.push_back(vertex.normal);
      }
    }
  }
  return meshes;
}

class PoseCommand final : public Command {
 public:
  std::vector<Option> options() override {
    return settings_.options_after({
        model_argument(file_),
        {"--clip", "NAME", "The clip, by name", store(clip_name_)},
        {"--clip-index", "N", "The clip, counting from 0", store(clip_index_, parse_whole_number)},
        {"--clip-from", "CLIPS.osteon", "Take the clip from this baked file",
         store(clip_source_, parse_path)},
        {"--time", "S", "Seconds into the clip, clamped to its duration",
         store(time_seconds_, parse_number)},
        {"--rest", "", "The rest pose, instead of a clip and a time", store_true(rest_)},
        {"--json", "", "Print joints and vertices as JSON", store_true(json_)},
        {"-o,--output", "OUT.obj", "Write the meshes as Wavefront OBJ", store(output_, parse_path)},
        {"--backend", "cpu|scalar|gl|gl-vertex|vulkan",
         "What skins: the best SIMD kernels (default), the scalar ones, or a GPU",
         store_choice(backend_, {{"cpu", BackendChoice::kCpu},
                                 {"scalar", BackendChoice::kScalar},
                                 {"gl", BackendChoice::kGl},
                                 {"gl-vertex", BackendChoice::kGlVertex},
                                 {"vulkan", BackendChoice::kVulkan}})},
        {"--method", "linear|dual-quaternion", "How bones are blended (default: each mesh's own)",
         store_choice(method_, {{"linear", SkinMethod::kLinear},
                                {"dual-quaternion", SkinMethod::kDualQuaternion}})},
    });
  }

  void run() override {
    check_usage();
    if (clip_source_) {
      pose_with_baked_clip(*clip_source_);
    } else if (const std::optional<Model> baked = open_if_baked(file_, settings_)) {
      write_pose(baked->asset, baked->asset, rest_ ? 0 : choose_clip(baked->asset));
    } else {
      const Conversion model = bake_chosen_clip();
      show_progress(0, 0);
      write_pose(model.asset, model.asset, 0);
    }
  }

 private:
  void check_usage() const {
    if (std::ranges::count(std::array{clip_name_.has_value(), clip_index_.has_value(), rest_},
                           true) != 1) {
      throw UsageError("give one of --clip, --clip-index and --rest");
    }
    if (time_seconds_.has_value() == rest_) {
      throw UsageError(rest_ ? "--rest takes no --time" : "--time is required");
    }
    if (json_ == output_.has_value()) {
      throw UsageError("give one of --json and --output");
    }
    if (output_) {
      refuse_to_overwrite(file_, *output_);
      refuse_to_overwrite(clip_source_.value_or(file_), *output_);
      refuse_source_name(*output_, "pose writes .obj files", ".obj");
    }
  }

  [[nodiscard]] ConvertCallbacks callbacks() const {
    return callbacks_sparing_inputs(output_.value_or(""), settings_);
  }

  template <class Clips>
  [[nodiscard]] std::uint32_t choose_clip(const Clips& clips) const {
    return naming_file(clip_source_.value_or(file_),
                       [&] { return find_clip(clips, clip_name_, clip_index_); });
  }

  /// Cuts `clip` down to the moment that is wanted, or to the two samples around it.
  void keep_moment(double sample_rate_hz, RawClip& clip) {
    const double time = std::clamp<double>(time_seconds_.value_or(0), 0, clip.duration_seconds);
    const bool is_sampled = sample_rate_hz > 0;
    const double start = is_sampled ? std::floor(time * sample_rate_hz) / sample_rate_hz : time;
    trim_clip(start, is_sampled ? start + 1 / sample_rate_hz : start, clip);
    time_seconds_ = time - start;
  }

  [[nodiscard]] Conversion bake_chosen_clip() {
    Recipe recipe = settings_.recipe_for(file_);
    RawCharacter character = assemble(recipe, callbacks());
    if (recipe.max_error_mm == 0) {
      const double unit = character.space.units_per_metre;
      recipe.max_error_mm = default_max_error(character, unit) / unit * 1000 * kSourceErrorFraction;
      recipe.quick = true;
    }
    character.graph = {};  // It needs the other clips.
    std::vector<RawClip> clips = std::exchange(character.clips, {});
    if (!rest_) {
      std::vector<std::string_view> names(clips.size());
      std::ranges::transform(clips, names.begin(), &RawClip::name);
      character.clips.push_back(std::move(clips[choose_clip(names)]));
      keep_moment(recipe.sample_rate_hz, character.clips[0]);
    }
    return bake_assembled(character, recipe, console_callbacks());
  }

  void pose_with_baked_clip(const std::filesystem::path& path) const {
    const std::optional<Model> clips = open_if_baked(path);
    if (!clips) {
      throw Error(path.string() + ": the file is not baked; give a source file with --clips");
    }
    const Model model = load_model(file_, settings_, callbacks());
    if (const auto difference = first_difference(clips->asset.skeleton(), model.asset.skeleton())) {
      const bool differs_in_space =
          clips->asset.skeleton().space() != model.asset.skeleton().space();
      throw Error(fmt::format(
          "{}: its clips were baked for another skeleton than that of {}: {}", path.string(),
          file_.string(),
          differs_in_space ? "their axes or units differ"
                           : fmt::format("joint '{}' {}", difference->joint, difference->cause)));
    }
    write_pose(model.asset, clips->asset, rest_ ? 0 : choose_clip(clips->asset));
  }

  void write_pose(const Asset& asset, const Asset& clips, std::uint32_t clip) const {
    const Simd simd = backend_ == BackendChoice::kScalar ? Simd::kScalar : Simd::kBest;
    Character character =
        value_or_throw(Character::create(asset, {.method = method_, .simd = simd}));
    if (time_seconds_) {
      throw_if_failed(character.sample(clips.clip(clip), static_cast<float>(*time_seconds_)));
    }
    const auto gpu = open_gpu(backend_);
    const std::vector<PosedMesh> meshes =
        gpu ? skin_on_gpu(asset, character, method_, *gpu) : skin_meshes(asset, character);
    if (output_) {
      write_file(*output_, export_obj(asset, character, meshes));
    } else {
      print_result(pose_json(asset, character, meshes));
    }
  }

  std::filesystem::path file_;
  std::optional<std::filesystem::path> clip_source_;
  std::optional<std::string> clip_name_;
  std::optional<std::uint32_t> clip_index_;
  std::optional<double> time_seconds_;
  bool rest_ = false;
  bool json_ = false;
  std::optional<std::filesystem::path> output_;
  BackendChoice backend_ = BackendChoice::kCpu;
  std::optional<SkinMethod> method_;
  ImportSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_pose_command() { return std::make_unique<PoseCommand>(); }

}  // namespace osteon::cli
