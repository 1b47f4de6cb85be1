// Works on one quaternion at a time, in the four lanes that every instruction set has, because the
// joints of two rigs do not line up in rows.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "osteon/retarget_map.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/retarget_format.hpp"

namespace osteon {
namespace {

using format::Four;
using format::Operation;
using layout::kRowFloats;

#ifdef __GNUC__
using Lanes = float __attribute__((vector_size(16)));
#else
struct Lanes {
  float at[4];
  float operator[](std::size_t lane) const noexcept { return at[lane]; }
};
Lanes operator+(Lanes a, Lanes b) noexcept {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}
Lanes operator-(Lanes a, Lanes b) noexcept {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]};
}
Lanes operator*(Lanes a, Lanes b) noexcept {
  return {a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]};
}
#endif

Lanes splat(float value) noexcept { return Lanes{value, value, value, value}; }

Lanes load(const Four& four) noexcept {
  Lanes lanes;
  std::memcpy(&lanes, &four, sizeof(lanes));
  return lanes;
}

template <int X, int Y = X, int Z = X, int W = X>
Lanes pick(Lanes v) noexcept {
  return Lanes{v[X], v[Y], v[Z], v[W]};
}

Lanes combine(const Four* columns, Lanes x, Lanes y, Lanes z, Lanes w) noexcept {
  return (load(columns[0]) * x + load(columns[1]) * y) +
         (load(columns[2]) * z + load(columns[3]) * w);
}

Lanes read_rotation(const Four* columns, const float* x) noexcept {
  return combine(columns, splat(x[0]), splat(x[kRowFloats]), splat(x[2 * kRowFloats]),
                 splat(x[3 * kRowFloats]));
}

template <std::size_t Count>
void write_rows(Lanes value, float* first) noexcept {
  for (std::size_t row = 0; row < Count; ++row) {
    first[row * kRowFloats] = value[row];
  }
}

Lanes dot(Lanes a, Lanes b) noexcept {
  const Lanes products = a * b;
  const Lanes pairs = products + pick<1, 0, 3, 2>(products);
  return pairs + pick<2, 3, 0, 1>(pairs);
}

Lanes multiply(Lanes a, Lanes b) noexcept {
  const Lanes mixed =
      pick<0, 1, 2, 0>(a) * pick<3, 3, 3, 0>(b) + pick<1, 2, 0, 1>(a) * pick<2, 0, 1, 1>(b);
  return (pick<3>(a) * b - pick<2, 0, 1, 2>(a) * pick<1, 2, 0, 2>(b)) + mixed * Lanes{1, 1, 1, -1};
}

Lanes cross(Lanes a, Lanes b) noexcept {
  return pick<1, 2, 0, 3>(a * pick<1, 2, 0, 3>(b) - pick<1, 2, 0, 3>(a) * b);
}

Lanes rotate(Lanes q, Lanes v) noexcept {
  const Lanes twice = cross(q, v + v);
  return v + twice * pick<3>(q) + cross(q, twice);
}

Lanes slerp(const Four* series, Lanes a, Lanes b) noexcept {
  const float cosine = dot(a, b)[0];
  const Lanes x = splat(std::abs(cosine) - 1);
  const Lanes square = x * x;
  const Lanes weights = (load(series[0]) + load(series[1]) * x) +
                        square * (load(series[2]) + load(series[3]) * x + load(series[4]) * square);
  const Lanes sum = a * pick<0>(weights) + b * splat(std::copysign(weights[1], cosine));
  return sum * splat(1 / std::sqrt(dot(sum, sum)[0]));
}

Lanes twist(Lanes axis, float share, Lanes q) noexcept {
  const float rise = dot(q, axis)[0] * std::copysign(1.0F, q[3]);
  // Two halvings leave the tangent of an eighth of the angle, where short series will do.
  float run = std::abs(q[3]) + 1e-9F;
  run += std::sqrt(run * run + rise * rise);
  run += std::sqrt(run * run + rise * rise);
  const float t = rise / run;
  const float u = t * t;
  const float half_angle = 4 * t * (1 - u * (1.0F / 3 - u * (1.0F / 5 - u * (1.0F / 7 - u / 9))));
  const float half_turns = std::abs(half_angle) * (2 / std::numbers::pi_v<float>);
  const float x = half_angle * share * format::twist_fade(half_turns);
  const float y = x * x;
  const float sine = x * (1 - y * (1.0F / 6 - y * (1.0F / 120 - y * (1.0F / 5040))));
  return axis * splat(sine) + Lanes{0, 0, 0, std::sqrt(1 - sine * sine)};
}

Lanes carry(const float* pose, std::size_t joint, Lanes point) noexcept {
  const auto rows = [first = pose + layout::joint_float(joint, 0)](std::size_t row, float last) {
    const float* x = first + row * kRowFloats;
    return Lanes{x[0], x[kRowFloats], x[2 * kRowFloats], last};
  };
  const Lanes rotation =
      rows(layout::kRotation, pose[layout::joint_float(joint, layout::kRotation + 3)]);
  return rows(layout::kTranslation, 0) + rotate(rotation, rows(layout::kScale, 0) * point);
}

Lanes run(const format::RetargetStep& step, const format::Terms* all_terms, const float* source,
          const Lanes* results) noexcept {
  const Four* terms = all_terms[step.terms].at;
  switch (step.operation) {
    case Operation::kConstant:
      break;
    case Operation::kRead:
      return read_rotation(terms, source + layout::joint_float(step.a, layout::kRotation));
    case Operation::kAffine: {
      const Lanes a = results[step.a];
      return combine(terms, pick<0>(a), pick<1>(a), pick<2>(a), pick<3>(a)) + load(terms[4]);
    }
    case Operation::kMultiply:
      return multiply(results[step.a], results[step.b]);
    case Operation::kSlerp:
      return slerp(terms, results[step.a], results[step.b]);
    case Operation::kRotate:
      return rotate(results[step.a], results[step.b]);
    case Operation::kAdd:
      return results[step.a] + results[step.b];
    case Operation::kCarry:
      return carry(source, step.a, results[step.b]);
    case Operation::kTwist:
      return twist(load(terms[0]), terms[1].at[0], results[step.a]);
  }
  return load(terms[0]);
}

void move_joints(const format::RetargetMap& map, const float* source, float* target) noexcept {
  Lanes results[format::kMaxRetargetSteps];
  Lanes* next = results;
  const format::Terms* terms = map.terms.data();
  for (const format::RetargetStep& step : map.steps) {
    *next++ = run(step, terms, source, results);
  }
  for (const format::RetargetLink& link : map.links) {
    write_rows<4>(read_rotation(link.columns, source + link.source), target + link.target);
  }
  for (const auto [step, joint] : map.rotations) {
    write_rows<4>(results[step], target + layout::joint_float(joint, layout::kRotation));
  }
  for (const auto [step, joint] : map.translations) {
    write_rows<3>(results[step], target + layout::joint_float(joint, layout::kTranslation));
  }
}

bool is_of_kind(const ConstPoseView& pose, const format::PoseKind& kind) noexcept {
  return Access::values(pose) != nullptr &&
         Access::matches(pose, kind.skeleton_id, kind.joints, kind.channels);
}

}  // namespace

Status retarget(const RetargetMap& map, const ConstPoseView& source,
                const PoseView& target) noexcept {
  const format::RetargetMap& data = Access::data(map);
  if (!is_of_kind(source, data.source) || !is_of_kind(target, data.target)) {
    return {Code::kSkeletonMismatch, "the map was baked for other skeletons"};
  }
  const float* from = Access::values(source);
  float* to = Access::values(target);
  if (from == to) {
    return {Code::kInvalidArgument, "a pose cannot be retargeted in place"};
  }
  const layout::Shape shape = Access::shape(target);
  const std::size_t channels = layout::first_channel(shape.joints);
  // The stamp vouches only for joints.
  const std::size_t kept = layout::stamp(shape, to) == data.constants_id ? channels : 0;
  std::copy(data.constants.begin() + kept, data.constants.end(), to + kept);
  layout::set_stamp(shape, data.constants_id, to);
  move_joints(data, from, to);
  for (const format::RetargetCopy& copy : data.channels) {
    to[channels + copy.to] = from[layout::first_channel(data.source.joints) + copy.from];
  }
  return {};
}

}  // namespace osteon
