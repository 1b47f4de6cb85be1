#include "offline/import/fbx/animation/takes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "offline/import/frames.hpp"
#include "osteon/error.hpp"

namespace osteon::fbx {
namespace {

constexpr std::size_t kMaxLayers = 256;
constexpr double kMaxSeconds = 24 * 3600;

/// Version 7.7 brought a coarser tick, which a file has unless it asks for the old one.
double tick_rate(const Document& document) {
  const Node* header = document.root.find("FBXHeaderExtension");
  const Node* flags = header ? header->find("OtherFlags") : nullptr;
  const Node* definition = flags ? flags->find("TCDefinition") : nullptr;
  const Node* version = definition ? header->find("FBXHeaderVersion") : nullptr;
  const bool is_coarse =
      version != nullptr && version->integer() >= 1004 && definition->integer() != 127;
  return is_coarse ? 141120000.0 : 46186158000.0;
}

/// Frames a second, or 0 if the file does not say.
double stated_rate(const Object& settings) {
  constexpr double kNtsc = 1000.0 / 1001;
  const double by_mode[] = {0,  120, 100,        60,         50,
                            48, 30,  30,         30 * kNtsc, 30 * kNtsc,
                            25, 24,  0,          24 * kNtsc, settings.number("CustomFrameRate", 0),
                            96, 72,  60 * kNtsc, 120 * kNtsc};
  const double mode = settings.number("TimeMode", 0);
  return mode >= 0 && mode < static_cast<double>(std::size(by_mode))
             ? by_mode[static_cast<std::size_t>(mode)]
             : 0;
}

/// The component that a name such as "d|Y" or "Y" stands for.
int component_of(std::string_view name) {
  name.remove_prefix(name.starts_with("d|") ? 2 : 0);
  return name == "Y" || name == "Z" ? name[0] - 'X' : 0;
}

glm::dvec3 rest_value(const Object& object, std::string_view property) {
  return object.vector(property, glm::dvec3(property == "Lcl Scaling" ? 1 : 0));
}

class TakeReader {
 public:
  TakeReader(const ObjectGraph& graph, double ticks_per_second, KeyBudget& budget)
      : graph_(graph), budget_(budget) {
    take_.span.ticks_per_second = ticks_per_second;
  }

  void read_stack(const Object& stack) {
    take_.name = stack.name;
    for (const Object* layer : stack.children_of("AnimationLayer")) {
      if (layer->number("Mute", 0) == 0) {
        read_layer(*layer);
      }
    }
    offer_span(stack.number("LocalStart", 0), stack.number("LocalStop", 0));
    offer_span(stack.number("ReferenceStart", 0), stack.number("ReferenceStop", 0));
  }

  void read_channels(const Node& take) {
    take_.name = take.text();
    take_.layers.emplace_back();
    for (const Node& owner : take.children) {
      const Object* object = owner.text().empty() ? nullptr : graph_.find(owner.values[0]);
      if (object) {
        read_channels_of(*object, owner, 0);
      }
    }
  }

  /// `listed` is the take's entry under "Takes", if any. Gives null if there are no keys.
  const Take* finish(const Node* listed, bool exact_curves) {
    for (const std::string_view name : {"LocalTime", "ReferenceTime"}) {
      if (const Node* span = listed ? listed->find(name) : nullptr) {
        offer_span(span->number(0), span->number(1));
      }
    }
    if (first_key_ > last_key_) {
      return nullptr;
    }
    offer_span(first_key_, last_key_);
    if (take_.span.end - take_.span.begin > kMaxSeconds * take_.span.ticks_per_second) {
      throw Error(fmt::format("clip '{}' is longer than the limit of 24 hours", take_.name));
    }
    if (!exact_curves) {
      take_.span.frame_ticks =
          frame_seconds(most_keys_, stated_rate(graph_.settings)) * take_.span.ticks_per_second;
    }
    return &take_;
  }

 private:
  /// The first span that is not empty counts.
  void offer_span(double begin, double end) {
    if (take_.span.end == take_.span.begin && end > begin) {
      take_.span.begin = begin;
      take_.span.end = end;
    }
  }

  Curve curve(const Node& node) {
    Curve result = read_curve(graph_.document, node, take_.span.ticks_per_second);
    budget_.spend(static_cast<double>(result.keys().size() + node.children.size() + 1));
    if (!result.empty()) {
      first_key_ = std::min(first_key_, result.keys().front().time);
      last_key_ = std::max(last_key_, result.keys().back().time);
    }
    if (result.keys().size() > most_keys_.size()) {
      most_keys_.clear();
      for (const Key& key : result.keys()) {
        most_keys_.push_back(key.time / take_.span.ticks_per_second);
      }
    }
    return result;
  }

  CurveSet read_curve_node(const Object& node, const Link& target) {
    const glm::dvec3 rest = rest_value(*target.object, target.property);
    const double single = node.number(fmt::format("d|{}", target.property), rest.x);
    CurveSet set{.fixed = {node.number("d|X", single), node.number("d|Y", rest.y),
                           node.number("d|Z", rest.z)}};
    budget_.spend(static_cast<double>(node.children.size() + 16));
    for (const Link& link : node.children) {
      if (link.object->type == "AnimationCurve") {
        set.curves[static_cast<std::size_t>(component_of(link.property))] =
            curve(*link.object->node);
      }
    }
    return set;
  }

  void read_layer(const Object& source) {
    if (take_.layers.size() == kMaxLayers) {
      throw Error(
          fmt::format("clip '{}' has more than the limit of {} layers", take_.name, kMaxLayers));
    }
    const std::size_t index = take_.layers.size();
    Layer& layer = take_.layers.emplace_back();
    if (const double mode = source.number("BlendMode", 0); mode == 0 || mode == 2) {
      layer.blend = mode == 0 ? Layer::Blend::kAdd : Layer::Blend::kMix;
    }
    layer.composes_rotations = source.number("RotationAccumulationMode", 0) == 0;
    layer.multiplies_scales = source.number("ScaleAccumulationMode", 0) == 0;
    layer.percent.fixed.x = source.number("Weight", 100);
    budget_.spend(static_cast<double>(source.children.size()));
    for (const Link& link : source.children) {
      if (link.object->type != "AnimationCurveNode") {
        continue;
      }
      if (link.property == "Weight") {
        layer.percent = read_curve_node(*link.object, {&source, link.property});
        continue;
      }
      budget_.spend(static_cast<double>(link.object->parents.size()));
      for (const Link& target : link.object->parents) {
        if (!target.property.empty() && target.object != &source) {
          add(target, index, read_curve_node(*link.object, target));
        }
      }
    }
  }

  void add(const Link& target, std::size_t layer, CurveSet values) {
    std::vector<LayerCurves>& stack = take_.properties[{target.object->index, target.property}];
    if (stack.empty() || stack.back().layer != layer) {
      stack.push_back({layer, std::move(values)});
    }
  }

  void read_channels_of(const Object& object, const Node& owner, int depth) {
    for (const Node& channel : owner.children) {
      if (channel.name != "Channel") {
        continue;
      }
      std::string_view property = channel.text();
      if (depth == 0 && property == "Transform") {
        read_channels_of(object, channel, 1);
        continue;
      }
      if (depth == 1 && property == "T") {
        property = "Lcl Translation";
      } else if (depth == 1 && property == "R") {
        property = "Lcl Rotation";
      } else if (depth == 1 && property == "S") {
        property = "Lcl Scaling";
      }
      CurveSet set{.fixed = rest_value(object, property)};
      read_component(channel, 0, set);
      for (const Node& part : channel.children) {
        if (part.name == "Channel") {
          read_component(part, component_of(part.text()), set);
        }
      }
      add({&object, property}, 0, std::move(set));
    }
  }

  void read_component(const Node& channel, int component, CurveSet& set) {
    if (const Node* fixed = channel.find("Default")) {
      set.fixed[component] = fixed->number();
    }
    set.curves[static_cast<std::size_t>(component)] = curve(channel);
  }

  const ObjectGraph& graph_;
  KeyBudget& budget_;
  Take take_;
  std::vector<double> most_keys_;  // The times, in seconds, of the curve that has the most.
  double first_key_ = std::numeric_limits<double>::infinity();
  double last_key_ = -std::numeric_limits<double>::infinity();
};

}  // namespace

glm::dvec3 CurveSet::at(double time, Side side) const {
  const auto component = [&](const Curve& curve, double fallback) {
    return curve.empty() ? fallback : curve.at(time, side);
  };
  return {component(curves[0], fixed.x), component(curves[1], fixed.y),
          component(curves[2], fixed.z)};
}

void for_each_take(const ObjectGraph& graph, bool exact_curves, KeyBudget& budget,
                   const std::function<void(const Take&)>& visit) {
  const double ticks_per_second = tick_rate(graph.document);
  const auto finish = [&](TakeReader& reader, const Node* listed) {
    if (const Take* take = reader.finish(listed, exact_curves)) {
      visit(*take);
    }
  };
  std::map<std::string_view, const Node*> listed;
  const Node none;
  const Node* takes = graph.document.root.find("Takes");
  for (const Node& take : (takes ? takes : &none)->children) {
    if (take.name == "Take" && graph.document.version >= 7000) {
      listed.emplace(take.text(), &take);
    } else if (take.name == "Take") {
      TakeReader reader(graph, ticks_per_second, budget);
      reader.read_channels(take);
      finish(reader, &take);
    }
  }
  for (const Object& stack : graph.objects) {
    if (stack.type == "AnimationStack") {
      TakeReader reader(graph, ticks_per_second, budget);
      reader.read_stack(stack);
      finish(reader, listed[stack.name]);
    }
  }
}

}  // namespace osteon::fbx
