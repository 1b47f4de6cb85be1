// The number of osteon's release. The macros give that of the headers, for the preprocessor, and
// `version` gives that of the library that is linked. C++ must be compiled again for each release.
// docs/reference/compatibility.md says what stays the same from one to the next.
#pragma once

#include "osteon/export.hpp"

// NOLINTBEGIN(modernize-macro-to-enum): these are for #if.
#define OSTEON_VERSION_MAJOR 1
#define OSTEON_VERSION_MINOR 0
#define OSTEON_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)

namespace osteon {

/// The release of the library that is linked, as "major.minor.patch".
OSTEON_API const char* version() noexcept;

}  // namespace osteon
