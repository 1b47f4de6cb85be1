#include "offline/raw/hint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace osteon {
namespace {

/// Lower case, and short enough to compare quickly.
std::string folded(std::string_view name) {
  std::string text(name.substr(0, 128));
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') {
      letter = static_cast<char>(letter - 'A' + 'a');
    }
  }
  return text;
}

/// How many letters must be added, removed, changed or swapped with a neighbour.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

/// A near miss, or else the closest name that contains `name`, as "mixamorig:Spine" does "Spine".
std::string_view likeliest(std::string_view name, std::span<const std::string_view> known) {
  const std::string wanted = folded(name);
  std::string_view best;
  std::size_t least = std::string::npos;
  for (const std::string_view each : known) {
    const std::string offered = folded(each);
    const std::size_t distance = edit_distance(wanted, offered);
    const bool contains = wanted.size() >= 3 && offered.find(wanted) != std::string::npos;
    if (distance < least && (contains || distance <= (wanted.size() + 1) / 4)) {
      least = distance;
      best = each;
    }
  }
  return best;
}

}  // namespace

std::string unknown_name(std::string_view kind, std::string_view name,
                         std::span<const std::string_view> known) {
  if (const std::string_view guess = likeliest(name, known); !guess.empty()) {
    return fmt::format("no {} '{}'; did you mean '{}'?", kind, name, guess);
  }
  constexpr std::size_t kMostListed = 12;
  std::string list;
  for (const std::string_view each : known.first(std::min(known.size(), kMostListed))) {
    list += fmt::format("{}'{}'", list.empty() ? "choose from " : ", ", each);
  }
  if (known.size() > kMostListed) {
    list += fmt::format(" and {} more", known.size() - kMostListed);
  }
  return fmt::format("no {} '{}'; {}", kind, name, known.empty() ? "there are none" : list);
}

}  // namespace osteon
