// What the fuzzers of files, graphs and saved states do with an animator.
#pragma once

#include <span>

#include "osteon/animator.hpp"
#include "runtime/format/format.hpp"

namespace osteon::fuzz {

/// Reads every byte, so that AddressSanitizer checks the whole view.
void touch(const auto& view) { format::hash(std::as_bytes(std::span(view))); }

/// Takes short and long steps, with ordinary and absurd values for every parameter.
inline void exercise(Animator& animator) {
  for (const float value : {0.0F, 0.3F, 1.0F, -7.0F, 1e30F}) {
    for (const float step_seconds : {0.0F, 0.07F, 9.0F}) {
      static_cast<void>(animator.update(step_seconds));
      touch(animator.layer_status().name);
      for (const AnimatorEvent& fired : animator.events()) {
        touch(fired.event.name);
      }
      for (std::uint32_t index = 0; animator.set(ParameterIndex{index}, value).ok();) {
        ++index;
      }
    }
  }
}

}  // namespace osteon::fuzz
