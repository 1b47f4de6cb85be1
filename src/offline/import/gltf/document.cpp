#include "offline/import/gltf/document.hpp"

#include <fmt/format.h>

#include "offline/import/gltf/compression/compression.hpp"
#include "offline/import/resources.hpp"

namespace osteon::gltf {
namespace {

constexpr std::uint64_t kFreeBytes = std::uint64_t{256} << 20;
constexpr std::uint64_t kBytesPerInputByte = 256;

}  // namespace

Document::Document(const ModelFile& file)
    : file_(file),
      container_(open_container(file.bytes)),
      tree_(container_.json),
      input_bytes_(file.bytes.size()) {
  if (file.companions) {
    for (const InputFile& companion : *file.companions) {
      input_bytes_ += companion.bytes.value_or(Bytes()).size();
    }
  }
  file_.warn = [this, &file](const std::string& message) {
    if (warnings_.insert(message).second) {
      file.warn(message);
    }
  };
  file_.on_file_read = [this, &file](const std::filesystem::path& path) {
    std::error_code error;
    if (files_read_.insert(std::filesystem::canonical(path, error)).second) {
      const std::uintmax_t size = std::filesystem::file_size(path, error);
      input_bytes_ += error ? 0 : size;
    }
    if (file.on_file_read) {
      file.on_file_read(path);
    }
  };
}

Json Document::follow(std::string_view list, Json index) const {
  const Json items = (*this)[list];
  return index ? items.at(index.index(items.size())) : Json();
}

Bytes Document::buffer(Json index) {
  const Json description = follow("buffers", index);
  const Json uri = description["uri"];
  if (!uri) {
    if (index.integer() != 0 || !container_.binary) {
      description.fail("has no data: neither a 'uri' nor a GLB binary chunk");
    }
    return *container_.binary;
  }
  const auto [entry, is_new] = buffers_.try_emplace(index.integer());
  if (is_new) {
    try {
      entry->second = load_resource(file_, uri.text());
    } catch (const Error& error) {
      description.fail(fmt::format("cannot be loaded: {}", error.what()));
    }
    spend(entry->second.size());
  }
  return entry->second;
}

Bytes Document::slice(Json range) {
  const Json index = range.required("buffer");
  const Bytes bytes = buffer(index);
  const std::uint64_t offset = range["byteOffset"].integer();
  const std::uint64_t length = range.required("byteLength").integer();
  if (offset + length > bytes.size()) {
    const Json description = follow("buffers", index);
    const std::uint32_t declared = description["byteLength"].integer();
    if (declared > bytes.size()) {
      description.fail(
          fmt::format("is cut short: it has {} of its {} bytes", bytes.size(), declared));
    }
    range.fail("runs past the end of its buffer");
  }
  return bytes.subspan(offset, length);
}

Bytes Document::view(Json index) {
  const Json description = follow("bufferViews", index);
  const Json khronos = description.extension("KHR_meshopt_compression");
  const Json meshopt = khronos ? khronos : description.extension("EXT_meshopt_compression");
  if (!meshopt) {
    return slice(description);
  }
  const auto [entry, is_new] = decompressed_views_.try_emplace(index.integer());
  if (is_new) {
    entry->second = decode_meshopt(meshopt, slice(meshopt), *this);
  }
  return entry->second;
}

void Document::spend(std::uint64_t count, std::uint64_t bytes_each) {
  const std::uint64_t limit = kFreeBytes + kBytesPerInputByte * input_bytes_;
  if (bytes_each != 0 && count > (limit - spent_bytes_) / bytes_each) {
    throw Error(fmt::format("its data would expand to more than {} MiB, the limit for {} bytes",
                            limit >> 20, input_bytes_));
  }
  spent_bytes_ += count * bytes_each;
}

std::string Document::copy(std::string_view text) {
  spend(text.size());
  return std::string(text);
}

void Document::warn(const std::string& message) {
  spend(message.size());
  file_.warn(message);
}

}  // namespace osteon::gltf
