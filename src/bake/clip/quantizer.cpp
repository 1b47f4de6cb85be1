#include "bake/clip/quantizer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/clip_format.hpp"

namespace osteon {
namespace {

float round_up_to_16_bits(double value) {
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(std::min(value, 1e38)));
  return std::bit_cast<float>((bits + 0xffff) & 0xffff0000);
}

Field quantize_component(std::span<const glm::dvec4> values, int component, double max_step) {
  double low = values[0][component];
  double high = low;
  for (const glm::dvec4& value : values) {
    low = std::min(low, value[component]);
    high = std::max(high, value[component]);
  }
  // A finer step would be lost in the sum, or be a slow denormal.
  max_step = std::max({max_step, 3e-8 * std::max(-low, high), 1e-25});
  if (!(high - low > max_step)) {
    return {.base = static_cast<float>((low + high) / 2)};
  }
  Field field{.bits = 1, .base = static_cast<float>(low)};
  const auto top_code = [&field] { return static_cast<double>((1U << field.bits) - 1); };
  while (field.bits < format::kMaxFieldBits && high - low > max_step * top_code()) {
    ++field.bits;
  }
  field.step = round_up_to_16_bits((high - low) / top_code());
  field.codes.reserve(values.size());
  for (const glm::dvec4& value : values) {
    const double code = (value[component] - field.base) / field.step + 0.5;
    field.codes.push_back(code > 0 ? static_cast<std::uint32_t>(std::min(code, top_code())) : 0);
  }
  return field;
}

}  // namespace

QuantizedCurve quantize(const KeyedCurve& keys, double max_step) {
  QuantizedCurve fields;
  for (int component = 0; component < keys.curve->width(); ++component) {
    fields[static_cast<std::size_t>(component)] =
        quantize_component(keys.values, component, max_step);
  }
  return fields;
}

}  // namespace osteon
