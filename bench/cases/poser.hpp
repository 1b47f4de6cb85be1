#pragma once

#include <vector>

#include "osteon/crowd.hpp"
#include "osteon/error.hpp"

namespace osteon::bench {

/// Turns lists of operations into palettes.
struct Poser {
  static constexpr std::size_t kCount = 1000;

  explicit Poser(const Asset& asset)
      : crowd(value_or_throw(Crowd::create(asset, {.capacity = kCount}))),
        members(kCount),
        palettes(kCount * asset.skin().joints.size()) {}

  void update() { throw_if_failed(crowd.update(members, {.palettes = palettes})); }

  Crowd crowd;
  std::vector<CrowdMember> members;
  std::vector<Mat3x4> palettes;
};

}  // namespace osteon::bench
