#include "offline/import/assimp/files.hpp"

#include <assimp/MemoryIOWrapper.h>
#include <fmt/format.h>

#include <cstdint>
#include <utility>

#include "offline/import/assimp/completeness.hpp"
#include "offline/import/assimp/lost_motion.hpp"
#include "offline/import/resources.hpp"
#include "offline/import/text.hpp"

namespace osteon::assimp {
namespace {

std::string load_companion(const ModelFile& file, const std::string& path) {
  const std::vector<std::byte> bytes = load_resource(file, path);
  const std::string_view content = without_byte_order_mark(as_text(bytes));
  try {
    return path.ends_with(".md5anim") ? prepare_md5(content) : std::string(content);
  } catch (const Error& error) {
    throw Error(fmt::format("'{}': {}", path, error.what()));
  }
}

}  // namespace

ModelFolder::ModelFolder(const ModelFile& file, std::string name, std::string_view content)
    : file_(file), name_(std::move(name)), content_(content) {}

bool ModelFolder::Exists(const char* path) const { return find(path).has_value(); }

Assimp::IOStream* ModelFolder::Open(const char* path, const char* /*mode*/) {
  const std::optional<std::string_view> content = find(path);
  return content ? new Assimp::MemoryIOStream(
                       reinterpret_cast<const std::uint8_t*>(content->data()), content->size())
                 : nullptr;
}

void ModelFolder::Close(Assimp::IOStream* stream) { delete stream; }

void ModelFolder::rethrow_interruption() const {
  if (interruption_) {
    std::rethrow_exception(interruption_);
  }
}

void ModelFolder::refuse_lost_motion() const {
  assimp::refuse_lost_motion(name_, content_);
  for (const auto& file : loaded_) {
    naming_file(file.first, [&] { assimp::refuse_lost_motion(file.first, file.second); });
  }
}

void ModelFolder::warn_of_failures() const {
  for (const auto& [name, cause] : failures_) {
    // Assimp always looks for clips beside an MD5 or SMD mesh.
    const bool is_optional = name.ends_with(".md5anim") || name.ends_with("_animation.txt");
    if (!cause.empty() && (!is_optional || !cause.ends_with("is missing"))) {
      file_.warn("a file that it uses is left out: " + cause);
    }
  }
}

std::optional<std::string_view> ModelFolder::find(const std::string& path) const {
  if (path == name_) {
    return content_;
  }
  const std::string name = path.substr(path.find_last_of("/\\") + 1);
  if (!loaded_.contains(path)) {
    try {
      loaded_.emplace(path, load_companion(file_, path));
      failures_[name].clear();
    } catch (const Error& error) {
      failures_.try_emplace(name, error.what());
      return std::nullopt;
    } catch (...) {
      interruption_ = std::current_exception();
      return std::nullopt;
    }
  }
  return loaded_.at(path);
}

}  // namespace osteon::assimp
