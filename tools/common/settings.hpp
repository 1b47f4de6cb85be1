// What every command that imports a model lets the user set.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/command.hpp"
#include "osteon/edit.hpp"
#include "osteon/import.hpp"
#include "osteon/locomotion.hpp"

namespace osteon::cli {

struct ClipTrim {
  std::string clip;
  double start_seconds = 0;
  double end_seconds = 0;
  friend bool operator==(const ClipTrim&, const ClipTrim&) = default;
};

struct ImportSettings {
  std::optional<std::uint32_t> max_influences;
  std::optional<double> max_error_mm;
  std::optional<double> sample_rate_hz;
  bool allow_outside_files = false;
  Importer importer = Importer::kAuto;
  double source_scale = 1;
  Axis source_up = Axis::kY;

  std::vector<std::filesystem::path> clip_files;
  std::filesystem::path map_file;
  std::vector<std::filesystem::path> outfit_files;
  std::vector<std::string> kept_clips;
  std::vector<std::string> dropped_clips;
  std::vector<ClipTrim> trims;
  /// A clip, and the name of its mirrored copy; with no name it is mirrored in place.
  std::vector<std::pair<std::string, std::string>> mirrors;
  std::vector<std::pair<std::string, std::string>> renames;
  std::vector<std::string> dropped_meshes;
  std::filesystem::path graph_file;
  /// Lets the names above match nothing, as they may in one file of a folder.
  bool names_may_be_absent = false;

  bool root_motion = false;
  std::string root_joint;
  std::optional<RootAxes> root_axes;
  std::vector<std::string> paced_clips;
  bool foot_plants = false;
  std::pair<std::string, std::string> feet;
  std::vector<std::filesystem::path> event_files;

  Handedness handedness = Handedness::kRight;
  Axis up = Axis::kY;
  double units_per_metre = 1;
  bool clips_only = false;
  bool quick_bake = false;

  /// The settings files that were read.
  std::vector<std::filesystem::path> settings_files;

  /// A command's `own` options, followed by the ones that store into this object.
  std::vector<Option> options_after(std::vector<Option> own);

  friend bool operator==(const ImportSettings&, const ImportSettings&) = default;
};

}  // namespace osteon::cli
