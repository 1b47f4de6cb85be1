#include "offline/bake/clip/quantizer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/format/clip_format.hpp"

namespace osteon {
namespace {

using KeyValues = std::span<const glm::dvec4>;

struct Limits {
  glm::dvec4 low, high;

  [[nodiscard]] glm::dvec4 range() const { return high - low; }
};

Limits limits_of(KeyValues keys) {
  Limits limits{keys[0], keys[0]};
  for (const glm::dvec4& key : keys) {
    limits = {glm::min(limits.low, key), glm::max(limits.high, key)};
  }
  return limits;
}

float round_up_to_16_bits(double value) {
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(std::min(value, 1e38)));
  return std::bit_cast<float>((bits + 0xffff) & 0xffff0000);
}

int bits_for(const Limits& limits, int part, double max_step) {
  // A finer step would be lost in the sum, or be a slow denormal.
  max_step = std::max({max_step, 3e-8 * std::max(-limits.low[part], limits.high[part]), 1e-25});
  int bits = 0;
  while (bits < format::kMaxFieldBits && limits.range()[part] > max_step * (1 << bits)) {
    ++bits;
  }
  return bits;
}

double top_code(int bits) { return (1 << bits) - 1; }

/// `fields`, with the nearest codes for each key.
QuantizedCurve with_codes(QuantizedCurve fields, KeyValues keys) {
  for (int part = 0; Field & field : fields) {
    field.codes.resize(field.bits > 0 ? keys.size() : 0);
    for (std::size_t key = 0; key < field.codes.size(); ++key) {
      field.codes[key] = field.code_of(keys[key][part]);
    }
    ++part;
  }
  return fields;
}

/// Cuts the range into equal cells, with a code for the middle of each.
Field field_of_cells(const Limits& limits, int part, int bits) {
  const double middle = (limits.low[part] + limits.high[part]) / 2;
  if (bits == 0) {
    return {.base = static_cast<float>(middle)};
  }
  const float step = round_up_to_16_bits(limits.range()[part] / (1 << bits));
  const auto base = static_cast<float>(middle - step * top_code(bits) / 2);
  return {bits, base, step};
}

/// Its values are multiples of a power of two, on which the sampler's arithmetic is exact.
Field field_around_zero(const Limits& limits, int part, double max_step) {
  const double finest =
      std::max(std::ldexp(limits.range()[part], 2 - format::kMaxFieldBits), 1e-14);
  const double step = std::ldexp(1, std::ilogb(std::clamp(max_step, finest, 1e37)));
  const double first = std::round(limits.low[part] / step);
  const auto top = static_cast<std::uint32_t>(std::round(limits.high[part] / step) - first);
  return {static_cast<int>(std::bit_width(top)), static_cast<float>(first * step),
          static_cast<float>(step)};
}

/// Keeps each lowest value exact, so that a weight of zero stays zero. So does a scale of zero,
/// wherever it lies in its range.
QuantizedCurve quantize_from_lowest(const Curve& curve, KeyValues keys, const Limits& limits,
                                    double max_step) {
  QuantizedCurve fields;
  for (int part = 0; part < 3; ++part) {
    Field& field = fields[static_cast<std::size_t>(part)];
    const bool is_flat = bits_for(limits, part, max_step) == 0;
    if (curve.is_scale && (is_flat || limits.low[part] < 0) &&
        std::ranges::any_of(keys, [part](const glm::dvec4& key) { return key[part] == 0; })) {
      field = field_around_zero(limits, part, max_step);
      continue;
    }
    if (is_flat) {
      field = field_of_cells(limits, part, 0);
      continue;
    }
    const int bits = bits_for({limits.low, limits.high + max_step}, part, max_step);
    const float step = round_up_to_16_bits(limits.range()[part] / top_code(bits));
    field = {bits, static_cast<float>(limits.low[part]), step};
  }
  return with_codes(std::move(fields), keys);
}

QuantizedCurve fields_of_cells(const Limits& limits, double max_step) {
  QuantizedCurve fields;
  for (int part = 0; part < 4; ++part) {
    fields[static_cast<std::size_t>(part)] =
        field_of_cells(limits, part, bits_for(limits, part, max_step));
  }
  return fields;
}

/// A loop with a full turn ends on its first key negated. Codes symmetric about 0 keep that.
QuantizedCurve quantize_full_turn(KeyValues keys, const Limits& limits, double max_step) {
  const glm::dvec4 reach = glm::max(-limits.low, limits.high);
  QuantizedCurve fields = with_codes(fields_of_cells({-reach, reach}, max_step), keys);
  for (Field& field : fields) {
    for (std::size_t key = keys.size() - 1; field.bits > 0 && key > 0 && keys[key] == keys.back();
         --key) {
      field.codes[key] = (1U << field.bits) - 1 - field.codes[0];
    }
  }
  return fields;
}

/// Gives `stretched` the rotations of `keys`, at the lengths that put `part` on values of `field`.
/// Keys of unequal length change the pace between them: fails if that errs by over `tolerance`.
bool stretch(KeyValues keys, int part, const Field& field, double tolerance,
             std::vector<glm::dvec4>& stretched) {
  double last_length = 0;
  for (std::size_t key = 0; key < keys.size(); ++key) {
    const double value = keys[key][part];
    const double code = field.bits > 0 ? field.code_of(value) : 0;
    const double length = (field.base + code * field.step) / value;
    stretched[key] = keys[key] * length;
    if (key > 0) {
      const double chord = glm::distance(keys[key - 1], keys[key]);
      const double new_chord = glm::distance(stretched[key - 1], stretched[key]);
      // The second term is SlerpPace's, ten times over because the meter does not look for it.
      const double slip = std::abs(length - last_length) / (2 * (length + last_length)) +
                          0.2 * std::abs(new_chord * new_chord - chord * chord);
      if (chord * slip > tolerance) {
        return false;
      }
    }
    last_length = length;
  }
  return true;
}

int total_bits(const QuantizedCurve& fields) {
  return fields[0].bits + fields[1].bits + fields[2].bits + fields[3].bits;
}

/// The sampler normalises, so a key's length is free. This spends it on making the largest
/// component land exactly on a few coarse codes, if that saves bits.
QuantizedCurve quantize_rotation(KeyValues keys, const Limits& limits, double max_step) {
  const glm::dvec4 least = glm::max(limits.low, -limits.high);
  int pivot = 0;
  for (int part = 1; part < 4; ++part) {
    pivot = least[part] > least[pivot] ? part : pivot;
  }
  constexpr double kPaceShare = 0.35;
  std::vector<glm::dvec4> stretched(keys.size());
  QuantizedCurve plain = fields_of_cells(limits, max_step);
  const int plain_bits = least[pivot] > 0.2 ? bits_for(limits, pivot, max_step) : 0;
  for (int bits = 0; bits < plain_bits; ++bits) {
    Field field = field_of_cells(limits, pivot, bits);
    if (stretch(keys, pivot, field, kPaceShare * max_step, stretched)) {
      QuantizedCurve fields = fields_of_cells(limits_of(stretched), max_step);
      fields[static_cast<std::size_t>(pivot)] = std::move(field);
      if (total_bits(fields) < total_bits(plain)) {
        return with_codes(std::move(fields), stretched);
      }
      break;
    }
  }
  return with_codes(std::move(plain), keys);
}

}  // namespace

QuantizedCurve quantize(const Curve& curve, KeyValues keys, double max_step) {
  const Limits limits = limits_of(keys);
  if (!curve.is_rotation()) {
    return quantize_from_lowest(curve, keys, limits, max_step);
  }
  QuantizedCurve fields = keys.back() == -keys.front() ? quantize_full_turn(keys, limits, max_step)
                                                       : quantize_rotation(keys, limits, max_step);
  if (std::ranges::count(fields, 0, &Field::bits) == 4) {
    // The sampler normalises only the rotations that move.
    const glm::dvec4 middle = limits.low + limits.high;
    const glm::dvec4 unit = glm::normalize(glm::length(middle) > 0.5 ? middle : keys.front());
    for (int part = 0; Field & field : fields) {
      field.base = from_glm(unit[part++]);
    }
  }
  return fields;
}

glm::dvec4 ranges_of(KeyValues keys) { return limits_of(keys).range(); }

}  // namespace osteon
