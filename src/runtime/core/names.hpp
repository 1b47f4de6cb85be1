// Which joint or channel a name means. The runtime and every offline stage ask here.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace osteon {

/// "Hips" for "rig:Hips", "Armature|Hips" and "mixamorig_Hips".
constexpr std::string_view without_namespace(std::string_view name) noexcept {
  name.remove_prefix(name.find_last_of(":|") + 1);
  // Exporters that allow no colon leave "mixamorig_Hips" or "mixamorig1Hips".
  constexpr std::string_view kMixamo = "mixamorig";
  if (name.starts_with(kMixamo)) {
    name.remove_prefix(
        std::min(name.find_first_not_of("0123456789_", kMixamo.size()), name.size()));
  }
  return name;
}

/// "rig:" for "rig:Hips".
constexpr std::string_view namespace_of(std::string_view name) noexcept {
  name.remove_suffix(without_namespace(name).size());
  return name;
}

/// Whether two names differ at most in their namespaces, and have more than those.
constexpr bool are_namesakes(std::string_view a, std::string_view b) noexcept {
  const std::string_view bare = without_namespace(a);
  return !bare.empty() && bare == without_namespace(b);
}

/// The index of the first name that is `wanted`, or else of its first namesake. Gives `count` if
/// there is neither, or if namesakes in several namespaces leave it in doubt. Where the namespace
/// of `wanted` exists, a namesake in another one belongs to another rig, and does not count.
template <class Names>
std::size_t find_name(const Names& names, std::size_t count, std::string_view wanted) noexcept {
  const std::string_view space = namespace_of(wanted);
  std::size_t found = count;
  bool is_in_doubt = false;
  bool space_exists = false;
  for (std::size_t index = 0; index < count; ++index) {
    if (names[index] == wanted) {
      return index;
    }
    space_exists = space_exists || (!space.empty() && namespace_of(names[index]) == space);
    if (are_namesakes(names[index], wanted)) {
      found = std::min(found, index);
      is_in_doubt = is_in_doubt || names[index] != names[found];
    }
  }
  const bool is_foreign = found < count && space_exists && !namespace_of(names[found]).empty();
  return is_in_doubt || is_foreign ? count : found;
}

}  // namespace osteon
