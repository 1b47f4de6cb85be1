#include "common/command.hpp"
#include "common/console.hpp"
#include "common/model.hpp"
#include "common/outputs.hpp"
#include "common/text.hpp"
#include "osteon/exporters.hpp"
#include "osteon/file.hpp"

namespace osteon::cli {
namespace {

/// An artist's file has the same extension, but not osteon as its generator.
void refuse_foreign_gltf(const std::filesystem::path& output) {
  std::error_code error;
  if (!is_model(output) || !is_regular_file(output, error)) {
    return;
  }
  const Buffer file = read_file(output);
  const std::string_view text(reinterpret_cast<const char*>(file.bytes().data()),
                              file.bytes().size());
  if (text.find("\"asset\"") != std::string_view::npos &&
      text.find(R"("generator":"osteon )") == std::string_view::npos &&
      text.find(R"("generator": "osteon )") == std::string_view::npos) {
    throw UsageError(output.string() + ": another tool wrote this file; delete it to replace it");
  }
}

class ExportCommand final : public Command {
 public:
  std::vector<Option> options() override {
    return settings_.options_after({
        model_argument(file_),
        {"-o,--output", "OUT.glb|OUT.gltf", "The file to write", store(output_, parse_path),
         Occurs::kOnce},
    });
  }

  void run() override {
    refuse_to_overwrite(file_, output_);
    const bool is_text = lower_case(output_.extension()) == ".gltf";
    refuse_source_name(output_, "export writes .glb and .gltf files", is_text ? ".gltf" : ".glb");
    refuse_foreign_gltf(output_);
    const Model model = load_model(file_, settings_.in_default_space(),
                                   callbacks_sparing_inputs(output_, settings_));
    const std::vector<std::byte> glb = naming_file(file_, [&] {
      return (is_text ? export_gltf : export_glb)(model.asset,
                                                  warnings_about(file_, print_warning));
    });
    write_file(output_, glb);
    print_result("Wrote " + printable(output_.string()) + " (" + format_size(glb.size()) + ")\n");
  }

 private:
  std::filesystem::path file_;
  std::filesystem::path output_;
  ImportSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace osteon::cli
