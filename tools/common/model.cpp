#include "common/model.hpp"

#include <algorithm>
#include <cctype>
#include <fstream>

#include "common/assembly.hpp"
#include "common/console.hpp"
#include "common/isolated_import.hpp"
#include "osteon/bake.hpp"
#include "osteon/file.hpp"
#include "osteon/import.hpp"

namespace osteon::cli {
namespace {

bool has_baked_extension(const std::filesystem::path& path) {
  return std::ranges::equal(path.extension().string(), std::string_view(".osteon"), {},
                            [](unsigned char letter) { return std::tolower(letter); });
}

/// Looks only at the first bytes, so that a huge source is not read just to be told apart.
bool starts_like_baked(const std::filesystem::path& path) {
  constexpr std::string_view kMagic = "\x89OSTEON\n";
  std::string start(kMagic.size(), '\0');
  if (std::error_code error; is_regular_file(path, error)) {
    std::ifstream(path, std::ios::binary).read(start.data(), kMagic.size());
  }
  return start == kMagic;
}

Model to_model(Buffer buffer, const Result<Asset>& asset) {
  if (!asset.ok()) {
    throw Error(asset.status().message);
  }
  return {std::move(buffer), asset.value()};
}

}  // namespace

WarningHandler warnings_about(const std::filesystem::path& path) {
  return [path](const std::string& text) { print_warning(path.string() + ": " + text); };
}

Option model_argument(std::filesystem::path& target) {
  return {"FILE", "", "A model (glTF, FBX, Collada, BVH and others) or an .osteon file",
          store(target, parse_path), Occurs::kOnce};
}

std::optional<Model> open_if_baked(const std::filesystem::path& path,
                                   const ImportSettings& settings) {
  if (!has_baked_extension(path) && !starts_like_baked(path)) {
    return std::nullopt;
  }
  Buffer buffer = read_file(path);
  const Result<Asset> asset = Asset::open(buffer.bytes());
  if (asset.ok() && settings != ImportSettings{}) {
    print_warning(path.string() + ": the file is already baked, so import options have no effect");
  }
  return naming_file(path, [&] { return to_model(std::move(buffer), asset); });
}

RawCharacter import_source(const std::filesystem::path& path, const ImportSettings& settings,
                           FileSet* files_read, std::vector<Retargeted>* retargeted) {
  ImportOptions options;
  options.max_influences = settings.max_influences.value_or(options.max_influences);
  options.allow_outside_files = settings.allow_outside_files;
  options.importer = settings.importer;
  options.correction = basis_from(settings.source_up, settings.source_scale);
  options.on_warning = print_warning;
  options.on_file_read = [files_read](const std::filesystem::path& file) {
    if (files_read) {
      files_read->insert(file);
    }
  };
  RawCharacter character = assemble(
      path, settings,
      [&](const std::filesystem::path& file) {
        options.on_file_read(file);
        return import_isolated(file, options);
      },
      retargeted);
  if (!settings.map_file.empty()) {
    options.on_file_read(settings.map_file);
  }
  for (const std::filesystem::path& file : settings.event_files) {
    options.on_file_read(file);
    read_events(file, character);
  }
  if (!settings.graph_file.empty()) {
    options.on_file_read(settings.graph_file);
    character.graph = read_graph(settings.graph_file, character);
  }
  return character;
}

double max_error_mm(const RawCharacter& character, const ImportSettings& settings) {
  const double unit = settings.units_per_metre;
  return settings.max_error_mm ? *settings.max_error_mm
                               : default_max_error(character, unit) / unit * 1000;
}

Model bake_source(const RawCharacter& character, const std::filesystem::path& path,
                  const ImportSettings& settings) {
  const double unit = settings.units_per_metre;
  return naming_file(path, [&] {
    Buffer buffer = bake(character, {.max_error = settings.max_error_mm.value_or(0) / 1000 * unit,
                                     .sample_rate_hz = settings.sample_rate_hz.value_or(0),
                                     .units_per_metre = unit,
                                     .clips_only = settings.clips_only,
                                     .quick = settings.quick_bake,
                                     .on_warning = warnings_about(path)});
    const Result<Asset> asset = Asset::open(buffer.bytes());
    Model model = to_model(std::move(buffer), asset);
    model.units_per_metre = unit;
    return model;
  });
}

Model load_model(const std::filesystem::path& path, const ImportSettings& settings) {
  if (std::optional<Model> baked = open_if_baked(path, settings)) {
    return std::move(*baked);
  }
  return bake_source(import_source(path, settings), path, settings);
}

}  // namespace osteon::cli
