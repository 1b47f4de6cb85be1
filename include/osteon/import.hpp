// Importing reads a model file into a RawCharacter, which can be edited and then baked. Whatever
// the format's conventions, the result is right-handed, Y up and in metres. The readers of graphs,
// events and rig maps are here too. convert.hpp runs them all, in the right order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "osteon/edit.hpp"
#include "osteon/error.hpp"
#include "osteon/export.hpp"
#include "osteon/raw.hpp"
#include "osteon/rig_map.hpp"

namespace osteon {

/// A file to read: `"hero.glb"` is on disk, and `{"hero.glb", bytes}` is in memory.
struct InputFile {
  InputFile() = default;

  /// The file on disk at `file`.
  template <class Path>
    requires std::is_convertible_v<Path, std::filesystem::path>
  InputFile(Path file) : path(std::move(file)) {}

  /// A file in memory. `content` is not copied, so it must outlive the calls that read it.
  InputFile(std::filesystem::path name, std::span<const std::byte> content,
            std::vector<InputFile> files_beside = {})
      : path(std::move(name)), bytes(content), companions(std::move(files_beside)) {}

  /// In memory too, it names the file in messages, names its unnamed clips and hints at its format.
  std::filesystem::path path{};
  std::optional<std::span<const std::byte>> bytes{};
  /// The buffers and images of a model in memory, which never reads the disk. Each is in memory,
  /// with the path that it would have: "art/skin.png" for the "skin.png" of "art/hero.gltf".
  std::vector<InputFile> companions{};

  /// Compares bytes in memory by their content, and files on disk by their paths alone.
  friend bool operator==(const InputFile& a, const InputFile& b) {
    return a.path == b.path && a.companions == b.companions &&
           (a.bytes && b.bytes ? std::ranges::equal(*a.bytes, *b.bytes) : !a.bytes && !b.bytes);
  }
};

/// For `ImportOptions::max_influences`.
inline constexpr std::uint32_t kAllInfluences = 0xffffffff;

/// Which code reads a model.
enum class Importer : std::uint8_t {
  kAuto,    ///< osteon's own readers for glTF, FBX and BVH, and Assimp for other formats.
  kAssimp,  ///< Assimp for every format. It loses FBX's pivots, tangents and some blend shapes.
};

/// How `import_model` reads a file.
struct ImportOptions {
  /// A cap, for an engine that needs one: see `limit_influences`. A warning says how far it moves
  /// a vertex.
  std::uint32_t max_influences = kAllInfluences;
  /// Lets the model use buffers and images that are not in its own folder or below it.
  bool allow_outside_files = false;
  /// Applied after the file's own unit and axes, where those are wrong or unstated: see
  /// `basis_from`.
  Basis correction{};
  Importer importer = Importer::kAuto;
  /// Keeps the curves between the frames of a take that is keyed on every frame. Otherwise such a
  /// take is its frames, with slerp between them.
  bool exact_curves = false;
  /// Each warning starts with the file's name.
  WarningHandler on_warning{};
  /// Told of each file that is read from disk besides the model, such as a buffer or an image.
  std::function<void(const std::filesystem::path&)> on_file_read{};
};

/// Reads a model: right-handed, Y up, in metres, with normalised weights, and with normals and
/// (where there are texture coordinates) tangents. The result passes `validate`.
/// With a warning, a vertex that has no weight follows its nearest bone, and a clip that states no
/// tick rate plays at 25 ticks a second.
/// Throws an Error that names the file and the cause. Threads may import at the same time.
OSTEON_API RawCharacter import_model(const InputFile& file, const ImportOptions& options = {});

/// A file that a person typed, as UTF-8 with no byte-order mark. Throws an Error that names the
/// file if it is over 16 MiB, or is not text.
OSTEON_API std::string read_text(const InputFile& file);

/// Reads a graph from the JSON that docs/reference/graph.md describes, and checks it against the
/// clips and joints of `character`, which passes `validate`. Store the result in
/// `RawCharacter::graph`. Throws an Error that gives the file, the line, the cause and a hint.
OSTEON_API RawGraph read_graph(const InputFile& file, const RawCharacter& character);

/// Adds events to the clips of `character`, from JSON that lists them by clip:
///
///     {"attack": [{"name": "hit", "time": 0.4, "payload": "sword"}]}
///
/// Throws an Error that gives the file, the line, the cause and a hint, and then adds nothing.
OSTEON_API void read_events(const InputFile& file, RawCharacter& character);

/// Adds float channels to the clips of `character`, from JSON that lists their keys by clip:
///
///     {"attack": {"hand_ik": [[0, 1], [0.4, 0], ["end", 1]], "danger": 1}}
///
/// A new channel rests at 0. Throws as `read_events` does.
OSTEON_API void read_curves(const InputFile& file, RawCharacter& character);

/// `parse_rig_map` for a file. Throws an Error that gives the file, the line and the cause.
OSTEON_API RigMap read_rig_map(const InputFile& file, const RawCharacter& source,
                               const RawCharacter& target);

}  // namespace osteon
