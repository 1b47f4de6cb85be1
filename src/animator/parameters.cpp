// A trigger's value is the time that it has left. In a step, one that a layer has taken is below
// zero and tells which layer, so that the others can still take it.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "animator/instance.hpp"

namespace osteon {
namespace animation {
namespace {

constexpr float kForEver = std::numeric_limits<float>::max();
constexpr Status kNoParameter = {Code::kInvalidArgument, "there is no parameter with that index"};

float taken_by(const Layer& layer) noexcept { return -1 - static_cast<float>(layer.index); }

/// 2 to the minus `halves`, with the same bits on every platform.
double share_left(double halves) noexcept {
  const double x = std::min(halves, 1e3) * (std::numbers::ln2 / 16);
  double left = 1 / (1 + x * (1 + x * (0.5 + x * (1.0 / 6 + x / 24))));
  for (int squaring = 0; squaring < 4; ++squaring) {
    left *= left;
  }
  return left;
}

}  // namespace

bool follow_inputs(double seconds, Instance& self) noexcept {
  bool is_moving = false;
  float* value = self.values;
  for (const format::GraphParameter& parameter : self.graph->parameters) {
    const double input = self.values[parameter.input];
    if (parameter.seconds == 0 || *value == input) {
      *value = static_cast<float>(input);
    } else if (seconds > 0) {
      const double gap = (*value - input) * share_left(seconds / parameter.seconds);
      *value = static_cast<float>(
          std::abs(gap) > 1e-4 * std::max(std::abs(input), 0.01) ? input + gap : input);
      is_moving = true;
    }
    ++value;
  }
  return is_moving;
}

void set_value(std::uint32_t parameter, float value, Instance& self) noexcept {
  const format::GraphParameter& own = self.graph->parameters[parameter];
  if (own.type == ParameterType::kTrigger && value != 0) {
    value = own.seconds > 0 ? own.seconds : kForEver;
  } else if (own.type == ParameterType::kBool && value != 0) {
    value = 1;
  }
  self.values[own.input] = value;
}

float value_seen(const Instance& self, std::uint32_t parameter, const Layer& layer,
                 double elapsed) noexcept {
  const float value = self.values[parameter];
  if (self.graph->parameters[parameter].type != ParameterType::kTrigger) {
    return value;
  }
  return value > elapsed || (value < 0 && value != taken_by(layer)) ? 1 : 0;
}

void take_trigger(std::uint32_t parameter, const Layer& layer, Instance& self) noexcept {
  if (self.graph->parameters[parameter].type == ParameterType::kTrigger &&
      self.values[parameter] != 0) {
    self.values[parameter] = taken_by(layer);
  }
}

void age_triggers(double seconds, Instance& self) noexcept {
  float* value = self.values;
  for (const format::GraphParameter& parameter : self.graph->parameters) {
    if (parameter.type == ParameterType::kTrigger && *value != 0) {
      *value = static_cast<float>(std::max(*value - (parameter.seconds > 0 ? seconds : 0), 0.0));
    }
    ++value;
  }
}

}  // namespace animation

std::uint32_t Animator::parameter_count() const noexcept { return self_->graph->parameters.count; }

ParameterInfo Animator::parameter_info(ParameterIndex parameter) const noexcept {
  const auto index = static_cast<std::uint32_t>(parameter);
  if (index >= parameter_count()) {
    return {};
  }
  const format::Graph& graph = *self_->graph;
  ParameterInfo info{graph.parameter_names[index], graph.parameters[index].type};
  const auto span_value = [&](std::uint32_t user, float value) {
    if (user == index) {
      info.min = std::min(info.min, value);
      info.max = std::max(info.max, value);
    }
  };
  span_value(index, graph.parameters[index].initial);
  for (const format::GraphBlend& blend : graph.blends) {
    for (const format::BlendPoint& point : blend.points.of(graph.points)) {
      span_value(blend.x_parameter, point.x);
      span_value(blend.y_parameter, point.y);
    }
  }
  for (const format::GraphCondition& condition : graph.conditions) {
    span_value(condition.parameter, condition.value);
  }
  return info;
}

Result<ParameterIndex> Animator::find_parameter(std::string_view name) const noexcept {
  const std::uint32_t index = self_->graph->parameter_names.find(name);
  if (index >= parameter_count()) {
    return Status{Code::kNotFound, "no parameter has that name"};
  }
  return ParameterIndex{index};
}

Result<float> Animator::get(ParameterIndex parameter) const noexcept {
  const auto index = static_cast<std::uint32_t>(parameter);
  if (index >= parameter_count()) {
    return animation::kNoParameter;
  }
  const format::GraphParameter& own = self_->graph->parameters[index];
  const float value = self_->values[own.input];
  return own.type == ParameterType::kTrigger && value != 0 ? 1 : value;
}

Status Animator::set(ParameterIndex parameter, float value) noexcept {
  const auto index = static_cast<std::uint32_t>(parameter);
  if (index >= parameter_count()) {
    return animation::kNoParameter;
  }
  if (!std::isfinite(value)) {
    return {Code::kInvalidArgument, "a parameter's value is not finite"};
  }
  set_value(index, value, *self_);
  return {};
}

Status Animator::set(std::string_view name, float value) noexcept {
  const Result<ParameterIndex> parameter = find_parameter(name);
  return parameter.ok() ? set(parameter.value(), value) : parameter.status();
}

}  // namespace osteon
