#include "osteon/memory.hpp"

#include <cstdint>
#include <cstring>
#include <new>
#include <utility>

namespace osteon {

Result<Buffer> Buffer::create(std::size_t size, const Allocator& allocator) noexcept {
  if ((allocator.allocate == nullptr) != (allocator.release == nullptr)) {
    return Status{Code::kInvalidArgument, "an allocator needs both of its functions"};
  }
  Buffer buffer;
  if (size == 0) {
    return buffer;
  }
  void* memory = allocator.allocate != nullptr
                     ? allocator.allocate(allocator.context, size, kAlignment)
                     : ::operator new(size, std::align_val_t{kAlignment}, std::nothrow);
  if (memory == nullptr) {
    return Status{Code::kOutOfMemory, "out of memory"};
  }
  buffer.bytes_ = {static_cast<std::byte*>(memory), size};
  buffer.allocator_ = allocator;
  if (reinterpret_cast<std::uintptr_t>(memory) % kAlignment != 0) {
    return Status{Code::kInvalidArgument, "the allocator ignored the alignment"};
  }
  std::memset(memory, 0, size);
  return buffer;
}

Buffer::Buffer(Buffer&& other) noexcept
    : bytes_(std::exchange(other.bytes_, {})), allocator_(other.allocator_) {}

Buffer& Buffer::operator=(Buffer&& other) noexcept {
  Buffer taken(std::move(other));
  std::swap(bytes_, taken.bytes_);
  std::swap(allocator_, taken.allocator_);
  return *this;
}

Buffer::~Buffer() {
  if (allocator_.release != nullptr && !bytes_.empty()) {
    allocator_.release(allocator_.context, bytes_.data(), bytes_.size());
  } else {
    ::operator delete(bytes_.data(), std::align_val_t{kAlignment});
  }
}

}  // namespace osteon
