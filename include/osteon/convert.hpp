// A conversion turns an artist's files into one .osteon file: it imports a model, adds outfits and
// clips, edits them, adds events and a graph, and bakes the result. A Recipe says what to do and
// `convert` does it in the right order, exactly as `osteon convert` does. It prints nothing and
// writes no file, so an editor can embed it. docs/guide/converting.md is the guide.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "osteon/asset.hpp"
#include "osteon/bake.hpp"
#include "osteon/edit.hpp"
#include "osteon/error.hpp"
#include "osteon/export.hpp"
#include "osteon/import.hpp"
#include "osteon/locomotion.hpp"
#include "osteon/memory.hpp"

namespace osteon {

/// The part of a clip to keep.
struct ClipTrim {
  std::string clip{};
  double start_seconds = 0;
  double end_seconds = std::numeric_limits<double>::infinity();

  friend bool operator==(const ClipTrim&, const ClipTrim&) = default;
};

/// A new name for a clip, or for its mirrored copy.
struct ClipName {
  std::string clip{};
  std::string new_name{};

  friend bool operator==(const ClipName&, const ClipName&) = default;
};

/// Which parts of some clips' motion are root motion.
struct ClipRootAxes {
  std::string clip{};
  RootAxes axes{};

  friend bool operator==(const ClipRootAxes&, const ClipRootAxes&) = default;
};

/// What to convert, and how. Each option of `osteon convert` is a field, and the steps run in the
/// order of the fields. In the name of a clip or a mesh to edit, `*` stands for any text.
/// The model, an outfit or a file of clips may be a baked .osteon file.
struct Recipe {
  InputFile model{};
  /// A baked file. The result has its skeleton, axes and unit, and the model's meshes and clips
  /// are bound to that. With no meshes, or with `clips_only`, the result is a pack of clips.
  std::optional<InputFile> skeleton_file{};
  std::vector<InputFile> outfit_files{};  ///< Their meshes are added.
  std::vector<InputFile> clip_files{};    ///< Their clips are added, retargeted if need be.
  std::optional<InputFile> map_file{};    ///< Retargets the added clips by this rig map.
  /// Bakes no meshes. If there are clip files, the later steps see only their clips.
  bool clips_only = false;

  // How each of those models is read. See ImportOptions and `basis_from`.
  bool allow_outside_files = false;
  Importer importer = Importer::kAuto;
  bool exact_curves = false;
  double source_scale = 1;
  Axis source_up = Axis::kY;

  std::vector<std::string> kept_clips{};  ///< None keeps them all.
  std::vector<std::string> dropped_clips{};
  std::vector<ClipTrim> trims{};
  /// With no new name, a clip is mirrored in place. A `*` in the new name is the old name.
  std::vector<ClipName> mirrors{};
  std::vector<std::string> paced_clips{};  ///< See `pace_clip`.
  std::vector<ClipName> renames{};
  std::vector<std::string> dropped_meshes{};
  /// See `limit_influences`. With zero, a vertex keeps as many bones as the error bound needs.
  std::uint32_t max_influences = 0;

  bool foot_plants = false;  ///< See `detect_foot_plants`. Naming a foot also asks for them.
  std::string left_foot{};
  std::string right_foot{};
  bool root_motion = false;  ///< See `extract_root_motion`. A joint or axes also ask for it.
  std::string root_joint{};
  std::optional<RootAxes> root_axes{};
  std::vector<ClipRootAxes> clip_root_axes{};  ///< The last that matches counts, by final names.

  // The result's axes and unit. By default they are those of the skeleton's file or of a baked
  // model, and else osteon's own. See `basis_to`.
  std::optional<Axis> up{};
  std::optional<Handedness> handedness{};
  std::optional<double> units_per_metre{};

  std::vector<InputFile> event_files{};   ///< See `read_events`.
  std::vector<InputFile> curve_files{};   ///< See `read_curves`.
  std::optional<InputFile> graph_file{};  ///< See `read_graph`.

  double max_error_mm = 0;    ///< Zero means `default_max_error`.
  double sample_rate_hz = 0;  ///< See BakeOptions.
  bool quick = false;         ///< See BakeOptions.
  Encoding encoding = Encoding::kAutomatic;

  friend bool operator==(const Recipe&, const Recipe&) = default;
};

/// All are optional, and the functions run on the calling thread. To cancel a conversion, throw an
/// exception of your own from `on_progress`: it reaches the caller as it is.
struct ConvertCallbacks {
  WarningHandler on_warning{};  ///< Each warning starts with the name of its file.
  ProgressHandler on_progress{};
  /// Told of each file that is read from disk, buffers and images too: what to watch for changes.
  std::function<void(const std::filesystem::path& file)> on_file_read{};
  /// Told of each clip file that is retargeted, with the text of the rig map that does it.
  std::function<void(const std::filesystem::path& clip_file, const std::string& map)> on_retarget{};
  /// For a recipe that serves many models. If set, it is told of each name of a clip or a mesh that
  /// matches nothing, which is otherwise an Error.
  std::function<void(const std::string& name)> on_absent_name{};
  /// Runs in place of `import_model`, for instance to cache models or to read them in a sandbox.
  /// Its result is validated.
  std::function<RawCharacter(const InputFile& file, const ImportOptions& options)> import{};
  Executor executor{};  ///< Threads for baking. See BakeOptions.
};

/// A converted character.
struct Conversion {
  Buffer file;  ///< The .osteon file, for `write_file`.
  Asset asset;  ///< A view of `file`, ready to play. Moving the Conversion keeps it valid.
  double max_error_mm = 0;  ///< The error bound that the clips were baked to.
};

/// Whether a file is an .osteon file, by its first bytes or its extension.
OSTEON_API bool is_baked(const InputFile& file);

/// Runs a recipe. The same input gives the same bytes, and threads may convert at the same time.
/// Throws an Error that names the file and the cause.
OSTEON_API Conversion convert(const Recipe& recipe, const ConvertCallbacks& callbacks = {});

/// The two halves of `convert`, for a tool that edits the character in between. `assemble` runs
/// every step but baking, and `bake_assembled` bakes with the recipe's options.
OSTEON_API RawCharacter assemble(const Recipe& recipe, const ConvertCallbacks& callbacks = {});
/// See `assemble`.
OSTEON_API Conversion bake_assembled(const RawCharacter& character, const Recipe& recipe,
                                     const ConvertCallbacks& callbacks = {});

}  // namespace osteon
