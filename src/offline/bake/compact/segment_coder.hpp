// Finds narrow residuals for one segment of a clip, and codes for them that hold the bound.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "offline/bake/compact/codebook.hpp"

namespace osteon::compact {

struct CodedSegment {
  std::vector<ResidualFormat> formats;  ///< For each curve.
  std::vector<std::uint16_t> codes;     ///< For each frame, for each curve.
};

/// Starts from the formats of `earlier`, if it has any. Each frame of the segment has a share, for
/// each node, of that node's limit; with no `shares`, all of it. Gives nothing if no widths hold
/// those.
std::optional<CodedSegment> code_segment(const Codebook& book, std::size_t segment,
                                         const CodedSegment& earlier, std::span<const float> shares,
                                         const Effort& effort);

}  // namespace osteon::compact
