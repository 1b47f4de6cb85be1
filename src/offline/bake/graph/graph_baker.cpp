#include "offline/bake/graph/graph_baker.hpp"

#include "offline/bake/graph/triangulation.hpp"
#include "offline/raw/resolve_graph.hpp"

namespace osteon {

Bytes bake_graph(const RawCharacter& character) {
  ResolvedGraph graph = resolve_graph(character.graph, character);
  Triangulation all;
  for (format::GraphState& state : graph.states) {
    const Triangulation own =
        triangulate(std::span(graph.points).subspan(state.points.first, state.points.count));
    state.triangles = append(own.triangles, all.triangles);
    state.edges = append(own.edges, all.edges);
  }
  std::vector<RawState> states;
  for (const RawLayer& layer : character.graph.layers) {
    append(layer.states, states);
  }

  Blob<format::Graph> blob;
  blob.put(blob.header.parameters, graph.parameters);
  blob.put(blob.header.layers, graph.layers);
  blob.put(blob.header.states, graph.states);
  blob.put(blob.header.transitions, graph.transitions);
  blob.put(blob.header.conditions, graph.conditions);
  blob.put(blob.header.points, graph.points);
  blob.put(blob.header.triangles, all.triangles);
  blob.put(blob.header.edges, all.edges);
  blob.put(blob.header.masks, graph.masks);
  blob.put_names(blob.header.parameter_names, character.graph.parameters);
  blob.put_names(blob.header.layer_names, character.graph.layers);
  blob.put_names(blob.header.state_names, states);
  return std::move(blob).finish();
}

}  // namespace osteon
