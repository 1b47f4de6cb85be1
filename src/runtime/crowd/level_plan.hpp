#pragma once

#include <span>

#include "osteon/asset.hpp"
#include "runtime/crowd/batch.hpp"

namespace osteon {

/// Fills a plan whose spans have the asset's sizes. No frozen joint is a root or out of range.
void plan_level(const Asset& asset, std::span<const JointIndex> frozen_joints,
                const LevelPlan& plan) noexcept;

}  // namespace osteon
