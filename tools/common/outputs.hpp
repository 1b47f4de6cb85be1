// Keeps what a command writes from replacing what an artist made.
#pragma once

#include <filesystem>
#include <string_view>

namespace osteon::cli {

/// Whether the extension is that of a model which a folder's conversion takes.
bool is_model(const std::filesystem::path& path);

/// Throws a UsageError if writing `output` would replace `input`.
void refuse_to_overwrite(const std::filesystem::path& input, const std::filesystem::path& output);

/// Throws a UsageError if `output`, or a file that it links to, has the extension of a model, a
/// scene or an image, unless that is `own_extension`. `what` says what the command writes.
void refuse_source_name(const std::filesystem::path& output, std::string_view what,
                        std::string_view own_extension = {});

}  // namespace osteon::cli
