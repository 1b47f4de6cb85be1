#include "viewer/scene/model.hpp"

#include <set>

#include "common/embedded_character.hpp"
#include "common/model.hpp"

namespace osteon::viewer {
namespace {

Model load_file(const std::filesystem::path& file, const cli::ImportSettings& settings) {
  std::set<std::filesystem::path> files{file};
  ConvertCallbacks callbacks = cli::console_callbacks();
  callbacks.on_file_read = [&](const std::filesystem::path& each) { files.insert(each); };
  cli::Model model = cli::load_model(file, settings, callbacks);
  if (model.asset.skeleton().space() != Space{}) {
    model.buffer = rebake_in_default_space(model.asset);
    model.asset = value_or_throw(Asset::open(model.buffer.bytes()));
  }
  return {
      file.filename().string(), std::move(model.buffer), model.asset, {files.begin(), files.end()}};
}

Model load_sample(cli::ImportSettings settings) {
  const bool clips_keep_their_names = settings.kept_clips.empty() && settings.renames.empty() &&
                                      settings.dropped_clips.empty() && !settings.clips_only;
  if (!settings.graph_file && clips_keep_their_names) {
    settings.graph_file = InputFile("character.graph.json", cli::embedded_graph());
  }
  settings.root_motion = true;  // Her graph blends clips, so they must play in place.
  cli::Model model = cli::load_model({"character.glb", cli::embedded_character()}, settings);
  return {"the sample character", std::move(model.buffer), model.asset, {}};
}

}  // namespace

std::vector<cli::Option> ModelSource::options_around(std::vector<cli::Option> own) {
  cli::Option argument = cli::model_argument(file);
  argument.help += "\n(default: the sample character)";
  argument.occurs = cli::Occurs::kAtMostOnce;
  own.insert(own.begin(), std::move(argument));
  return settings.options_after(std::move(own));
}

std::shared_ptr<const Model> load_model(const ModelSource& source) {
  const cli::ImportSettings settings = source.settings.in_default_space();
  return std::make_shared<const Model>(source.file.empty() ? load_sample(settings)
                                                           : load_file(source.file, settings));
}

}  // namespace osteon::viewer
