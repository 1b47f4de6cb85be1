#pragma once

#include <span>
#include <string>
#include <string_view>

#include "osteon/export.hpp"

namespace osteon {

/// "no clip 'Wlak'; did you mean 'Walk'?", or where no name is close, a list of those `known`.
OSTEON_API std::string unknown_name(std::string_view kind, std::string_view name,
                                    std::span<const std::string_view> known);

}  // namespace osteon
