// Lists of names, and finding the one that a user typed.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "osteon/export.hpp"

namespace osteon {

/// Views into `items`.
template <class Items>
std::vector<std::string_view> names_of(const Items& items) {
  std::vector<std::string_view> names(items.size());
  std::ranges::transform(items, names.begin(), &Items::value_type::name);
  return names;
}

/// "'a', 'b', 'c'".
OSTEON_API std::string quoted_list(std::span<const std::string_view> names);

/// In `pattern`, `*` stands for any text.
OSTEON_API bool matches(std::string_view pattern, std::string_view name);

/// As `find_name`, but throws an Error that suggests a name, or lists those in doubt.
std::size_t require_name(std::string_view kind, std::string_view wanted,
                         std::span<const std::string_view> names);

}  // namespace osteon
