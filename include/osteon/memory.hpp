// Each type of the runtime that owns memory takes one block when it is created, and nothing
// allocates during a frame. An Allocator lets the game supply those blocks, and must work until the
// last of them is released. A Buffer is such a block, aligned as `Asset::open` needs.
#pragma once

#include <cstddef>
#include <span>

#include "osteon/export.hpp"
#include "osteon/status.hpp"

namespace osteon {

/// Where an owning type gets its one block of memory. The default is aligned `operator new`.
/// Set both functions or neither. `allocate` returns null on failure.
struct Allocator {
  void* (*allocate)(void* context, std::size_t size, std::size_t alignment) = nullptr;
  void (*release)(void* context, void* memory, std::size_t size) = nullptr;
  void* context = nullptr;
};

/// Owns bytes aligned to a cache line. Moving it does not move the bytes, so views stay valid.
class OSTEON_API Buffer {
 public:
  static constexpr std::size_t kAlignment = 64;

  /// Allocates `size` zeroed bytes. Fails with kOutOfMemory.
  static Result<Buffer> create(std::size_t size, const Allocator& allocator = {}) noexcept;
  /// Reads a whole file, for a game with no file system of its own; `path` is as `fopen` takes it.
  /// Nothing else in the runtime touches a file. Fails with kNotFound, kUnreadable or kOutOfMemory.
  static Result<Buffer> load(const char* path, const Allocator& allocator = {}) noexcept;

  Buffer() noexcept = default;
  Buffer(Buffer&& other) noexcept;
  Buffer& operator=(Buffer&& other) noexcept;
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  [[nodiscard]] std::span<std::byte> bytes() noexcept { return bytes_; }
  [[nodiscard]] std::span<const std::byte> bytes() const noexcept { return bytes_; }

 private:
  std::span<std::byte> bytes_;
  Allocator allocator_;
};

}  // namespace osteon
