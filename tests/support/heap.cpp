// The standard library's `operator new` ends in the C functions, so counting those counts both.
#include "support/heap.hpp"

#include <cerrno>

namespace {
thread_local std::size_t allocations = 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define OSTEON_SANITIZED_HEAP
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define OSTEON_SANITIZED_HEAP
#endif

#ifdef OSTEON_SANITIZED_HEAP
extern "C" int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*,
                                                                  std::size_t),
                                                         void (*)(const volatile void*));

bool osteon::test::can_count_allocations() {
  static const int hooks = __sanitizer_install_malloc_and_free_hooks(
      [](const volatile void*, std::size_t) { ++allocations; }, [](const volatile void*) {});
  return hooks != 0;
}
#elif defined(__GLIBC__) || defined(__EMSCRIPTEN__)
#ifdef __EMSCRIPTEN__
#define __libc_memalign emscripten_builtin_memalign
#define __THROW  // glibc's name for the `noexcept` that it gives these functions.
#endif
#pragma GCC visibility push(default)
extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* memory, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);

void* malloc(std::size_t size) __THROW {
  ++allocations;
  return __libc_malloc(size);
}

void* calloc(std::size_t nmemb, std::size_t size) __THROW {
  ++allocations;
  return __libc_calloc(nmemb, size);
}

void* realloc(void* ptr, std::size_t size) __THROW {
  ++allocations;
  return __libc_realloc(ptr, size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) __THROW {
  ++allocations;
  return __libc_memalign(alignment, size);
}

int posix_memalign(void** memptr, std::size_t alignment, std::size_t size) __THROW {
  *memptr = aligned_alloc(alignment, size);
  return *memptr ? 0 : ENOMEM;
}
}
#pragma GCC visibility pop

bool osteon::test::can_count_allocations() { return true; }
#else
bool osteon::test::can_count_allocations() { return false; }
#endif
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

std::size_t osteon::test::allocation_count() { return allocations; }
