#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/export/obj_writer.hpp"
#include "cli/gpu_backends.hpp"
#include "cli/json_writer.hpp"
#include "cli/posed_model.hpp"
#include "common/clip_choice.hpp"
#include "common/command.hpp"
#include "common/console.hpp"
#include "common/model.hpp"

namespace osteon::cli {
namespace {

/// A source is baked this much finer than by default, so that its pose can serve as a reference.
constexpr double kSourceErrorFraction = 0.1;

std::string pose_json(const PosedModel& posed) {
  const Asset& asset = posed.asset();
  const Skeleton skeleton = asset.skeleton();
  JsonWriter json;
  json.object([&] {
    json.key("joints").objects(skeleton.joint_count(), [&](std::uint32_t joint) {
      json.key("name").value(skeleton.joint_name(static_cast<JointIndex>(joint)));
      json.key("position").value(posed.model_matrices()[joint].translation());
    });
    json.key("meshes").objects(asset.mesh_count(), [&](std::uint32_t mesh) {
      json.key("name").value(asset.mesh(mesh).name());
      json.key("positions").value(posed.meshes()[mesh].positions);
      json.key("normals").value(posed.meshes()[mesh].normals);
    });
  });
  return std::move(json).finish();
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
        {"--method", "linear|dual-quaternion", "How bones are blended (default linear)",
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
      const Model model = bake_chosen_clip();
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
    }
  }

  template <class Clips>
  [[nodiscard]] std::uint32_t choose_clip(const Clips& clips) const {
    return naming_file(clip_source_.value_or(file_),
                       [&] { return find_clip(clips, clip_name_, clip_index_); });
  }

  [[nodiscard]] Model bake_chosen_clip() const {
    RawCharacter character = import_source(file_, settings_);
    ImportSettings settings = settings_;
    if (!settings.max_error_mm) {
      settings.max_error_mm = max_error_mm(character, settings) * kSourceErrorFraction;
      settings.quick_bake = true;
    }
    std::vector<RawClip> clips = std::exchange(character.clips, {});
    if (!rest_) {
      std::vector<std::string_view> names(clips.size());
      std::ranges::transform(clips, names.begin(), &RawClip::name);
      character.clips.push_back(std::move(clips[choose_clip(names)]));
    }
    return bake_source(character, file_, settings);
  }

  void pose_with_baked_clip(const std::filesystem::path& path) const {
    const std::optional<Model> clips = open_if_baked(path, {});
    if (!clips) {
      throw Error(path.string() + ": the file is not baked; give a source file with --clips");
    }
    const Model model = load_model(file_, settings_);
    if (clips->asset.skeleton().id() != model.asset.skeleton().id()) {
      throw Error(fmt::format("{}: its clips were baked for another skeleton than that of {}",
                              path.string(), file_.string()));
    }
    write_pose(model.asset, clips->asset, rest_ ? 0 : choose_clip(clips->asset));
  }

  void write_pose(const Asset& asset, const Asset& clips, std::uint32_t clip) const {
    PosedModel posed(asset, backend_ == BackendChoice::kScalar ? Simd::kScalar : Simd::kBest,
                     method_);
    if (!rest_) {
      posed.sample(clips.clip(clip), static_cast<float>(*time_seconds_));
    }
    posed.update_matrices();
    if (const auto gpu = open_gpu(backend_)) {
      posed.skin(*gpu);
    } else {
      posed.skin();
    }
    if (output_) {
      write_obj(*output_, posed);
    } else {
      print_result(pose_json(posed));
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
  SkinMethod method_ = SkinMethod::kLinear;
  ImportSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_pose_command() { return std::make_unique<PoseCommand>(); }

}  // namespace osteon::cli
