#pragma once

/// Marks a declaration that a shared build exports. Everything else is hidden, and so is all of a
/// static build. The CMake targets and pkg-config define OSTEON_SHARED where it applies.
#if !defined(OSTEON_SHARED)
#define OSTEON_API
#elif !defined(_WIN32)
#define OSTEON_API __attribute__((visibility("default")))
#elif defined(OSTEON_EXPORTS)
#define OSTEON_API __declspec(dllexport)
#else
#define OSTEON_API __declspec(dllimport)
#endif
