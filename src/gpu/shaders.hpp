#pragma once

#include "osteon/export.hpp"

namespace osteon::gpu {

/// The text of skin.comp before and after its #include, without the #version and #extension lines.
OSTEON_API const char* compute_head_glsl() noexcept;
OSTEON_API const char* compute_main_glsl() noexcept;

}  // namespace osteon::gpu
