// Loads the files that a model refers to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "offline/import/reader.hpp"

namespace osteon {

/// For a model, and for each file that it refers to.
inline constexpr std::uintmax_t kMaxFileBytes = std::uintmax_t{1} << 31;

std::string percent_decode(std::string_view text);

/// Reads a data URI, or a path or URI relative to the model, percent-encoded or not, with either
/// kind of slash. Throws an Error if the file is missing, too large or may not be read.
std::vector<std::byte> load_resource(const ModelFile& model, std::string_view reference);

/// Like `load_resource`, but also looks for the bare file name beside the model and in `textures`,
/// since exporters write the artist's own paths. On failure it warns and gives no bytes.
RawImage load_image(const ModelFile& model, std::string_view reference);

/// The MIME type that an image's first bytes show, or else that its name suggests, or "".
std::string image_mime_type(std::span<const std::byte> bytes, std::string_view name = {});

}  // namespace osteon
