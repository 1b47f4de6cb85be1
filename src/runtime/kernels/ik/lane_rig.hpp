// A register's worth of a batch's characters, as the Rig of a solver.
#pragma once

#include <cstdint>

#include "osteon/vector_math.hpp"
#include "runtime/crowd/batch.hpp"
#include "runtime/kernels/ik/ik_rig.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// The matrices of a batch, whose joints inherit normally. Nothing needs its poses any more.
struct LaneJoints {
  using P = LanePoint;

  [[nodiscard]] HWY_INLINE const Skeleton& skeleton() const { return batch.skeleton; }
  [[nodiscard]] HWY_INLINE Axes<P> axes(JointIndex joint) const {
    const float* cells = matrix(joint);
    return {column(cells, 0), column(cells, 1), column(cells, 2)};
  }
  [[nodiscard]] HWY_INLINE P position(JointIndex joint) const { return column(matrix(joint), 3); }
  [[nodiscard]] HWY_INLINE Axes<P> pivot_rows(JointIndex joint) const {
    const JointIndex parent = batch.parents[joint];
    if (parent == kNoJoint) {
      return identity<P>();
    }
    return transposed(axes(parent));
  }

  HWY_INLINE void turn(JointIndex joint, const auto& pivot, const Turn<P>& extra,
                       Condition asks) const {
    move(joint, motion_about(position(joint), pivot.change(extra)),
         hn::And(hn::And(asks, is_solved), is_sound(extra)));
  }

  HWY_NOINLINE void move(JointIndex top, const Motion<P>& motion, Condition turns) const {
    const bool* moves = batch.plan->moves.data();
    float* model = batch.scratch;
    for_each_run(batch.parents, top, [&](std::size_t first, std::size_t end) HWY_ATTR {
      if (all(turns)) {
        move_run(motion, moves, first, end, model,
                 [](const P& after, const P&) HWY_ATTR { return after; });
      } else {
        move_run(motion, moves, first, end, model,
                 [turns](const P& after, const P& before)
                     HWY_ATTR { return select(turns, after, before); });
      }
    });
  }

  static HWY_INLINE void move_run(const Motion<P>& motion, const bool* moves, std::size_t first,
                                  std::size_t end, float* model, auto choose) {
    // None of these is const, because g++ 12 would then keep it in memory.
    Axes<P> axes = motion.axes;
    for (std::size_t joint = first; joint < end; ++joint) {
      if (!moves[joint]) {
        continue;
      }
      float* cells = model + joint * kMatrixFloats;
      HWY_UNROLL(4)
      for (std::size_t at = 0; at < 4; ++at) {
        P before = column(cells, at);
        P after = at < 3 ? axes * before : axes * before + motion.translation;
        set_column(choose(after, before), at, cells);
      }
    }
  }

  [[nodiscard]] HWY_INLINE const float* matrix(JointIndex joint) const {
    if (HWY_UNLIKELY(!batch.plan->moves[joint])) {
      place_frozen(joint);
    }
    return batch.scratch + joint * kMatrixFloats;
  }

  /// The batch has room for a frozen joint's matrix, but does not keep it.
  HWY_NOINLINE void place_frozen(JointIndex joint) const {
    const Product& product = batch.plan->model[joint];
    const float* above = batch.scratch + product.joint * kMatrixFloats;
    const Axes<P> frame{column(above, 0), column(above, 1), column(above, 2)};
    for (std::size_t at = 0; at < 4; ++at) {
      const P own = frame * splat_point<P>(osteon::column(product.offset, at));
      set_column(at < 3 ? own : own + column(above, 3), at, batch.scratch + joint * kMatrixFloats);
    }
  }

  static HWY_INLINE P column(const float* cells, std::size_t at) {
    return {load(cells + at * kLanes), load(cells + (4 + at) * kLanes),
            load(cells + (8 + at) * kLanes)};
  }
  static HWY_INLINE void set_column(const P& p, std::size_t at, float* cells) {
    store(p.x, cells + at * kLanes);
    store(p.y, cells + (4 + at) * kLanes);
    store(p.z, cells + (8 + at) * kLanes);
  }

  Condition is_solved;
  const Batch& batch;
};

/// Every lane has settings, and all name the same joints.
template <class Settings>
struct LaneRig : LaneJoints {
  HWY_INLINE Vector number(auto get) const {
    return collect([&](const Settings& ik) HWY_ATTR { return splat(setting(get, ik)); });
  }
  HWY_INLINE P point(auto get) const {
    return collect([&](const Settings& ik) HWY_ATTR { return splat_point<P>(setting(get, ik)); });
  }
  HWY_INLINE Condition where(auto get) const {
    std::uint8_t bits[8] = {};
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      bits[0] |= static_cast<std::uint8_t>(setting(get, *settings[lane]) ? 1U << lane : 0U);
    }
    return hn::LoadMaskBits(kFloats, bits);
  }

  HWY_INLINE bool is_any(auto get) const { return any(where(get)); }

  HWY_INLINE auto collect(auto spread) const {
    auto values = spread(*settings[0]);
    HWY_UNROLL(8)
    for (std::size_t lane = 1; lane < kLanes; ++lane) {
      values = select(hn::FirstN(kFloats, lane), values, spread(*settings[lane]));
    }
    return values;
  }

  const Settings* settings[kLanes];
};

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
