#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "osteon/math.hpp"

namespace osteon::cli {

/// Keeps its keys in order, and writes each number with the fewest digits that give its float back.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool,
                                  std::int64_t, std::uint64_t, float>;

/// One line. Names come from files, so U+FFFD stands for bytes that are not UTF-8.
inline std::string to_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace osteon::cli

template <>
struct nlohmann::adl_serializer<osteon::Vec3> {
  static void to_json(osteon::cli::Json& json, const osteon::Vec3& v) { json = {v.x, v.y, v.z}; }
};
