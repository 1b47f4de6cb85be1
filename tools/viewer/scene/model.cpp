#include "viewer/scene/model.hpp"

#include <random>

#include "common/embedded_character.hpp"
#include "common/model.hpp"
#include "osteon/file.hpp"

namespace osteon::viewer {
namespace {

class ScratchFolder {
 public:
  ScratchFolder() {
    std::random_device random;
    do {
      path_ = std::filesystem::temp_directory_path() / ("osteon-" + std::to_string(random()));
    } while (!create_directory(path_));
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }

  [[nodiscard]] std::filesystem::path write(const char* name,
                                            std::span<const std::byte> bytes) const {
    write_file(path_ / name, bytes);
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

Model load_file(const std::filesystem::path& file, const cli::ImportSettings& settings) {
  cli::FileSet files{file};
  std::optional<cli::Model> baked = cli::open_if_baked(file, settings);
  if (!baked) {
    baked = cli::bake_source(cli::import_source(file, settings, &files), file, settings);
  }
  return {file.filename().string(),
          std::move(baked->buffer),
          baked->asset,
          {files.begin(), files.end()}};
}

Model load_sample(cli::ImportSettings settings) {
  const ScratchFolder folder;
  const bool clips_keep_their_names = settings.kept_clips.empty() && settings.renames.empty() &&
                                      settings.dropped_clips.empty() && !settings.clips_only;
  if (settings.graph_file.empty() && clips_keep_their_names) {
    settings.graph_file = folder.write("character.graph.json", cli::embedded_graph());
  }
  settings.root_motion = true;  // Her graph blends clips, so they must play in place.
  Model model = load_file(folder.write("character.glb", cli::embedded_character()), settings);
  model.name = "the sample character";
  model.files.clear();
  return model;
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
  // A settings file may name an engine's axes, but the viewer has its own.
  cli::ImportSettings settings = source.settings;
  settings.up = Axis::kY;
  settings.handedness = Handedness::kRight;
  return std::make_shared<const Model>(source.file.empty() ? load_sample(settings)
                                                           : load_file(source.file, settings));
}

}  // namespace osteon::viewer
