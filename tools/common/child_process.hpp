// The only code of the command that depends on how the system runs processes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <system_error>

#if __has_include(<sys/wait.h>)
#define OSTEON_HAS_FORK
#endif

namespace osteon::cli {

/// What a child may use; 0 means no limit.
struct ChildLimits {
  std::uint64_t processor_seconds = 0;
  std::uint64_t memory_bytes = 0;
};

enum class ChildEnd : std::uint8_t { kFinished, kCrashed, kOutOfTime };

/// Sends bytes in the child, and fills them in the parent.
using Pipe = std::function<void(std::span<std::byte>)>;

/// Runs `produce` in a child process and `consume` in this one. `consume` is abandoned if the child
/// ends early. Exists only with OSTEON_HAS_FORK.
ChildEnd run_in_child(const ChildLimits& limits, const std::function<void(const Pipe&)>& produce,
                      const std::function<void(const Pipe&)>& consume);

/// The file that this process runs. Where the system does not tell, that is `first_argument`.
std::filesystem::path own_program(const char* first_argument);

/// Runs `program` in place of this one. Returns only if it cannot.
std::error_code replace_process(const std::filesystem::path& program, char** arguments);

}  // namespace osteon::cli
