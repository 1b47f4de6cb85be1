#pragma once

#include "offline/bake/blob.hpp"
#include "osteon/raw.hpp"
#include "runtime/format/graph_format.hpp"

namespace osteon {

/// The GRPH section of a valid `character` that has a graph.
Bytes bake_graph(const RawCharacter& character, const WarningHandler& on_warning);

}  // namespace osteon
