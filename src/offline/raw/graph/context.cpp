#include "offline/raw/graph/context.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "offline/raw/hint.hpp"
#include "offline/raw/names.hpp"

namespace osteon::graph {
namespace {

std::vector<std::string_view> joined(std::vector<std::string_view> names, const auto& more) {
  std::ranges::copy(more, std::back_inserter(names));
  return names;
}

}  // namespace

Index::Index(std::string_view item_kind, std::vector<std::string_view> item_names)
    : kind(item_kind), names(std::move(item_names)) {
  for (std::uint32_t index = 0; index < names.size(); ++index) {
    first.emplace(names[index], index);
  }
}

Context::Context(const RawGraph& raw, const RawCharacter& owner)
    : graph(raw),
      character(owner),
      clips("clip", joined(names_of(owner.clips), raw.later_clips)),
      parameters("parameter", names_of(raw.parameters)),
      solvers("collider", names_of(raw.solvers)),
      joints_and_channels(joined(names_of(owner.joints), names_of(owner.channels))) {}

Context::Within::Within(Context& context, std::string_view kind, std::string_view name,
                        std::size_t index)
    : context_(context), outer_size_(context.where_.size()) {
  context.where_ +=
      name.empty() ? fmt::format("{} {}: ", kind, index) : fmt::format("{} '{}': ", kind, name);
}

void Context::require(bool condition, const void* culprit, std::string_view cause) const {
  if (!condition) {
    throw GraphError(culprit, where_ + std::string(cause));
  }
}

std::uint32_t Context::find(const Index& index, const std::string& name) const {
  const auto found = index.first.find(name);
  if (found == index.first.end()) {
    throw GraphError(&name, where_ + unknown_name(index.kind, name, index.names));
  }
  return found->second;
}

std::uint32_t Context::find_part(const std::string& name) const {
  try {
    return static_cast<std::uint32_t>(require_name("joint or channel", name, joints_and_channels));
  } catch (const Error& error) {
    throw GraphError(&name, where_ + error.what());
  }
}

std::uint32_t Context::find_parameter(const std::string& name, ParameterType last) const {
  if (name.empty()) {
    return format::kNoIndex;
  }
  const std::uint32_t index = find(parameters, name);
  require(graph.parameters[index].type <= last, &name,
          fmt::format("parameter '{}' must be a float{} to be used here", name,
                      last == ParameterType::kBool ? " or a bool" : ""));
  return index;
}

float Context::number(const float& value, std::string_view what, float least, float most) const {
  require(value >= least && value <= most, &value,
          fmt::format("{} must be from {:g} to {:g}, not {:g}", what, least, most, value));
  return value;
}

}  // namespace osteon::graph
