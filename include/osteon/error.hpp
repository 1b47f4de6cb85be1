// How importing and baking report trouble. The runtime uses Status instead.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "osteon/export.hpp"

namespace osteon {

/// Bad input. `what()` gives the cause in a user's words, after the file's name if there is one.
class OSTEON_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Receives each warning, on the calling thread. An empty handler drops them.
using WarningHandler = std::function<void(const std::string& message)>;

}  // namespace osteon
