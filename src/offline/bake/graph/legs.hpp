// What foot locking and warping need from the baker: the legs, and the clips' contacts.
#pragma once

#include "offline/bake/sections.hpp"
#include "offline/raw/graph/resolve.hpp"

namespace osteon {

/// Gives each solver with LegSettings the joints that it left out. `on_warning` is told of one for
/// which there are none.
void complete_legs(const RawCharacter& character, const WarningHandler& on_warning,
                   ResolvedGraph& graph);

/// The CNTC section. Empty unless the graph locks feet, or a clip has foot markers.
Bytes bake_contacts(const RawCharacter& character);

}  // namespace osteon
