#pragma once

#include <cstddef>
#include <span>

namespace osteon::cli {

/// The bytes of data/character.glb, so that the command needs no file beside it.
std::span<const std::byte> embedded_character();
/// The bytes of data/character.graph.json.
std::span<const std::byte> embedded_graph();

}  // namespace osteon::cli
