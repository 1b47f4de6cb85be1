// Defines the macro that marks what a shared build of osteon exports. Everything else is hidden,
// and so is all of a static build. A game need not include this header. To use the shared libraries
// it must define OSTEON_SHARED, which the CMake targets and pkg-config do for it.
#pragma once

#ifndef OSTEON_SHARED
#define OSTEON_API
#elif !defined(_WIN32)
#define OSTEON_API __attribute__((visibility("default")))
#elif defined(OSTEON_EXPORTS)
#define OSTEON_API __declspec(dllexport)
#else
#define OSTEON_API __declspec(dllimport)
#endif
