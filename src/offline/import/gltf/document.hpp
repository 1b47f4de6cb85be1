// One open glTF file: its JSON, its buffers, and the limit on what it may expand to.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "offline/import/gltf/container.hpp"
#include "offline/import/gltf/json.hpp"
#include "offline/import/reader.hpp"

namespace osteon::gltf {

class Document {
 public:
  explicit Document(const ModelFile& file);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  /// The model, for loading the files that it refers to.
  const ModelFile& file() const { return file_; }
  Json operator[](std::string_view key) const { return Json(tree_.root())[key]; }
  /// The element of a top-level list that `index` refers to; absent if `index` is.
  Json follow(std::string_view list, Json index) const;

  /// The bytes of the buffer view that `index` refers to, loaded and decompressed on first use.
  Bytes view(Json index);

  /// Call before making `count` items of `bytes_each`. Sharing, instancing and compression let a
  /// small file ask for any amount of memory and time; this throws once that is out of proportion.
  void spend(std::uint64_t count, std::uint64_t bytes_each = 1);
  /// A copy of a string, paid for with `spend`.
  std::string copy(std::string_view text);

  /// Passes each message on once.
  void warn(const std::string& message);

 private:
  Bytes buffer(Json index);
  Bytes slice(Json range);

  ModelFile file_;
  Container container_;
  JsonTree tree_;
  std::map<std::uint32_t, std::vector<std::byte>> buffers_;
  std::map<std::uint32_t, std::vector<std::byte>> decompressed_views_;
  std::set<std::filesystem::path> files_read_;
  std::set<std::string> warnings_;
  std::uint64_t input_bytes_;
  std::uint64_t spent_bytes_ = 0;
};

}  // namespace osteon::gltf
