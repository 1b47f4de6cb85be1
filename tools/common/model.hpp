// From a file on the command line to an Asset, whether the file is a source model or baked.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "cli/depfile.hpp"
#include "common/settings.hpp"
#include "osteon/asset.hpp"
#include "osteon/raw.hpp"

namespace osteon::cli {

/// An Asset and the bytes that it views.
struct Model {
  Buffer buffer;
  Asset asset;
  double units_per_metre = 1;  ///< A baked file does not say, and counts as metres.
};

/// A file whose clips were retargeted, and the text of the joint map that did it.
struct Retargeted {
  std::filesystem::path clip_file;
  std::string map;
};

/// Runs `work`, and puts the file's name before whatever goes wrong.
auto naming_file(const std::filesystem::path& path, const auto& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    throw Error(path.string() + ": not enough memory");
  } catch (const std::exception& error) {
    throw Error(path.string() + ": " + error.what());
  }
}

/// Prints each warning after the file's name.
WarningHandler warnings_about(const std::filesystem::path& path);

/// The required FILE argument of a command that takes either kind of file.
Option model_argument(std::filesystem::path& target);

/// Opens `path` if it is an .osteon file, by its content or its extension, and warns if that makes
/// `settings` pointless. Gives nothing for any other file.
std::optional<Model> open_if_baked(const std::filesystem::path& path,
                                   const ImportSettings& settings);

/// Imports a model and all that `settings` add to it. Adds each file that it reads to `files_read`.
RawCharacter import_source(const std::filesystem::path& path, const ImportSettings& settings,
                           FileSet* files_read = nullptr,
                           std::vector<Retargeted>* retargeted = nullptr);

/// The error bound that `settings` ask for, in millimetres.
double max_error_mm(const RawCharacter& character, const ImportSettings& settings);

/// `path` is where `character` came from, for messages.
Model bake_source(const RawCharacter& character, const std::filesystem::path& path,
                  const ImportSettings& settings);

/// Opens an .osteon file, or imports and bakes any other.
Model load_model(const std::filesystem::path& path, const ImportSettings& settings);

}  // namespace osteon::cli
