#pragma once

#include <assimp/IOSystem.hpp>
#include <exception>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "offline/import/reader.hpp"

namespace osteon::assimp {

/// All that Assimp may read: the model from memory, and what `load_resource` allows beside it.
class ModelFolder final : public Assimp::IOSystem {
 public:
  /// Assimp finds `content` under `name`. The file and the content must outlive this.
  ModelFolder(const ModelFile& file, std::string name, std::string_view content);

  bool Exists(const char* path) const override;
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* path, const char* mode) override;
  void Close(Assimp::IOStream* stream) override;

  /// Throws what a callback threw, which Assimp would have taken for a corrupt file.
  void rethrow_interruption() const;
  /// Throws an Error if the model, or a file that Assimp read for it, has lost its bones or clips.
  void refuse_lost_motion() const;
  /// Warns of each file that Assimp wanted and went on without.
  void warn_of_failures() const;

 private:
  std::optional<std::string_view> find(const std::string& path) const;

  const ModelFile& file_;
  std::string name_;
  std::string_view content_;
  mutable std::map<std::string, std::string> loaded_;
  /// Why a file could not be loaded, by its bare name, since Assimp tries several spellings.
  mutable std::map<std::string, std::string> failures_;
  mutable std::exception_ptr interruption_;
};

}  // namespace osteon::assimp
