#include <cerrno>
#include <cstdio>

#include "osteon/memory.hpp"

namespace osteon {
namespace {

Result<Buffer> read_all(std::FILE* file, const Allocator& allocator) noexcept {
  constexpr Status kFailed = {Code::kUnreadable, "the file cannot be read"};
  // A folder opens and claims a huge size, but gives no byte.
  if (std::fgetc(file) == EOF) {
    return std::ferror(file) != 0 ? kFailed : Buffer::create(0, allocator);
  }
  const long size = std::fseek(file, 0, SEEK_END) == 0 ? std::ftell(file) : -1;
  if (size <= 0 || std::fseek(file, 0, SEEK_SET) != 0) {
    return kFailed;
  }
  Result<Buffer> buffer = Buffer::create(static_cast<std::size_t>(size), allocator);
  if (buffer.ok()) {
    const std::span<std::byte> bytes = buffer.value().bytes();
    if (std::fread(bytes.data(), 1, bytes.size(), file) != bytes.size()) {
      return kFailed;
    }
  }
  return buffer;
}

}  // namespace

Result<Buffer> Buffer::load(const char* path, const Allocator& allocator) noexcept {
  std::FILE* file = path != nullptr ? std::fopen(path, "rb") : nullptr;
  if (file == nullptr) {
    return path == nullptr || errno == ENOENT
               ? Status{Code::kNotFound, "the file does not exist"}
               : Status{Code::kUnreadable, "the file cannot be opened"};
  }
  Result<Buffer> buffer = read_all(file, allocator);
  static_cast<void>(std::fclose(file));
  return buffer;
}

}  // namespace osteon
