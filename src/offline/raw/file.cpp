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

/// Writes a new file through to the disk, so that a power cut cannot leave a name on a file that
/// was never written. Where the system can, the file gets its name only once it is whole: a signal
/// to another thread then leaves nothing.
std::error_code write_new(const fs::path& path, std::span<const std::byte> bytes) {
  int file = -1;
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) == 0) {
    file = open((path.parent_path() / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  }
#endif
  const bool is_unnamed = file >= 0;
  const fs::path place = is_unnamed ? fs::path(fmt::format("/proc/self/fd/{}", file)) : path;
  std::error_code error = write_in_place(place, bytes);
  file = is_unnamed ? file : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) {
    return error;
  }
  if (!error && fsync(file) != 0 && errno != EINVAL && errno != ENOTSUP) {
    error = last_error();
  }
  if (!error && is_unnamed &&
      linkat(AT_FDCWD, place.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    error = write_in_place(path, bytes);
  }
  close(file);
  return error;
}

#else

struct HeldSignals {};

std::error_code write_new(const fs::path& path, std::span<const std::byte> bytes) {
  return write_in_place(path, bytes);
}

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
  std::error_code error = write_new(temporary, bytes);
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
