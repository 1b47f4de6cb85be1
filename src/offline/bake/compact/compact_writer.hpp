// Lays coded segments out as a CLIP section in the compact encoding.
#pragma once

#include <span>

#include "offline/bake/blob.hpp"
#include "offline/bake/compact/segment_coder.hpp"
#include "runtime/format/clip_format.hpp"

namespace osteon::compact {

/// Whether the format's counts and indices can hold these tracks.
bool fits_format(const Skeleton& skeleton, const Tracks& tracks);

/// The section cannot be sampled until `link_clip` has told it where its skeleton is.
Bytes write_clip(const Skeleton& skeleton, const RawClip& source, const Codebook& book,
                 std::span<const CodedSegment> segments,
                 std::span<const format::RootKey> root_keys);

}  // namespace osteon::compact
