#pragma once

#include <map>
#include "offline/bake/blob.hpp"
#include "osteon/raw.hpp"
#include "runtime/format/clip_format.hpp"

namespace osteon {

/// Appends the events, foot markers and root motion of `clip` to its section.
void write_playback(const RawClip& clip, std::span<const format::RootKey> root_keys,
                    Blob<format::Clip>& blob);

/// In the order in which they are stored. A window comes twice.
std::multimap<float, const RawEvent*> stored_events(const RawClip& clip);

}  // namespace osteon
