// A solver is written once, for any Rig: one character (posed_rig.hpp), or one in each lane
// (lane_rig.hpp). A Rig has
//
//   number, point, where, is_any    a setting of each character
//   axes, position, pivot_rows      a joint in model space, as its kind of point
//   turn                            which moves a joint and all below it by one matrix
#pragma once

#include <type_traits>

#include "runtime/kernels/affine.hpp"
#include "runtime/kernels/ik/pivots.hpp"
#include "runtime/kernels/ik/subtree.hpp"

HWY_BEFORE_NAMESPACE();
namespace osteon::OSTEON_ISA {

/// `get` is a member's pointer or a function.
template <class Get, class Settings>
HWY_INLINE decltype(auto) setting(const Get& get, const Settings& settings) {
  if constexpr (std::is_member_pointer_v<Get>) {
    return settings.*get;
  } else {
    return get(settings);
  }
}

}  // namespace osteon::OSTEON_ISA
HWY_AFTER_NAMESPACE();
