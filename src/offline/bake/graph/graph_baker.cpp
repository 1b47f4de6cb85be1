#include "offline/bake/graph/graph_baker.hpp"

#include <functional>

#include "offline/bake/graph/legs.hpp"
#include "offline/bake/graph/triangulation.hpp"
#include "offline/raw/graph/resolve.hpp"

namespace osteon {

Bytes bake_graph(const RawCharacter& character, const WarningHandler& on_warning) {
  ResolvedGraph graph = resolve_graph(character.graph, character);
  complete_legs(character, on_warning, graph);
  Triangulation all;
  for (format::GraphBlend& blend : graph.blends) {
    const Triangulation own =
        triangulate(std::span(graph.points).subspan(blend.points.first, blend.points.count));
    blend.triangles = append(own.triangles, all.triangles);
    blend.edges = append(own.edges, all.edges);
  }

  Blob<format::Graph> blob;
  format::Graph& header = blob.header;
  blob.put(header.parameters, graph.parameters);
  blob.put(header.layers, graph.layers);
  blob.put(header.nodes, graph.nodes);
  blob.put(header.transitions, graph.transitions);
  blob.put(header.conditions, graph.conditions);
  blob.put(header.blends, graph.blends);
  blob.put(header.points, graph.points);
  blob.put(header.triangles, all.triangles);
  blob.put(header.edges, all.edges);
  blob.put(header.settings, graph.settings);
  blob.put(header.joint_lists, graph.joint_lists);
  blob.put(header.profiles, graph.profiles);
  blob.put(header.masks, graph.masks);
  blob.put_names(header.parameter_names, character.graph.parameters);
  blob.put_names(header.layer_names, character.graph.layers);
  blob.put_names(header.node_names, graph.node_names, std::identity());
  blob.put_names(header.causes, graph.causes, std::identity());
  blob.put_names(header.window_names, graph.window_names, std::identity());
  blob.put_names(header.later_clips, character.graph.later_clips, std::identity());
  return std::move(blob).finish();
}

}  // namespace osteon
