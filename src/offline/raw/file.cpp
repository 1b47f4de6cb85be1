#include "osteon/file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

namespace osteon {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, std::string_view cause) {
  throw Error(fmt::format("{}: {}", path.string(), cause));
}

/// Why the last stream operation failed.
std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

std::error_code write_in_place(const fs::path& path, std::span<const std::byte> bytes) {
  errno = 0;
  std::ofstream stream(path, std::ios::binary);
  stream.write(reinterpret_cast<const char*>(bytes.data()),
               static_cast<std::streamsize>(bytes.size()));
  stream.close();
  return stream ? std::error_code() : last_error();
}

std::error_code write_and_rename(const fs::path& path, std::span<const std::byte> bytes) {
  // A random name, so that two writers of one path do not share a temporary file.
  std::random_device random;
  const fs::path temporary =
      path.parent_path() / fmt::format(".osteon-{:08x}{:08x}.tmp", random(), random());
  std::error_code error = write_in_place(temporary, bytes);
  if (!error) {
    fs::rename(temporary, path, error);
  }
  if (error) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
  }
  return error;
}

}  // namespace

Buffer read_file(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) {
    fail(path, "the file does not exist");
  }
  if (!error && !fs::is_regular_file(status)) {
    fail(path, fs::is_directory(status) ? "this is a folder, not a file" : "not a regular file");
  }
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) {
    fail(path, "cannot read the file: " + error.message());
  }
  Result<Buffer> buffer = Buffer::create(size);
  if (!buffer.ok()) {
    fail(path, fmt::format("not enough memory for the file's {} bytes", size));
  }

  errno = 0;
  std::ifstream stream(path, std::ios::binary);
  const std::span<std::byte> bytes = buffer.value().bytes();
  stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  if (!stream) {
    fail(path, "cannot read the file: " + last_error().message());
  }
  return std::move(buffer).value();
}

void write_file(const fs::path& path, std::span<const std::byte> bytes) {
  // Renaming onto a device or a pipe would replace it instead of writing to it.
  std::error_code error;
  const bool is_stream = fs::is_other(fs::status(path, error));
  error = is_stream ? write_in_place(path, bytes) : write_and_rename(path, bytes);
  if (error) {
    fail(path, "cannot write the file: " + error.message());
  }
}

}  // namespace osteon
