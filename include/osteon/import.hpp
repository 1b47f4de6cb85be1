// Files to editable characters.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include "osteon/edit.hpp"
#include "osteon/error.hpp"
#include "osteon/export.hpp"
#include "osteon/raw.hpp"

namespace osteon {

inline constexpr std::uint32_t kAllInfluences = 0xffffffff;

enum class Importer : std::uint8_t {
  kAuto,    ///< osteon's own readers for glTF, FBX and BVH, and Assimp for other formats.
  kAssimp,  ///< Assimp for every format. It loses FBX's pivots, tangents and some blend shapes.
};

struct ImportOptions {
  /// The most bones that a vertex keeps. A warning says how far dropping the rest moves it.
  std::uint32_t max_influences = 4;
  /// Lets the model use buffers and images that are not in its own folder or below it.
  bool allow_outside_files = false;
  /// Applied after the file's own unit and axes, where those are wrong or unstated: see
  /// `basis_from`.
  Basis correction{};
  Importer importer = Importer::kAuto;
  /// Each warning starts with the file's name.
  WarningHandler on_warning{};
  /// Told of each file that is read besides the model, such as a buffer or an image.
  std::function<void(const std::filesystem::path&)> on_file_read{};
};

/// Reads a model: right-handed, Y up, in metres, with normalised weights, and with normals and
/// (where there are texture coordinates) tangents. The result passes `validate`.
/// With a warning, a vertex that has no weight follows its nearest bone, and a clip that states no
/// tick rate plays at 25 ticks a second.
/// Throws an Error that names the file and the cause. Threads may import at the same time.
OSTEON_API RawCharacter import_model(const std::filesystem::path& path,
                                     const ImportOptions& options = {});

/// Reads a graph from the JSON that docs/reference/graph.md describes, and checks it against the
/// clips and joints of `character`, which passes `validate`. Store the result in
/// `RawCharacter::graph`. Throws an Error that gives the file, the line, the cause and a hint.
OSTEON_API RawGraph read_graph(const std::filesystem::path& path, const RawCharacter& character);

/// Adds events to the clips of `character`, from JSON that lists them by clip:
///
///     {"attack": [{"name": "hit", "time": 0.4, "payload": "sword"}]}
///
/// Throws an Error that gives the file, the line, the cause and a hint, and then adds nothing.
OSTEON_API void read_events(const std::filesystem::path& path, RawCharacter& character);

}  // namespace osteon
