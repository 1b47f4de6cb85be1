// Divides one allocation among arrays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>

#include "osteon/memory.hpp"

namespace osteon {

/// Without memory it only counts, so one function can both size a block and lay it out.
class Arena {
 public:
  Arena() noexcept = default;
  explicit Arena(std::span<std::byte> memory) noexcept : memory_(memory.data()) {}

  /// `count` default values that start a cache line, or nothing while counting.
  template <class T>
  std::span<T> take(std::size_t count) noexcept {
    const std::uint64_t first = size_;
    const std::uint64_t bytes = std::uint64_t{count} * sizeof(T);
    size_ += (bytes + Buffer::kAlignment - 1) / Buffer::kAlignment * Buffer::kAlignment;
    if (memory_ == nullptr) {
      return {};
    }
    T* values = reinterpret_cast<T*>(memory_ + first);
    std::uninitialized_value_construct_n(values, count);
    return {values, count};
  }

  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }

 private:
  std::byte* memory_ = nullptr;
  std::uint64_t size_ = 0;  ///< Wide, as the sum can pass a 32-bit address space.
};

/// Calls `lay_out(arena)` twice: to count, and then to divide the memory that it returns.
template <class LayOut>
Result<Buffer> allocate_arena(const Allocator& allocator, const LayOut& lay_out) noexcept {
  Arena sizes;
  lay_out(sizes);
  if (sizes.size() > std::uint64_t{std::numeric_limits<std::ptrdiff_t>::max()}) {
    return Status{Code::kOutOfMemory, "out of memory"};
  }
  Result<Buffer> memory = Buffer::create(static_cast<std::size_t>(sizes.size()), allocator);
  if (memory.ok()) {
    Arena arena(memory.value().bytes());
    lay_out(arena);
  }
  return memory;
}

}  // namespace osteon
