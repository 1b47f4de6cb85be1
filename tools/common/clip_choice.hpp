// Finds the clip that --clip or --clip-index asks for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "osteon/asset.hpp"

namespace osteon::cli {

/// Takes a name or an index. Throws an Error that lists the clips if there is no such one.
std::uint32_t find_clip(const std::vector<std::string_view>& names,
                        const std::optional<std::string>& name, std::optional<std::uint32_t> index);
std::uint32_t find_clip(const Asset& asset, const std::optional<std::string>& name,
                        std::optional<std::uint32_t> index);

}  // namespace osteon::cli
