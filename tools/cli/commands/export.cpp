#include "cli/export/glb_writer.hpp"
#include "common/command.hpp"
#include "common/console.hpp"
#include "common/model.hpp"
#include "common/text.hpp"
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
    keep_gltf_conventions();
    const Model model = load_model(file_, settings_);
    const std::string glb = encode(model.asset);
    write_file(output_, std::as_bytes(std::span(glb)));
    print_result("Wrote " + printable(output_.string()) + " (" + format_size(glb.size()) + ")\n");
  }

 private:
  /// No error, so that one settings file can serve `convert` and `export`.
  void keep_gltf_conventions() {
    const ImportSettings asked = settings_;
    settings_.handedness = Handedness::kRight;
    settings_.up = Axis::kY;
    settings_.units_per_metre = 1;
    if (settings_ != asked) {
      print_warning(
          "--handedness, --up and --unit are ignored: glTF is right-handed, Y up and in metres");
    }
  }

  [[nodiscard]] std::string encode(const Asset& asset) const {
    const std::string prefix = file_.string() + ": ";
    try {
      return to_glb(asset, [&](const std::string& text) { print_warning(prefix + text); });
    } catch (const Error& error) {
      throw Error(prefix + error.what());
    }
  }

  std::filesystem::path file_;
  std::filesystem::path output_;
  ImportSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace osteon::cli
