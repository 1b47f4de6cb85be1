// Converts between the C types and their C++ twins.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "c/checks.hpp"
#include "osteon/memory.hpp"
#include "osteon/playback.hpp"
#include "osteon/skinning.hpp"
#include "osteon/vector_math.hpp"

namespace osteon::c {

constexpr osteon_vec2 to_c(const Vec2& v) noexcept { return {v.x, v.y}; }
constexpr osteon_vec3 to_c(const Vec3& v) noexcept { return {v.x, v.y, v.z}; }
constexpr osteon_vec4 to_c(const Vec4& v) noexcept { return {v.x, v.y, v.z, v.w}; }
constexpr osteon_quat to_c(const Quat& q) noexcept { return {q.x, q.y, q.z, q.w}; }
constexpr osteon_transform to_c(const Transform& transform) noexcept {
  return {to_c(transform.translation), to_c(transform.rotation), to_c(transform.scale)};
}
constexpr osteon_mat3x4 to_c(const Mat3x4& matrix) noexcept {
  const auto row = [](const float(&r)[4]) { return osteon_vec4{r[0], r[1], r[2], r[3]}; };
  return {row(matrix.rows[0]), row(matrix.rows[1]), row(matrix.rows[2])};
}
constexpr osteon_text to_c(std::string_view text) noexcept {
  return {text.empty() ? "" : text.data(), text.size()};
}
constexpr osteon_event_info to_c(const Event& event, float weight, std::uint32_t layer) noexcept {
  return {sizeof(osteon_event_info), event.time_seconds, weight, layer,
          to_c(event.name),          to_c(event.payload)};
}

constexpr std::uint32_t one_if(bool condition) noexcept { return condition ? 1 : 0; }

constexpr std::int32_t index_or_none(std::uint32_t index, std::uint32_t none) noexcept {
  return index == none ? -1 : static_cast<std::int32_t>(index);
}

constexpr Vec3 from_c(const osteon_vec3& v) noexcept { return {v.x, v.y, v.z}; }
constexpr Quat from_c(const osteon_quat& q) noexcept { return {q.x, q.y, q.z, q.w}; }
constexpr Transform from_c(const osteon_transform& transform) noexcept {
  return {from_c(transform.translation), from_c(transform.rotation), from_c(transform.scale)};
}

/// Whether it is finite, with a rotation of about unit length.
inline bool is_placement(const osteon_transform& transform) noexcept {
  const auto [t, q, s] = from_c(transform);
  return is_finite(t) && is_finite(s) && std::abs(dot(q, q) - 1) < 0.01F;
}

/// An index too large for a JointIndex becomes one that every check refuses.
constexpr JointIndex to_joint(std::uint32_t index) noexcept {
  return static_cast<JointIndex>(std::min<std::uint32_t>(index, kNoJoint));
}

/// Empty where each mesh keeps its own method.
constexpr std::optional<SkinMethod> method_from_c(std::uint32_t method) noexcept {
  return method == OSTEON_METHOD_OF_MESH ? std::nullopt
                                         : std::optional(static_cast<SkinMethod>(method));
}

/// The caller's matrices, for kernels to write as floats.
inline std::span<Mat3x4> from_c(osteon_mat3x4* matrices, std::size_t count) noexcept {
  static_assert(sizeof(Mat3x4) == sizeof(osteon_mat3x4));
  static_assert(alignof(Mat3x4) == alignof(osteon_mat3x4));
  return {reinterpret_cast<Mat3x4*>(matrices), count};
}

inline Allocator from_c(const osteon_allocator* allocator) noexcept {
  return allocator ? Allocator{allocator->allocate, allocator->release, allocator->context}
                   : Allocator{};
}

/// Checks flags and pointers. Skinning checks the sizes.
osteon_status from_c(const osteon_skin_output& output, SkinOutput& converted) noexcept;

}  // namespace osteon::c
