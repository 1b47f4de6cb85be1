#include "common/command.hpp"
#include "common/console.hpp"
#include "common/model.hpp"
#include "common/outputs.hpp"
#include "common/text.hpp"
#include "osteon/bake.hpp"
#include "osteon/file.hpp"

namespace osteon::cli {
namespace {

/// Reads `file` as `settings` say, but for those that name parts of one character.
Recipe with_conventions_of(const Recipe& settings, const std::filesystem::path& file) {
  return {.model = file,
          .allow_outside_files = settings.allow_outside_files,
          .importer = settings.importer,
          .source_scale = settings.source_scale,
          .source_up = settings.source_up,
          .up = settings.up,
          .handedness = settings.handedness,
          .units_per_metre = settings.units_per_metre};
}

class RetargetMapCommand final : public Command {
 public:
  std::vector<Option> options() override {
    return settings_.options_after({
        {"MODEL", "", "The model whose rig is to move", store(model_, parse_path), Occurs::kOnce},
        {"SOURCE", "", "The model whose clips it is to share", store(source_, parse_path),
         Occurs::kOnce},
        {"-o,--output", "OUT.osteon", "The file to write", store(output_, parse_path),
         Occurs::kOnce},
    });
  }

  void run() override {
    for (const std::filesystem::path& input : {model_, source_}) {
      refuse_to_overwrite(input, output_);
    }
    const std::optional<InputFile> map_file = std::exchange(settings_.map_file, std::nullopt);
    refuse_to_overwrite(map_file.value_or(InputFile()).path, output_);
    refuse_source_name(output_, "retarget-map writes .osteon files");
    const ConvertCallbacks callbacks = callbacks_sparing_inputs(output_, settings_);
    const RawCharacter target = assemble(settings_.recipe_for(model_), callbacks);
    const RawCharacter source = assemble(with_conventions_of(settings_, source_), callbacks);
    const RigMap map = map_file
                           ? read_rig_map(*map_file, source, target)
                           : naming_file(source_, [&] { return find_rig_map(source, target); });
    const Buffer file =
        naming_file(source_, [&] { return bake_retarget_map(source, target, map); });
    write_file(output_, file.bytes());
    print_result(format_rig_map(map, source, target) + "Wrote " + printable(output_.string()) +
                 " (" + format_size(file.bytes().size()) + ")\n");
  }

 private:
  std::filesystem::path model_;
  std::filesystem::path source_;
  std::filesystem::path output_;
  ImportSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_retarget_map_command() {
  return std::make_unique<RetargetMapCommand>();
}

}  // namespace osteon::cli
