// Decides what each joint of the target moves with, where its parent would leave it behind.
#pragma once

#include "offline/edit/retarget/plan.hpp"
#include "offline/rig/posable_rig.hpp"

namespace osteon {

/// Given a plan's drivers and hips, fills in its order and each joint's carrier and rest transform.
/// `body` has no hips if the rig is no humanoid.
void plan_carriers(const PosableRig& rig, const Humanoid& body, RetargetPlan& plan);

}  // namespace osteon
