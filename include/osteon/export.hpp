#pragma once

/// Marks a declaration that a shared build exports. Everything else is hidden.
#if defined(_WIN32)
#define OSTEON_API
#else
#define OSTEON_API __attribute__((visibility("default")))
#endif
