#pragma once

#include <cstdint>

#include "osteon/raw.hpp"

namespace osteon {

/// Adds up a bone that a vertex lists twice, and drops the slots that no vertex needs. With a
/// warning, it drops negative weights and binds a vertex that has no weight to its nearest bone.
/// Other faults are left for `validate`.
void repair_weights(const WarningHandler& warn, RawMesh& mesh);

/// Normalises a valid character's weights. If that drops any, it warns how far vertices move.
void limit_weights(std::uint32_t max_influences, const WarningHandler& warn,
                   RawCharacter& character);

}  // namespace osteon
