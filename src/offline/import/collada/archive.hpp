// A .zae file: a zip archive of a Collada document and its images.
#pragma once

#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace osteon::assimp {

class ColladaArchive {
 public:
  /// Throws an Error unless `file` is a whole zip archive.
  explicit ColladaArchive(std::string_view file);
  ColladaArchive(const ColladaArchive&) = delete;
  ColladaArchive& operator=(const ColladaArchive&) = delete;

  /// The document that the manifest names, or else the first.
  [[nodiscard]] std::string document() const;

  /// The entry whose path ends most like `reference`, if one has its file name.
  [[nodiscard]] std::optional<std::string> find(std::string_view reference) const;

 private:
  std::stringbuf file_;
  std::unique_ptr<void, int (*)(void*)> zip_;
  std::vector<std::string> names_;
};

}  // namespace osteon::assimp
