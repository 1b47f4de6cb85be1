// An expression is a named mix of morph weights, such as a VRM avatar's "happy" or "blink". The
// game adds it to a pose's channels after sampling and before skinning.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "osteon/export.hpp"
#include "osteon/status.hpp"

namespace osteon {

struct ExpressionPart {
  std::uint32_t channel = 0;
  float weight = 0;
  friend bool operator==(const ExpressionPart&, const ExpressionPart&) = default;
};

/// A view into an Asset's bytes.
struct Expression {
  std::string_view name{};
  std::span<const ExpressionPart> parts{};
  bool is_binary = false;  ///< A weight above 0.5 counts as 1, and any other as 0.
};

/// Adds `weight` times each part to its channel. Fails, changing nothing, with kBufferTooSmall, or
/// with kInvalidArgument if the weight is not finite.
OSTEON_API Status add_expression(const Expression& expression, float weight,
                                 std::span<float> channels) noexcept;

}  // namespace osteon
