#include "common/command.hpp"
#include "common/console.hpp"
#include "common/model.hpp"
#include "common/outputs.hpp"
#include "common/text.hpp"
#include "osteon/exporters.hpp"
#include "osteon/file.hpp"

namespace osteon::cli {
namespace {

class ExportCommand final : public Command {
 public:
  std::vector<Option> options() override {
    return settings_.options_after({
        model_argument(file_),
        {"-o,--output", "OUT.glb", "The file to write", store(output_, parse_path), Occurs::kOnce},
    });
  }

  void run() override {
    refuse_to_overwrite(file_, output_);
    refuse_source_name(output_, "export writes .glb files", ".glb");
    keep_gltf_conventions();
    const Model model = load_model(file_, settings_, callbacks_sparing_inputs(output_, settings_));
    const std::vector<std::byte> glb = naming_file(
        file_, [&] { return export_glb(model.asset, warnings_about(file_, print_warning)); });
    write_file(output_, glb);
    print_result("Wrote " + printable(output_.string()) + " (" + format_size(glb.size()) + ")\n");
  }

 private:
  /// No error, so that one settings file can serve `convert` and `export`.
  void keep_gltf_conventions() {
    const Recipe asked = static_cast<const Recipe&>(settings_);
    settings_.handedness = Handedness::kRight;
    settings_.up = Axis::kY;
    settings_.units_per_metre = 1;
    if (settings_ != asked) {
      print_warning(
          "--handedness, --up and --unit are ignored: glTF is right-handed, Y up and in metres");
    }
  }

  std::filesystem::path file_;
  std::filesystem::path output_;
  ImportSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace osteon::cli
