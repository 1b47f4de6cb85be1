// All that the runtime reads from a file, as lines of words to hold against a frozen text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "osteon/osteon.hpp"

namespace osteon::test {

struct ListedLine {
  std::string words;
  double tolerance = 0;  ///< For each word that is a number.
};

using Listing = std::vector<ListedLine>;

Listing list_asset(const Asset& asset, Simd simd);

/// The poses of `target` that `map` makes of the first clip of `source`.
Listing list_retargeted(const RetargetMap& map, const Asset& source, const Asset& target);

/// The first line of `expected` that `actual` does not match, or nothing.
std::string first_difference(const Listing& actual, std::string_view expected);

}  // namespace osteon::test
