#include "offline/raw/names.hpp"

#include <fmt/ranges.h>

#include "offline/raw/hint.hpp"
#include "osteon/error.hpp"
#include "runtime/core/names.hpp"

namespace osteon {

std::string quoted_list(std::span<const std::string_view> names) {
  return fmt::format("'{}'", fmt::join(names, "', '"));
}

bool matches(std::string_view pattern, std::string_view name) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos || !name.starts_with(pattern.substr(0, star))) {
    return pattern == name;
  }
  for (name.remove_prefix(star);;) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == std::string_view::npos) {
      return name.ends_with(pattern);
    }
    const std::size_t found = name.find(pattern.substr(0, star));
    if (found == std::string_view::npos) {
      return false;
    }
    name.remove_prefix(found + star);
  }
}

std::size_t require_name(std::string_view kind, std::string_view wanted,
                         std::span<const std::string_view> names) {
  if (const std::size_t index = find_name(names, names.size(), wanted); index < names.size()) {
    return index;
  }
  std::vector<std::string_view> namesakes(names.begin(), names.end());
  std::erase_if(namesakes, [&](std::string_view name) { return !are_namesakes(name, wanted); });
  throw Error(namesakes.size() < 2 ? unknown_name(kind, wanted, names)
                                   : fmt::format("{} '{}' could be any of {}", kind, wanted,
                                                 quoted_list(namesakes)));
}

}  // namespace osteon
