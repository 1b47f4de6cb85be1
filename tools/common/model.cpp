#include "common/model.hpp"

#include <algorithm>
#include <fstream>

#include "common/console.hpp"
#include "common/isolated_import.hpp"
#include "common/outputs.hpp"
#include "common/text.hpp"
#include "osteon/file.hpp"

namespace osteon::cli {
namespace {

/// Looks only at the first bytes, so that a huge source is not read just to be told apart.
bool starts_like_baked(const std::filesystem::path& path) {
  constexpr std::string_view kMagic = "\x89OSTEON\n";
  std::string start(kMagic.size(), '\0');
  if (std::error_code error; is_regular_file(path, error)) {
    std::ifstream(path, std::ios::binary).read(start.data(), kMagic.size());
  }
  return start == kMagic;
}

}  // namespace

Option model_argument(std::filesystem::path& target) {
  return {"FILE", "", "A model (glTF, FBX, Collada, BVH and others) or an .osteon file",
          store(target, parse_path), Occurs::kOnce};
}

ConvertCallbacks console_callbacks() {
  return {.on_warning = print_warning, .import = import_isolated};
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
  if (lower_case(path.extension()) != ".osteon" && !starts_like_baked(path)) {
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
  return {std::move(conversion.file), conversion.asset, settings.units_per_metre};
}

}  // namespace osteon::cli
