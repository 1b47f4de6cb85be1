// From a file on the command line to an Asset, whether the file is a source model or baked.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "command.hpp"
#include "osteon/asset.hpp"
#include "osteon/raw.hpp"

namespace osteon::cli {

/// What every command that imports a model lets the user set.
struct ImportSettings {
  std::optional<std::uint32_t> max_influences;
  std::optional<double> max_error_mm;
  std::optional<double> sample_rate_hz;
  bool allow_outside_files = false;

  /// A command's `own` options, followed by the ones that store into this object.
  std::vector<Option> options_after(std::vector<Option> own);

  friend bool operator==(const ImportSettings&, const ImportSettings&) = default;
};

/// An Asset and the bytes that it views.
struct Model {
  Buffer buffer;
  Asset asset;
};

/// The required FILE argument of a command that takes either kind of file.
Option model_argument(std::filesystem::path& target);

/// Opens `path` if it is an .osteon file, by its content or its extension, and warns if that makes
/// `settings` pointless. Gives nothing for any other file.
std::optional<Model> open_if_baked(const std::filesystem::path& path,
                                   const ImportSettings& settings);

RawCharacter import_source(const std::filesystem::path& path, const ImportSettings& settings);

/// `path` is where `character` came from, for messages.
Model bake_source(const RawCharacter& character, const std::filesystem::path& path,
                  const ImportSettings& settings);

/// Opens an .osteon file, or imports and bakes any other.
Model load_model(const std::filesystem::path& path, const ImportSettings& settings);

}  // namespace osteon::cli
