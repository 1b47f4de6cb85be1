#include "offline/import/collada/archive.hpp"

#include <fmt/format.h>
#include <minizip/unzip.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>

#include "offline/import/resources.hpp"
#include "offline/import/text.hpp"

namespace osteon::assimp {
namespace {

void require_whole_archive(bool condition) {
  if (!condition) {
    throw Error("the file is cut short, corrupt or not a zip archive");
  }
}

/// Has minizip read from memory.
unzFile open_zip(std::stringbuf& file) {
  using Buffer = std::stringbuf;
  zlib_filefunc64_def calls{};
  calls.opaque = &file;
  calls.zopen64_file = [](void* buffer, const void* /*name*/, int /*mode*/) { return buffer; };
  calls.zread_file = [](void* buffer, void* /*stream*/, void* to, auto size) -> decltype(size) {
    return static_cast<Buffer*>(buffer)->sgetn(static_cast<char*>(to), size);
  };
  calls.ztell64_file = [](void* buffer, void* /*stream*/) -> ZPOS64_T {
    return static_cast<Buffer*>(buffer)->pubseekoff(0, std::ios::cur, std::ios::in);
  };
  calls.zseek64_file = [](void* buffer, void* /*stream*/, ZPOS64_T offset, int origin) -> long {
    constexpr std::array kOrigins = {std::ios::beg, std::ios::cur, std::ios::end};
    return static_cast<Buffer*>(buffer)->pubseekoff(offset, kOrigins[origin], std::ios::in) < 0 ? -1
                                                                                                : 0;
  };
  calls.zclose_file = calls.zerror_file = [](void* /*buffer*/, void* /*stream*/) { return 0; };
  return unzOpen2_64("", &calls);
}

}  // namespace

ColladaArchive::ColladaArchive(std::string_view file)
    : file_(std::string(file), std::ios::in), zip_(open_zip(file_), unzClose) {
  require_whole_archive(zip_ != nullptr);
  const std::uintmax_t limit =
      std::min(kMaxFileBytes, (std::uintmax_t{256} << 20) + (256 * file.size()));
  std::uintmax_t total = 0;
  for (int status = unzGoToFirstFile(zip_.get()); status == UNZ_OK;
       status = unzGoToNextFile(zip_.get())) {
    unz_file_info64 info{};
    std::array<char, 1024> name{};
    require_whole_archive(unzGetCurrentFileInfo64(zip_.get(), &info, name.data(), name.size() - 1,
                                                  nullptr, 0, nullptr, 0) == UNZ_OK);
    if (info.uncompressed_size > limit - total) {
      throw Error(fmt::format("it unpacks to more than the limit of {} MiB", limit >> 20));
    }
    total += info.uncompressed_size;
    names_.emplace_back(name.data());
  }
}

std::string ColladaArchive::document() const {
  pugi::xml_document manifest;
  const std::string text = find("manifest.xml").value_or("");
  manifest.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata);
  const std::string_view root = manifest.child_value("dae_root");
  std::optional<std::string> content = find(root.substr(0, root.find('#')));
  for (const std::string& name : names_) {
    if (!content && ascii_lower(name).ends_with(".dae")) {
      content = find(name);
    }
  }
  if (!content) {
    throw Error("the archive holds no .dae file");
  }
  return std::move(*content);
}

std::optional<std::string> ColladaArchive::find(std::string_view reference) const {
  std::string wanted = fmt::format("/{}", ascii_lower(percent_decode(reference)));
  std::ranges::replace(wanted, '\\', '/');
  const std::string* best = nullptr;
  auto longest = std::ssize(wanted) - static_cast<std::ptrdiff_t>(wanted.rfind('/')) - 1;
  for (const std::string& name : names_) {
    const std::string path = fmt::format("/{}", ascii_lower(name));
    const auto shared =
        std::mismatch(path.rbegin(), path.rend(), wanted.rbegin(), wanted.rend()).first -
        path.rbegin();
    if (shared > longest && !path.ends_with('/')) {
      best = &name;
      longest = shared;
    }
  }
  if (!best) {
    return std::nullopt;
  }
  void* const zip = zip_.get();
  unz_file_info64 info{};
  require_whole_archive(unzLocateFile(zip, best->c_str(), 1) == UNZ_OK &&
                        unzGetCurrentFileInfo64(zip, &info, nullptr, 0, nullptr, 0, nullptr, 0) ==
                            UNZ_OK &&
                        unzOpenCurrentFile(zip) == UNZ_OK);
  std::string content(info.uncompressed_size, '\0');
  const int size = unzReadCurrentFile(zip, content.data(), static_cast<unsigned>(content.size()));
  require_whole_archive(unzCloseCurrentFile(zip) == UNZ_OK && size == std::ssize(content));
  return content;
}

}  // namespace osteon::assimp
