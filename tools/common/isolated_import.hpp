#pragma once

#include "osteon/import.hpp"

namespace osteon::cli {

/// Like `import_model`, but in a child process, so that a reader that crashes, hangs or asks for
/// absurd amounts of memory ends as an Error. The handlers in `options` run on the calling thread.
/// Where the system has no `fork`, it is just `import_model`.
RawCharacter import_isolated(const InputFile& model, const ImportOptions& options);

}  // namespace osteon::cli
