// What a scenario draws its input from, and gives its results to.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>

#include "osteon/playback.hpp"
#include "osteon/pose.hpp"

namespace osteon::test {

[[noreturn]] inline void give_up(const char* cause) {
  std::printf("determinism-check: %s\n", cause);
  std::exit(2);
}

inline void insist(const Status& status) {
  if (!status.ok()) {
    give_up(status.message);
  }
}

/// The same draws on every platform. C++ fixes their order within braces, but not between a
/// function's arguments.
class Dice {
 public:
  std::uint32_t below(std::size_t count) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::uint32_t>((state_ >> 33) % count);
  }
  bool one_in(std::size_t count) { return below(count) == 0; }
  float between(float low, float high) {
    return low + (high - low) * (static_cast<float>(below(1U << 24)) * 0x1p-24F);
  }
  Vec3 vector(float extent) {
    return {between(-extent, extent), between(-extent, extent), between(-extent, extent)};
  }
  /// In [0, 1], and often one of the values that instruction sets disagree on.
  float weight() {
    constexpr float kEdges[] = {0, -0.0F, 1, 1e-40F};
    return one_in(3) ? kEdges[below(4)] : between(0, 1);
  }

 private:
  std::uint64_t state_ = 1;
};

/// FNV-1a, over 32-bit words.
class Hash {
 public:
  void add(std::uint32_t word) { value_ = (value_ ^ word) * 0x100000001b3U; }
  void add(float number) {
    if (!std::isfinite(number)) {
      give_up("a result is not finite");
    }
    std::uint32_t bits = 0;
    std::memcpy(&bits, &number, sizeof(bits));
    // Multiplying carries a bit only upwards, so a sign goes in at the bottom too.
    add(bits ^ (bits >> 16));
  }
  void add(const Vec3& v) { add_each(v.x, v.y, v.z); }
  void add(const Vec4& v) { add_each(v.x, v.y, v.z, v.w); }
  void add(const Quat& q) { add_each(q.x, q.y, q.z, q.w); }
  void add(const Mat3x4& matrix) { add_all(matrix.rows); }
  void add(const float (&row)[4]) { add_all(row); }
  void add(const RootMotion& motion) { add_each(motion.translation, motion.rotation); }
  void add(const ConstPoseView& pose) {
    for (std::uint32_t joint = 0; joint < pose.joint_count(); ++joint) {
      const Transform local = pose.get(static_cast<JointIndex>(joint));
      add_each(local.translation, local.rotation, local.scale);
    }
    add_all(pose.channels());
  }
  void add(std::byte byte) { add(std::to_integer<std::uint32_t>(byte)); }

  void add_each(const auto&... values) { (add(values), ...); }
  void add_all(const auto& values) {
    for (const auto& value : values) {
      add(value);
    }
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0xcbf29ce484222325U;
};

}  // namespace osteon::test
