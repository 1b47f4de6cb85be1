// Lays quantised keys out as a CLIP section.
#pragma once

#include <span>

#include "offline/bake/blob.hpp"
#include "offline/bake/clip/quantizer.hpp"
#include "offline/bake/clip/timeline.hpp"
#include "osteon/skeleton.hpp"
#include "runtime/format/clip_format.hpp"

namespace osteon {

/// `curves` has an entry for each curve of each stream of `keys`, in that order.
Bytes write_clip(const Skeleton& skeleton, const RawClip& source, const KeyedClip& keys,
                 std::span<const QuantizedCurve> curves,
                 std::span<const format::RootKey> root_keys);

}  // namespace osteon
