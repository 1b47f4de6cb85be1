// From a file on the command line to an Asset, whether the file is a source model or baked.
#pragma once

#include <filesystem>
#include <optional>

#include "common/settings.hpp"
#include "osteon/asset.hpp"

namespace osteon::cli {

/// An Asset and the bytes that it views.
struct Model {
  Buffer buffer;
  Asset asset;
};

/// The required FILE argument of a command that takes either kind of file.
Option model_argument(std::filesystem::path& target);

/// These print warnings, read each model in a process of its own, and bake on every processor.
ConvertCallbacks console_callbacks();

/// The same, and these throw a UsageError if `output` is one of the files that are read.
ConvertCallbacks callbacks_sparing_inputs(const std::filesystem::path& output,
                                          const ImportSettings& settings);

/// Opens `path` if it is an .osteon file, by its content or its extension, and warns if that makes
/// `settings` pointless. Gives nothing for any other file.
std::optional<Model> open_if_baked(const std::filesystem::path& path, const Recipe& settings = {});

/// Opens an .osteon file, or converts any other.
Model load_model(const InputFile& file, const ImportSettings& settings,
                 const ConvertCallbacks& callbacks = console_callbacks());

}  // namespace osteon::cli
