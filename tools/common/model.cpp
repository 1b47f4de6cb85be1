#include "common/model.hpp"

#include <algorithm>

#include "common/console.hpp"
#include "common/isolated_import.hpp"
#include "common/outputs.hpp"
#include "common/threads.hpp"
#include "osteon/file.hpp"

namespace osteon::cli {

Option model_argument(std::filesystem::path& target) {
  return {"FILE", "", "A model (glTF, FBX, Collada, BVH and others) or an .osteon file",
          store(target, parse_path), Occurs::kOnce};
}

ConvertCallbacks console_callbacks() {
  return {.on_warning = print_warning,
          .on_progress = [](const Progress& step) { show_progress(step.done, step.total); },
          .import = import_isolated,
          .executor = tool_executor()};
}

ConvertCallbacks callbacks_sparing_inputs(const std::filesystem::path& output,
                                          const ImportSettings& settings) {
  ConvertCallbacks callbacks = console_callbacks();
  callbacks.on_file_read = [output](const std::filesystem::path& file) {
    refuse_to_overwrite(file, output);
  };
  std::ranges::for_each(settings.settings_files, callbacks.on_file_read);
  return callbacks;
}

std::optional<Model> open_if_baked(const std::filesystem::path& path, const Recipe& settings) {
  if (!is_baked(path)) {
    return std::nullopt;
  }
  Buffer buffer = read_file(path);
  const Asset asset =
      naming_file(path, [&] { return value_or_throw(Asset::open(buffer.bytes())); });
  if (settings != Recipe{}) {
    print_warning(path.string() + ": the file is already baked, so import options have no effect");
  }
  return Model{std::move(buffer), asset};
}

Model load_model(const InputFile& file, const ImportSettings& settings,
                 const ConvertCallbacks& callbacks) {
  if (std::optional<Model> baked = file.bytes ? std::nullopt : open_if_baked(file.path, settings)) {
    return std::move(*baked);
  }
  Conversion conversion = convert(settings.recipe_for(file), callbacks);
  show_progress(0, 0);
  return {std::move(conversion.file), conversion.asset};
}

}  // namespace osteon::cli
