#include <fmt/format.h>

#include <algorithm>

#include "cli/depfile.hpp"
#include "cli/folder.hpp"
#include "cli/table.hpp"
#include "common/command.hpp"
#include "common/console.hpp"
#include "common/model.hpp"
#include "common/outputs.hpp"
#include "common/text.hpp"
#include "common/threads.hpp"
#include "osteon/file.hpp"

namespace osteon::cli {
namespace {

/// A file whose clips were retargeted, and the text of the rig map that did it.
struct Retargeted {
  std::filesystem::path clip_file;
  std::string map;
};

Table size_table(const Conversion& model) {
  const Asset& asset = model.asset;
  std::size_t clip_bytes = 0;
  for (std::uint32_t index = 0; index < asset.clip_count(); ++index) {
    clip_bytes += asset.clip(index).size_bytes();
  }
  std::size_t image_bytes = 0;
  for (std::uint32_t index = 0; index < asset.image_count(); ++index) {
    image_bytes += asset.image(index).bytes.size();
  }
  const std::size_t total = model.file.bytes().size();
  return {{"Part", "Size"},
          {"Clips", format_size(clip_bytes)},
          {"Images", format_size(image_bytes)},
          {"Skeleton and meshes", format_size(total - clip_bytes - image_bytes)},
          {"Total", format_size(total)}};
}

std::string clip_report(const Conversion& model) {
  const Asset& asset = model.asset;
  const double units_per_metre = asset.skeleton().space().units_per_metre;
  if (asset.clip_count() == 0) {
    return "No clips\n";
  }
  float worst = 0;
  for (std::uint32_t index = 0; index < asset.clip_count(); ++index) {
    worst = std::max(worst, asset.clip(index).measured_error());
  }
  return fmt::format("{}\nLargest measured error: {} (bound: {})\n",
                     format_table(clip_table(asset)), format_millimetres(worst / units_per_metre),
                     format_millimetres(model.max_error_mm / 1000));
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
        {"--save-map", "OUT.map", "Write the rig map used in retargeting, to edit for --map",
         store(saved_map_, parse_path)},
        {"-j,--jobs", "N",
         "Threads for a model's clips, or for a folder's models (default: one a processor)",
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
    refuse_source_name(depfile_.value_or(""), "--depfile writes a rule for Make or Ninja");
    refuse_source_name(saved_map_.value_or(""), "--save-map writes a map file");
    std::error_code is_missing;
    if (std::filesystem::is_directory(model_, is_missing)) {
      convert_folder();
      return;
    }
    if (std::filesystem::is_directory(output_, is_missing)) {
      throw Error(output_.string() + ": is a folder; name the .osteon file to write");
    }
    Job job{model_, output_};
    const std::string report = run_job(job);
    write_depfile(job.dependency_rule);
    print_result(fmt::format("{}\nWrote {}\n", report, printable(output_.string())));
  }

 private:
  /// Writes the output, and returns a report on it.
  std::string run_job(Job& job) const {
    const std::filesystem::path& input = job.input;
    FileSet files;
    std::vector<Retargeted> retargeted;
    ConvertCallbacks callbacks = console_callbacks();
    // Within a folder's parallel loop, OpenMP starts no more threads.
    callbacks.executor = tool_executor(jobs_);
    callbacks.on_file_read = [&](const std::filesystem::path& file) {
      for (const std::filesystem::path& output :
           {job.output, depfile_.value_or(""), saved_map_.value_or("")}) {
        refuse_to_overwrite(file, output);
      }
      files.insert(file);
    };
    callbacks.on_retarget = [&](const std::filesystem::path& file, const std::string& map) {
      retargeted.push_back({file, map});
    };
    if (input != model_) {
      callbacks.on_absent_name = [&](const std::string& name) { job.absent_names.insert(name); };
      callbacks.on_progress = {};
    }
    callbacks.on_file_read(input);
    std::ranges::for_each(settings_.settings_files, callbacks.on_file_read);
    refuse_source_name(job.output, "convert writes .osteon files ('osteon export' writes GLB)");

    // In two halves, so that a mistake shows before the long one.
    const Recipe recipe = settings_.recipe_for(input);
    const RawCharacter character = assemble(recipe, callbacks);
    const std::string map = saved_map_ ? only_map(retargeted) : "";
    const std::string rule = depfile_ ? dependency_rule(job.output, files) : "";
    const Conversion model = bake_assembled(character, recipe, callbacks);
    if (input != model_) {
      if (!retargeted.empty() && !settings_.map_file) {
        print_warning(input.string() +
                      ": clips were retargeted; convert it alone to see the rig map");
      }
      std::error_code shows_when_writing;
      std::filesystem::create_directories(job.output.parent_path(), shows_when_writing);
    }
    if (saved_map_) {
      write_file(*saved_map_, std::as_bytes(std::span(map)));
    }
    write_file(job.output, model.file.bytes());
    job.dependency_rule = rule;
    job.output_bytes = model.file.bytes().size();
    return retargeting_report(retargeted) + clip_report(model) +
           (recipe.sample_rate_hz > 0 || recipe.exact_curves ? "" : size_advice(model.asset)) +
           '\n' + format_table(size_table(model));
  }

  void convert_folder() {
    if (saved_map_) {
      throw UsageError("--save-map takes one model, not a folder");
    }
    std::vector<Job> jobs = plan_folder(model_, output_);
    convert_all([this](Job& each) { run_job(each); }, jobs_, jobs);

    Table table{{"Model", "Output", "Size"}};
    std::string rules;
    std::size_t failures = 0;
    for (const Job& each : jobs) {
      const bool failed = !each.failure.empty();
      table.push_back({printable(each.input.string()),
                       failed ? "failed" : printable(each.output.string()),
                       failed ? "-" : format_size(each.output_bytes)});
      rules += each.dependency_rule;
      failures += failed ? 1 : 0;
    }
    print_result(fmt::format("{}\nConverted {} of {} models\n", format_table(table, 2),
                             jobs.size() - failures, jobs.size()));
    write_depfile(rules);
    for (const std::string& name : names_absent_from_all(jobs)) {
      print_warning(fmt::format("{}: no model has a clip or a mesh '{}'", model_.string(), name));
    }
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
