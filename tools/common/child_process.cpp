#include "common/child_process.hpp"

#ifdef OSTEON_HAS_FORK

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <mutex>
#include <system_error>

namespace osteon::cli {
namespace {

struct PipeClosed {};

/// The size of this process's address space, or 0 if the system does not tell.
std::uint64_t mapped_bytes() {
  std::uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

void lower_limit(decltype(RLIMIT_CPU) resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, value);
  setrlimit(resource, &limit);
}

[[noreturn]] void be_child(const ChildLimits& limits,
                           const std::function<void(const Pipe&)>& produce, int output) noexcept {
  lower_limit(RLIMIT_CORE, 0);
  // Processor time, so that a busy machine does not make a good file fail.
  if (limits.processor_seconds > 0) {
    lower_limit(RLIMIT_CPU, limits.processor_seconds);
  }
  if (const std::uint64_t inherited = mapped_bytes(); limits.memory_bytes > 0 && inherited > 0) {
    lower_limit(RLIMIT_AS, inherited + limits.memory_bytes);
  }
  std::FILE* const stream = fdopen(output, "wb");
  produce([&](std::span<std::byte> bytes) { std::fwrite(bytes.data(), 1, bytes.size(), stream); });
  _exit(std::fclose(stream) == 0 ? 0 : 1);
}

class Child {
 public:
  Child(const ChildLimits& limits, const std::function<void(const Pipe&)>& produce) {
    // If another thread's child inherited this pipe's writing end, a crash would not close it.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    std::array<int, 2> ends{-1, -1};
    id_ = pipe(ends.data()) == 0 ? fork() : -1;
    const int cause = errno;
    if (id_ == 0) {
      close(ends[0]);
      be_child(limits, produce, ends[1]);
    }
    close(ends[1]);
    if (id_ < 0) {
      close(ends[0]);
      throw std::system_error(cause, std::generic_category(), "cannot start a process");
    }
    input_ = fdopen(ends[0], "rb");
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    if (id_ > 0) {
      kill(id_, SIGKILL);
      wait();
    }
    if (input_) {
      std::fclose(input_);
    }
  }

  void read(std::span<std::byte> bytes) {
    if (!input_ || std::fread(bytes.data(), 1, bytes.size(), input_) != bytes.size()) {
      throw PipeClosed();
    }
  }

  /// The signal that ended it, or 0.
  int wait() {
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = -1;
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  }

 private:
  pid_t id_ = -1;
  std::FILE* input_ = nullptr;
};

}  // namespace

ChildEnd run_in_child(const ChildLimits& limits, const std::function<void(const Pipe&)>& produce,
                      const std::function<void(const Pipe&)>& consume) {
  Child child(limits, produce);
  try {
    consume([&](std::span<std::byte> bytes) { child.read(bytes); });
  } catch (const PipeClosed&) {
    return child.wait() == SIGXCPU ? ChildEnd::kOutOfTime : ChildEnd::kCrashed;
  }
  child.wait();
  return ChildEnd::kFinished;
}

std::filesystem::path own_program(const char* first_argument) {
  std::error_code error;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", error);
  return error ? first_argument : program;
}

std::error_code replace_process(const std::filesystem::path& program, char** arguments) {
  execvp(program.c_str(), arguments);
  return {errno, std::generic_category()};
}

}  // namespace osteon::cli

#else

namespace osteon::cli {

std::filesystem::path own_program(const char* first_argument) { return first_argument; }

std::error_code replace_process(const std::filesystem::path& /*program*/, char** /*arguments*/) {
  return std::make_error_code(std::errc::function_not_supported);
}

}  // namespace osteon::cli

#endif
