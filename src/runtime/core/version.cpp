#include "osteon/version.hpp"

#define OSTEON_TEXT(number) #number
#define OSTEON_DOTTED(a, b, c) OSTEON_TEXT(a) "." OSTEON_TEXT(b) "." OSTEON_TEXT(c)

namespace osteon {

const char* version() noexcept {
  return OSTEON_DOTTED(OSTEON_VERSION_MAJOR, OSTEON_VERSION_MINOR, OSTEON_VERSION_PATCH);
}

}  // namespace osteon
