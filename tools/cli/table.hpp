#pragma once

#include <string>
#include <vector>

#include "osteon/asset.hpp"

namespace osteon::cli {

/// Rows of equal length. The first holds the headings.
using Table = std::vector<std::vector<std::string>>;

/// Lines up the columns: the first `left_columns` on the left, the others on the right.
std::string format_table(const Table& table, std::size_t left_columns = 1);

/// As --encoding spells it.
const char* encoding_name(const Clip& clip);

Table clip_table(const Asset& asset);
Table mesh_table(const Asset& asset);

}  // namespace osteon::cli
