#pragma once

#include <filesystem>

#include "osteon/import.hpp"

namespace osteon::cli {

/// Like `import_model`, but in a child process, so that a reader that crashes, hangs or asks for
/// absurd amounts of memory ends as an Error. The handlers in `options` run on the calling thread.
RawCharacter import_isolated(const std::filesystem::path& path, const ImportOptions& options);

}  // namespace osteon::cli
