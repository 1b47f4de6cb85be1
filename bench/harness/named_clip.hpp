#pragma once

#include <string>

#include "osteon/raw.hpp"

namespace osteon::bench {

/// The clip of that name, which must last some time. Throws an Error that lists those that do.
inline RawClip named_clip(const RawCharacter& raw, const std::string& path,
                          const std::string& name) {
  std::string names;
  for (const RawClip& clip : raw.clips) {
    if (clip.name == name && clip.duration_seconds > 0) {
      return clip;
    }
    names += clip.duration_seconds > 0 ? " '" + clip.name + "'" : "";
  }
  throw Error(path + ": no clip '" + name + "' to play; it has" +
              (names.empty() ? " none" : names));
}

}  // namespace osteon::bench
