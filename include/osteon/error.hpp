// Importing, baking and exporting run in tools and editors, where the simplest way to handle bad
// input is to stop and show a message. So they throw an Error, and pass what is merely doubtful to
// a WarningHandler. The runtime never throws, and returns a Status instead.
#pragma once

#include <filesystem>
#include <functional>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>

#include "osteon/export.hpp"
#include "osteon/status.hpp"

namespace osteon {

/// Bad input. `what()` gives the cause in a user's words, after the file's name if there is one.
class OSTEON_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Receives each warning, on the calling thread. An empty handler drops them.
using WarningHandler = std::function<void(const std::string& message)>;

/// For a tool that calls the runtime: throws a failure's message as an Error.
inline void throw_if_failed(Status status) {
  if (!status.ok()) {
    throw Error(status.message);
  }
}

/// The value, or else as `throw_if_failed`.
template <class T>
T value_or_throw(Result<T> result) {
  throw_if_failed(result.status());
  return std::move(result).value();
}

/// Returns what `work` returns. If it throws an Error or runs out of memory, throws an Error that
/// starts with the name of `file`.
template <class Work>
auto naming_file(const std::filesystem::path& file, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(file.string() + ": " + error.what());
  } catch (const std::bad_alloc&) {
    throw Error(file.string() + ": not enough memory; the file may be corrupt");
  } catch (const std::length_error&) {
    throw Error(file.string() + ": it is too large; the file may be corrupt");
  }
}

/// A handler that passes each warning on to `on_warning`, after the name of `file`.
inline WarningHandler warnings_about(const std::filesystem::path& file, WarningHandler on_warning) {
  return [prefix = file.string() + ": ",
          on_warning = std::move(on_warning)](const std::string& message) {
    if (on_warning) {
      on_warning(prefix + message);
    }
  };
}

}  // namespace osteon
