#pragma once

#include <filesystem>

#include "osteon/export.hpp"
#include "osteon/raw.hpp"

namespace osteon {

/// Reads a graph from the JSON that docs/graph.md describes, and checks it against the clips and
/// joints of `character`, which passes `validate`. Store the result in `RawCharacter::graph`.
/// Throws an Error that gives the file, the line, the cause and a hint.
OSTEON_API RawGraph read_graph(const std::filesystem::path& path, const RawCharacter& character);

}  // namespace osteon
