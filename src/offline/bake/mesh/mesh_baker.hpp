#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "osteon/raw.hpp"

namespace osteon {

/// The MESH section of a valid `mesh`. `palette_index_of_bone` has an entry for each of its bones.
/// Two may be equal, and that of a bone that no vertex weights is never used.
std::vector<std::byte> bake_mesh(const RawMesh& mesh,
                                 std::span<const std::uint32_t> palette_index_of_bone,
                                 bool keep_vertex_order);

}  // namespace osteon
