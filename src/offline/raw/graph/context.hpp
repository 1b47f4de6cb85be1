// What the parts of a graph's resolver share: its names, its output, and how errors say where.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "offline/raw/graph/resolve.hpp"

namespace osteon::graph {

/// The names of one kind of item.
struct Index {
  Index(std::string_view item_kind, std::vector<std::string_view> item_names);

  std::string_view kind;
  std::vector<std::string_view> names;
  std::map<std::string_view, std::uint32_t> first;
};

class Context {
 public:
  Context(const RawGraph& raw, const RawCharacter& owner);

  /// While it lasts, errors start with the item's name, or else its index.
  class Within {
   public:
    Within(Context& context, std::string_view kind, std::string_view name, std::size_t index);
    Within(const Within&) = delete;
    Within& operator=(const Within&) = delete;
    ~Within() { context_.where_.resize(outer_size_); }

   private:
    Context& context_;
    std::size_t outer_size_;
  };

  /// Each of these throws a GraphError, whose culprit is the member that it was given.
  void require(bool condition, const void* culprit, std::string_view cause) const;
  [[nodiscard]] std::uint32_t find(const Index& index, const std::string& name) const;
  /// Among `joints_and_channels`, with or without a namespace.
  [[nodiscard]] std::uint32_t find_part(const std::string& name) const;
  /// kNoIndex for no name.
  [[nodiscard]] std::uint32_t find_parameter(const std::string& name, ParameterType last) const;
  [[nodiscard]] float number(const float& value, std::string_view what,
                             float least = -format::kMaxGraphNumber,
                             float most = format::kMaxGraphNumber) const;

  template <class Enum>
  [[nodiscard]] Enum known(const Enum& value, Enum last, const std::string& what) const {
    require(value <= last, &value, "its " + what + " is unknown");
    return value;
  }

  const RawGraph& graph;
  const RawCharacter& character;
  Index clips;  ///< By slot.
  Index parameters;
  Index solvers;
  std::vector<std::string_view> joints_and_channels;
  ResolvedGraph out;

 private:
  std::string where_;
};

/// Appends the state's blend space to the output, and returns its index.
std::uint32_t resolve_blend(const RawState& state, Context& context);

/// Appends the node's settings to the output, and sets the kind and data of `resolved`.
void resolve_settings(const RawNode& node, bool is_solver, Context& context,
                      format::GraphNode& resolved);

}  // namespace osteon::graph
