// Checks a graph, by turning each of its names into an index.
#pragma once

#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "osteon/error.hpp"
#include "osteon/raw.hpp"
#include "runtime/format/graph_format.hpp"

namespace osteon {

/// A mistake in a graph, which a reader can trace back to a line of its file.
class OSTEON_API GraphError : public Error {
 public:
  GraphError(const void* culprit, const std::string& message) : Error(message), culprit_(culprit) {}

  /// The address of the RawGraph's member that is at fault.
  [[nodiscard]] const void* culprit() const { return culprit_; }

 private:
  const void* culprit_;
};

/// A graph's items as the runtime has them, but with no triangles or edges in its blend spaces.
struct ResolvedGraph {
  template <class T>
  [[nodiscard]] T settings_of(std::uint32_t node) const {
    T own;
    std::memcpy(&own, &settings[nodes[node].data], sizeof(own));
    return own;
  }
  [[nodiscard]] std::span<const std::uint32_t> list(format::Range<std::uint32_t> words) const {
    return std::span(settings).subspan(words.first, words.count);
  }

  std::vector<format::GraphParameter> parameters;
  std::vector<format::GraphLayer> layers;
  std::vector<format::GraphNode> nodes;
  std::vector<format::GraphTransition> transitions;
  std::vector<format::GraphCondition> conditions;
  std::vector<format::GraphBlend> blends;
  std::vector<format::BlendPoint> points;
  std::vector<std::uint32_t> settings;
  std::vector<JointIndex> joint_lists;
  std::vector<float> profiles;
  std::vector<float> masks;
  std::vector<std::string> node_names;
  std::vector<std::string> causes;
  std::vector<std::string> window_names;
};

/// Adds `items` to the end of `all`, and says where they are.
template <class T>
format::Range<T> append(const std::vector<T>& items, std::vector<T>& all) {
  all.insert(all.end(), items.begin(), items.end());
  return {static_cast<std::uint32_t>(all.size() - items.size()),
          static_cast<std::uint32_t>(items.size())};
}

/// For the clips and the valid skeleton of `character`. Throws a GraphError.
OSTEON_API ResolvedGraph resolve_graph(const RawGraph& graph, const RawCharacter& character);

}  // namespace osteon
