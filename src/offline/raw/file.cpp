#include "osteon/file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#if (defined(__unix__) || defined(__APPLE__)) && !defined(__EMSCRIPTEN__)
#define OSTEON_POSIX_FILES
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#endif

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

#ifdef OSTEON_POSIX_FILES

/// While this lives, a signal that would end the program waits.
class HeldSignals {
 public:
  HeldSignals() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ}) {
      sigaddset(&held, signal);
    }
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

/// Otherwise a power cut could leave the new name on a file that was never written.
std::error_code flush_to_disk(const fs::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool failed = file >= 0 && fsync(file) != 0 && errno != EINVAL && errno != ENOTSUP;
  const std::error_code error = failed ? last_error() : std::error_code();
  close(file);
  return error;
}

#else

struct HeldSignals {};
std::error_code flush_to_disk(const fs::path& /*path*/) { return {}; }

#endif

/// Where the links at `path` lead, whether or not that exists.
fs::path link_target(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code unreadable;
  for (int link = 0; link < kMostLinks && fs::is_symlink(path, unreadable); ++link) {
    path = path.parent_path() / fs::read_symlink(path, unreadable);
  }
  return path;
}

std::error_code write_and_rename(const fs::path& path, std::span<const std::byte> bytes) {
  [[maybe_unused]] const HeldSignals until_the_temporary_is_gone;
  // A random name, so that two writers of one path do not share a temporary file.
  std::random_device random;
  const fs::path temporary =
      path.parent_path() / fmt::format(".osteon-{:08x}{:08x}.tmp", random(), random());
  std::error_code error = write_in_place(temporary, bytes);
  if (!error) {
    error = flush_to_disk(temporary);
  }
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
  error = is_stream ? write_in_place(path, bytes) : write_and_rename(link_target(path), bytes);
  if (error) {
    fail(path, "cannot write the file: " + error.message());
  }
}

}  // namespace osteon
