// Lays frames' features out for the search, as a MTCH section.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "offline/bake/blob.hpp"
#include "runtime/matching/search.hpp"

namespace osteon::matching {

struct IndexedFrame {
  Features features{};
  std::optional<std::uint32_t> tags{};  ///< None if no jump may land on it.
};

struct Library {
  std::uint32_t node = 0;
  float metre = 1;
  std::vector<format::FeatureScale> scales{};
  std::vector<format::MatchTake> takes{};
  std::vector<IndexedFrame> frames{};
};

OSTEON_API Bytes write_database(const Library& library);

}  // namespace osteon::matching
