#pragma once

#include "osteon/error.hpp"
#include "osteon/status.hpp"

namespace osteon::bench {

inline void require_ok(const Status& status) {
  if (!status.ok()) {
    throw Error(status.message);
  }
}

}  // namespace osteon::bench
