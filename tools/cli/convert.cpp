#include <fmt/core.h>

#include "clip_files.hpp"
#include "command.hpp"
#include "console.hpp"
#include "model.hpp"
#include "osteon/bake.hpp"
#include "osteon/file.hpp"
#include "table.hpp"
#include "text.hpp"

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

std::string clip_report(const Asset& asset, double max_error) {
  if (asset.clip_count() == 0) {
    return "No clips\n";
  }
  float worst = 0;
  for (std::uint32_t index = 0; index < asset.clip_count(); ++index) {
    worst = std::max(worst, asset.clip(index).measured_error());
  }
  return fmt::format("{}\nLargest measured error: {} (bound: {})\n",
                     format_table(clip_table(asset)), format_millimetres(worst),
                     format_millimetres(max_error));
}

class ConvertCommand final : public Command {
 public:
  std::vector<Option> options() override {
    return settings_.options_after({
        {"MODEL", "", "A model: glTF, FBX, Collada, BVH and others", store(model_, parse_path),
         Occurs::kOnce},
        {"CLIP_FILE", "", "Files with more clips for the same skeleton",
         store_each(clip_files_, parse_path), Occurs::kAnyNumber},
        {"-o,--output", "OUT.osteon", "The file to write", store(output_, parse_path),
         Occurs::kOnce},
    });
  }

  void run() override {
    RawCharacter character = read(model_);
    for (const std::filesystem::path& path : clip_files_) {
      append_clips(read(path), path, character);
    }
    const double max_error =
        settings_.max_error_mm ? *settings_.max_error_mm / 1000 : default_max_error(character);
    const Model model = bake_source(character, model_, settings_);
    write_file(output_, model.buffer.bytes());
    print_result(fmt::format("{}\n{}\nWrote {}\n", clip_report(model.asset, max_error),
                             format_table(size_table(model)), printable(output_.string())));
  }

 private:
  [[nodiscard]] RawCharacter read(const std::filesystem::path& path) const {
    refuse_to_overwrite(path, output_);
    if (open_if_baked(path, {})) {
      throw Error(path.string() + ": the file is already baked; convert its source instead");
    }
    return import_source(path, settings_);
  }

  std::filesystem::path model_;
  std::vector<std::filesystem::path> clip_files_;
  std::filesystem::path output_;
  ImportSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_convert_command() { return std::make_unique<ConvertCommand>(); }

}  // namespace osteon::cli
