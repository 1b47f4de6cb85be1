#include "common/assembly.hpp"
#include "common/command.hpp"
#include "common/console.hpp"
#include "common/model.hpp"
#include "common/text.hpp"
#include "osteon/bake.hpp"
#include "osteon/file.hpp"

namespace osteon::cli {
namespace {

/// The settings that say how to read a file, without those that name parts of one character.
ImportSettings conventions_of(const ImportSettings& settings) {
  ImportSettings kept;
  kept.allow_outside_files = settings.allow_outside_files;
  kept.importer = settings.importer;
  kept.source_scale = settings.source_scale;
  kept.source_up = settings.source_up;
  kept.handedness = settings.handedness;
  kept.up = settings.up;
  kept.units_per_metre = settings.units_per_metre;
  return kept;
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
      if (open_if_baked(input, {})) {
        throw Error(input.string() + ": a map is made from models, not from baked files");
      }
    }
    const std::filesystem::path map_file = std::exchange(settings_.map_file, {});
    const RawCharacter target = import_source(model_, settings_);
    const RawCharacter source = import_source(source_, conventions_of(settings_));
    const RigMap map = map_file.empty()
                           ? naming_file(source_, [&] { return find_rig_map(source, target); })
                           : read_map(map_file, source, target);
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
