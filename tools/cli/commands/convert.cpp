#include <fmt/format.h>

#include "cli/folder.hpp"
#include "cli/table.hpp"
#include "common/command.hpp"
#include "common/console.hpp"
#include "common/model.hpp"
#include "common/text.hpp"
#include "osteon/file.hpp"

namespace osteon::cli {
namespace {

Table size_table(const Model& model) {
  const Asset& asset = model.asset;
  std::size_t clip_bytes = 0;
  for (std::uint32_t index = 0; index < asset.clip_count(); ++index) {
    clip_bytes += asset.clip(index).size_bytes();
  }
  std::size_t image_bytes = 0;
  for (std::uint32_t index = 0; index < asset.image_count(); ++index) {
    image_bytes += asset.image(index).bytes.size();
  }
  const std::size_t total = model.buffer.bytes().size();
  return {{"Part", "Size"},
          {"Clips", format_size(clip_bytes)},
          {"Images", format_size(image_bytes)},
          {"Skeleton and meshes", format_size(total - clip_bytes - image_bytes)},
          {"Total", format_size(total)}};
}

std::string clip_report(const Model& model, double bound_mm) {
  const Asset& asset = model.asset;
  if (asset.clip_count() == 0) {
    return "No clips\n";
  }
  float worst = 0;
  for (std::uint32_t index = 0; index < asset.clip_count(); ++index) {
    worst = std::max(worst, asset.clip(index).measured_error());
  }
  return fmt::format("{}\nLargest measured error: {} (bound: {})\n",
                     format_table(clip_table(asset, model.units_per_metre)),
                     format_millimetres(worst / model.units_per_metre),
                     format_millimetres(bound_mm / 1000));
}

/// Advice, if following a source's curves has made a clip large.
std::string size_advice(const Asset& asset) {
  constexpr double kDenseKeysPerSecond = 240;
  constexpr std::size_t kLargeBytes = 20'000;
  for (std::uint32_t index = 0; index < asset.clip_count(); ++index) {
    const Clip clip = asset.clip(index);
    if (clip.size_bytes() > kLargeBytes &&
        clip.key_count() > kDenseKeysPerSecond * clip.duration_seconds()) {
      return "Following the source's curves between its frames takes many keys.\n"
             "For smaller clips, pass its frame rate, as in --sample-rate 30.\n";
    }
  }
  return "";
}

/// Each map once, after the run of files that share it.
std::string retargeting_report(const std::vector<Retargeted>& retargeted) {
  std::string report;
  for (std::size_t index = 0; index < retargeted.size(); ++index) {
    const Retargeted& each = retargeted[index];
    report += fmt::format("Retargeted {}\n", printable(each.clip_file.string()));
    if (index + 1 == retargeted.size() || retargeted[index + 1].map != each.map) {
      report += each.map + '\n';
    }
  }
  return report;
}

/// The map that --save-map writes.
std::string only_map(const std::vector<Retargeted>& retargeted) {
  if (retargeted.empty()) {
    throw Error("there is no map to save, since no clips needed retargeting");
  }
  for (const Retargeted& each : retargeted) {
    if (each.map != retargeted[0].map) {
      throw Error(fmt::format("{} and {} have different maps; save one at a time",
                              retargeted[0].clip_file.string(), each.clip_file.string()));
    }
  }
  return retargeted[0].map;
}

class ConvertCommand final : public Command {
 public:
  std::vector<Option> options() override {
    return settings_.options_after({
        {"MODEL", "", "A model: glTF, FBX, Collada, BVH and others; or a folder of them",
         store(model_, parse_path), Occurs::kOnce},
        {"CLIP_FILE", "", "Files with more clips, retargeted if their rig differs",
         store_each(clip_files_, parse_path), Occurs::kAnyNumber},
        {"-o,--output", "OUT.osteon", "The file to write, or the folder for a folder",
         store(output_, parse_path), Occurs::kOnce},
        {"--depfile", "OUT.d", "List the files read, for Make or Ninja",
         store(depfile_, parse_path)},
        {"--save-map", "OUT.map", "Write the joint map used in retargeting, to edit for --map",
         store(saved_map_, parse_path)},
        {"-j,--jobs", "N", "Models of a folder to convert at once (default: one a processor)",
         store(jobs_, parse_whole_number)},
    });
  }

  void run() override {
    settings_.clip_files.insert(settings_.clip_files.end(), clip_files_.begin(), clip_files_.end());
    if (depfile_ && depfile_->lexically_normal() == output_.lexically_normal()) {
      throw UsageError("the depfile would replace the output");
    }
    if (saved_map_ &&
        (saved_map_->lexically_normal() == output_.lexically_normal() ||
         saved_map_->lexically_normal() == depfile_.value_or("").lexically_normal())) {
      throw UsageError("the saved map would replace another output");
    }
    std::error_code is_missing;
    if (std::filesystem::is_directory(model_, is_missing)) {
      convert_folder();
      return;
    }
    if (std::filesystem::is_directory(output_, is_missing)) {
      throw Error(output_.string() + ": is a folder; name the .osteon file to write");
    }
    Conversion conversion{model_, output_};
    const std::string report = convert(conversion);
    write_depfile(conversion.dependency_rule);
    print_result(fmt::format("{}\nWrote {}\n", report, printable(output_.string())));
  }

 private:
  /// Writes the output, and returns a report on it.
  std::string convert(Conversion& conversion) const {
    const std::filesystem::path& input = conversion.input;
    refuse_to_overwrite(input, conversion.output);
    if (open_if_baked(input, {})) {
      throw Error(input.string() + ": the file is already baked; convert its source instead");
    }
    FileSet files(settings_.settings_files.begin(), settings_.settings_files.end());
    std::vector<Retargeted> retargeted;
    const RawCharacter character = import_source(input, settings_, &files, &retargeted);
    const std::string map = saved_map_ ? only_map(retargeted) : "";
    for (const std::filesystem::path& file : files) {
      refuse_to_overwrite(file, conversion.output);
      refuse_to_overwrite(file, depfile_.value_or(conversion.output));
      refuse_to_overwrite(file, saved_map_.value_or(conversion.output));
    }
    if (is_model(conversion.output)) {
      throw UsageError("convert writes .osteon files, not " +
                       conversion.output.extension().string() + " ('osteon export' writes GLB)");
    }
    const Model model = bake_source(character, input, settings_);
    const std::string rule = depfile_ ? dependency_rule(conversion.output, files) : "";
    if (input != model_) {
      if (!retargeted.empty() && settings_.map_file.empty()) {
        warnings_about(input)("clips were retargeted; convert it alone to see the joint map");
      }
      std::error_code shows_when_writing;
      std::filesystem::create_directories(conversion.output.parent_path(), shows_when_writing);
    }
    if (saved_map_) {
      write_file(*saved_map_, std::as_bytes(std::span(map)));
    }
    write_file(conversion.output, model.buffer.bytes());
    conversion.dependency_rule = rule;
    conversion.output_bytes = model.buffer.bytes().size();
    return retargeting_report(retargeted) + clip_report(model, max_error_mm(character, settings_)) +
           (settings_.sample_rate_hz ? "" : size_advice(model.asset)) + '\n' +
           format_table(size_table(model));
  }

  void convert_folder() {
    if (saved_map_) {
      throw UsageError("--save-map takes one model, not a folder");
    }
    settings_.names_may_be_absent = true;
    std::vector<Conversion> conversions = plan_folder(model_, output_);
    convert_all([this](Conversion& each) { convert(each); }, jobs_, conversions);

    Table table{{"Model", "Output", "Size"}};
    std::string rules;
    std::size_t failures = 0;
    for (const Conversion& each : conversions) {
      const bool failed = !each.failure.empty();
      table.push_back({printable(each.input.string()),
                       failed ? "failed" : printable(each.output.string()),
                       failed ? "-" : format_size(each.output_bytes)});
      rules += each.dependency_rule;
      failures += failed ? 1 : 0;
    }
    print_result(fmt::format("{}\nConverted {} of {} models\n", format_table(table, 2),
                             conversions.size() - failures, conversions.size()));
    write_depfile(rules);
    if (failures > 0) {
      throw Error(fmt::format("{}: {} of its models failed", model_.string(), failures));
    }
  }

  void write_depfile(const std::string& rules) const {
    if (depfile_) {
      write_file(*depfile_, std::as_bytes(std::span(rules)));
    }
  }

  std::optional<std::filesystem::path> depfile_;
  std::optional<std::filesystem::path> saved_map_;
  std::uint32_t jobs_ = 0;
  std::filesystem::path model_;
  std::vector<std::filesystem::path> clip_files_;
  std::filesystem::path output_;
  ImportSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_convert_command() { return std::make_unique<ConvertCommand>(); }

}  // namespace osteon::cli
