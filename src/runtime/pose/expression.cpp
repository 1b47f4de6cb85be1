#include "osteon/expression.hpp"

#include <cmath>

namespace osteon {

Status add_expression(const Expression& expression, float weight,
                      std::span<float> channels) noexcept {
  if (!std::isfinite(weight)) {
    return {Code::kInvalidArgument, "an expression's weight is not finite"};
  }
  for (const ExpressionPart& part : expression.parts) {
    if (part.channel >= channels.size()) {
      return {Code::kBufferTooSmall, "an expression moves a channel that is not there"};
    }
  }
  if (expression.is_binary) {
    weight = weight > 0.5F ? 1 : 0;
  }
  for (const ExpressionPart& part : expression.parts) {
    channels[part.channel] += weight * part.weight;
  }
  return {};
}

}  // namespace osteon
