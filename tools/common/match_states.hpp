#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "osteon/bake.hpp"

namespace osteon::cli {

/// The names under `key` in each of the graph's `match` states, one state after another.
inline std::vector<std::string> matched_names(const Asset& asset, std::string_view key) {
  std::vector<std::string> names;
  const auto add = [&](const auto& self, const std::vector<RawState>& states) -> void {
    for (const RawState& state : states) {
      const auto setting = std::ranges::find(state.node.settings, key, &RawSetting::key);
      if (state.node.kind == "match" && setting != state.node.settings.end()) {
        names.insert(names.end(), setting->names.begin(), setting->names.end());
      }
      self(self, state.states);
    }
  };
  const RawGraph graph = asset.has_graph() ? unbake_graph(asset) : RawGraph{};
  for (const RawLayer& layer : graph.layers) {
    add(add, layer.states);
  }
  return names;
}

}  // namespace osteon::cli
