// A .zae file: a zip archive of a Collada document and its images.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace osteon::assimp {

class ColladaArchive {
 public:
  /// Throws an Error unless the file is a whole zip archive.
  explicit ColladaArchive(const std::filesystem::path& path);

  /// The document that the manifest names, or else the first.
  [[nodiscard]] std::string document() const;

  /// The entry whose path ends most like `reference`, if one has its file name.
  [[nodiscard]] std::optional<std::string> find(std::string_view reference) const;

 private:
  std::unique_ptr<void, int (*)(void*)> zip_;
  std::vector<std::string> names_;
};

}  // namespace osteon::assimp
