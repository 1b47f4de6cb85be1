#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "offline/import/fbx/mesh/deformers.hpp"
#include "offline/raw/limits.hpp"

namespace osteon::fbx {
namespace {

constexpr double kFullPercent = 100;

/// The value of a channel at which a shape has all the weight.
struct Stop {
  double percent;
  const Object* shape;  ///< Null for the undeformed mesh.
};

/// By strictly increasing value, with the undeformed mesh at 0.
std::vector<Stop> sorted_stops(std::span<const Object* const> shapes,
                               std::span<const double> percents) {
  std::map<double, const Object*> by_percent{{0, nullptr}};
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    // With no thresholds, the shapes are evenly spaced.
    const double even = kFullPercent * static_cast<double>(i + 1) / std::ssize(shapes);
    by_percent.emplace(percents.size() == shapes.size() ? percents[i] : even, shapes[i]);
  }
  std::vector<Stop> stops;
  stops.reserve(by_percent.size());
  for (const auto& [percent, shape] : by_percent) {
    stops.push_back({percent, shape});
  }
  return stops;
}

/// Rises from the stop before and falls to the one after. A further stop each way keeps it at 0.
std::vector<ChannelDriver::Point> ramp(std::span<const Stop> stops, std::size_t peak) {
  std::vector<ChannelDriver::Point> points;
  for (std::size_t i = peak < 2 ? 0 : peak - 2; i < std::min(peak + 3, stops.size()); ++i) {
    points.push_back({stops[i].percent, i == peak ? 1.0 : 0.0});
  }
  return points;
}

void add_scaled(const double* delta, double scale, Vec3& sum) {
  sum = from_glm(to_glm(sum) + scale * glm::dvec3(delta[0], delta[1], delta[2]));
}

}  // namespace

std::vector<RawMorphTarget> BlendShapeReader::read(const MeshInstance& mesh) {
  std::vector<RawMorphTarget> targets;
  for (const Object* deformer : mesh.geometry.children_of("Deformer", "BlendShape")) {
    budget_.spend(deformer->children.size(), sizeof(RawMorphTarget));
    for (const Object* channel : deformer->children_of("Deformer", "BlendShapeChannel")) {
      read_channel(mesh, *channel, targets);
    }
  }
  for (const Node& shape : mesh.geometry.node->children) {
    if (shape.name == "Shape") {
      const std::string name(shape.text());
      const bool on_geometry =
          mesh.geometry.node != mesh.model.node && mesh.geometry.find(name) != nullptr;
      const Object& owner = on_geometry ? mesh.geometry : mesh.model;
      targets.push_back(read_shape(mesh, shape, name, {}));
      targets.back().channel =
          channel_for(shape, name, owner.number(name, 0),
                      {.object = &owner, .property = name, .points = {{0, 0}, {kFullPercent, 1}}});
    }
  }
  return targets;
}

void BlendShapeReader::read_channel(const MeshInstance& mesh, const Object& channel,
                                    std::vector<RawMorphTarget>& targets) {
  const std::vector<const Object*> shapes = channel.children_of("Geometry", "Shape");
  const std::vector<double> full_weights = channel.node->numbers_of("FullWeights");
  budget_.spend(channel.children.size() + full_weights.size(), sizeof(Stop));
  // Blender lists a weight for each vertex where others list one for each shape.
  const bool is_mask = shapes.size() == 1 && (from_blender_ || full_weights.size() > 1);
  const std::span<const double> none;
  const std::vector<Stop> stops = sorted_stops(shapes, is_mask ? none : full_weights);
  if (stops.size() != shapes.size() + 1) {
    mesh.warn(fmt::format("blend shape '{}': an in-between at 0% or at another's value is left out",
                          channel.name));
  }
  const Node* stored = channel.node->find("DeformPercent");
  const double rest = channel.number("DeformPercent", stored ? stored->number() : 0);
  const std::size_t full = stops.back().shape ? stops.size() - 1 : 0;
  for (std::size_t i = 0; i < stops.size(); ++i) {
    if (const Object* shape = stops[i].shape) {
      const std::string name =
          i == full ? channel.name : fmt::format("{}@{:g}", channel.name, stops[i].percent);
      targets.push_back(read_shape(mesh, *shape->node, name, is_mask ? full_weights : none));
      targets.back().channel =
          channel_for(*shape->node, name, rest,
                      {.object = &channel, .property = "DeformPercent", .points = ramp(stops, i)});
    }
  }
}

RawMorphTarget BlendShapeReader::read_shape(const MeshInstance& mesh, const Node& shape,
                                            const std::string& name,
                                            std::span<const double> mask_percent) {
  const std::vector<std::int32_t> points = shape.integers_of("Indexes");
  const std::vector<double> positions = shape.numbers_of("Vertices");
  const std::vector<double> normals = shape.numbers_of("Normals");
  budget_.spend(1, sizeof(RawMorphTarget) + name.size());
  budget_.spend(points.size() + positions.size() + normals.size(), sizeof(float));
  if (positions.size() != 3 * points.size()) {
    throw Error(fmt::format("blend shape '{}' lists {} vertices but has {} numbers for them", name,
                            points.size(), positions.size()));
  }
  const bool has_normals = normals.size() == positions.size() &&
                           std::ranges::any_of(normals, [](double x) { return x != 0; });
  std::vector<std::size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(points)) {
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(points[i], i); });
  }
  RawMorphTarget target{.name = name};
  for (const std::size_t i : order) {
    const auto point = static_cast<std::uint32_t>(points[i]);
    if (point >= mesh.point_count) {
      throw Error(fmt::format("blend shape '{}' moves vertex {}, but there are only {}", name,
                              points[i], mesh.point_count));
    }
    if (target.vertices.empty() || target.vertices.back() != point) {
      target.vertices.push_back(point);
      target.position_deltas.emplace_back();
    }
    const double scale = mask_percent.size() == points.size() ? mask_percent[i] / kFullPercent : 1;
    add_scaled(&positions[3 * i], scale, target.position_deltas.back());
    if (has_normals) {
      target.normal_deltas.resize(target.vertices.size());
      add_scaled(&normals[3 * i], scale, target.normal_deltas.back());
    }
  }
  return target;
}

ChannelIndex BlendShapeReader::channel_for(const Node& shape, const std::string& name,
                                           double rest_percent, ChannelDriver driver) {
  driver.channel = static_cast<ChannelIndex>(channels_.size());
  const auto [entry, is_new] = known_.try_emplace({driver.object, &shape}, driver.channel);
  if (is_new) {
    if (channels_.size() >= kMaxChannels) {
      throw Error(
          fmt::format("there are more blend shapes than the limit of {}", channels_.size()));
    }
    channels_.push_back({name, from_glm(driver.weight_at(rest_percent))});
    drivers_.push_back(std::move(driver));
  }
  return entry->second;
}

}  // namespace osteon::fbx
