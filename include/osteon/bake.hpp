// Baking turns an editable RawCharacter into the bytes of an .osteon file, which the runtime uses
// in place. It compresses each clip as far as a measured error bound allows, and orders vertices
// for the skinner, so a baked mesh's vertex order is not its source's. It takes far longer than
// loading: bake in a tool, and ship the bytes. convert.hpp runs it together with the steps before
// it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

#include "osteon/asset.hpp"
#include "osteon/clip.hpp"
#include "osteon/error.hpp"
#include "osteon/executor.hpp"
#include "osteon/export.hpp"
#include "osteon/memory.hpp"
#include "osteon/raw.hpp"
#include "osteon/rig_map.hpp"

namespace osteon {

/// A step of long work that is about to start.
struct Progress {
  /// Model files are read, and then clips are baked.
  enum class Stage : std::uint8_t { kReading, kBaking };

  Stage stage = Stage::kReading;
  std::string_view name{};  ///< Of the file or the clip. It lasts only for the call.
  std::size_t done = 0;     ///< How many of the stage's `total` steps come before it.
  std::size_t total = 0;
};

using ProgressHandler = std::function<void(const Progress& progress)>;

/// How `bake` compresses clips and lays out meshes.
struct BakeOptions {
  /// How far, in the model's unit, a clip may move a skinned vertex or a point 3 cm from a joint
  /// away from its source, at any time. Zero means `default_max_error`.
  double max_error = 0;
  /// If positive, treats each clip as keyed linearly at this rate, and holds the bound to that.
  double sample_rate_hz = 0;
  /// Keeps each mesh's vertex order, at some cost in skinning speed.
  bool keep_vertex_order = false;
  /// Otherwise a vertex keeps more than four bones only where four could break the bound.
  bool keep_all_influences = false;
  /// The model's unit: 100 for centimetres. It sizes those 3 cm and the default bound, and the
  /// file records it. Zero means that of `RawCharacter::space`.
  double units_per_metre = 0;
  /// Writes only the skeleton and the clips. They play on any asset that was baked with the same
  /// bones, and the bound still covers this character's meshes.
  bool clips_only = false;
  /// Holds the bound but spends no time on making clips small. For previews.
  bool quick = false;
  /// Told of each clip whose bound 32-bit floats cannot reach, and what was reached. It runs on
  /// the calling thread, in the order of the clips.
  WarningHandler on_warning{};
  /// Told of each clip before it is baked, in order and on the calling thread.
  ProgressHandler on_progress{};
  /// How clips are stored.
  Encoding encoding = Encoding::kAutomatic;
  /// Threads for the clips and the meshes. The bytes are the same with any number of them.
  Executor executor{};
};

/// 0.1 mm for a human-sized character, and in proportion to its size otherwise; in its unit.
/// Takes a character that passes `validate`, and the unit as BakeOptions does.
OSTEON_API double default_max_error(const RawCharacter& character, double units_per_metre = 0);

/// The bytes of an .osteon file, ready for `Asset::open` or `write_file`. The same input gives the
/// same bytes. Throws an Error if `character` fails `validate` or an option is out of range.
OSTEON_API Buffer bake(const RawCharacter& character, const BakeOptions& options = {});

/// The bytes for `RetargetMap::open`. They fit the skeletons that `bake` makes of these two
/// characters. Throws an Error if a character is invalid or `map` does not fit them.
OSTEON_API Buffer bake_retarget_map(const RawCharacter& source, const RawCharacter& target,
                                    const RigMap& map);

/// All that an asset holds, in editable form. Its clips are the baked ones, as linear keys, so
/// baking them again adds to their error. The skeleton keeps its id. Throws an Error if the result
/// would fail `validate`.
OSTEON_API RawCharacter unbake(const Asset& asset);

/// The asset in osteon's own axes and unit, for a tool to show. Its clips are large, and a tenth
/// of the default bound from the asset's.
OSTEON_API Buffer rebake_in_default_space(const Asset& asset);

/// The asset's graph as it plays, to show or edit. It has no layers if the asset has no graph.
OSTEON_API RawGraph unbake_graph(const Asset& asset);

/// A clip's events, with each window as one.
OSTEON_API std::vector<RawEvent> unbake_events(const Clip& clip);

}  // namespace osteon
