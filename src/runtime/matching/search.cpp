#include "runtime/matching/search.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/kernels/optional.hpp"

namespace osteon {

OSTEON_DECLARE_KERNEL(matching::Match search_tree(const format::MatchDatabase& database,
                                                  const format::MatchTree& tree,
                                                  const matching::Query& query) noexcept)

matching::Match matching::search(const format::MatchDatabase& database,
                                 const format::MatchTree& tree, const Query& query,
                                 Simd simd) noexcept {
  const Simd chosen = kernels_for(simd)->simd;
  return OSTEON_PICK_KERNEL(chosen, search_tree)(database, tree, query);
}

std::int16_t matching::quantize(const format::FeatureScale& scale, float value) noexcept {
  constexpr float kMost = format::kMaxFeature;
  const float steps = (value - scale.mean) * scale.steps;
  return static_cast<std::int16_t>(steps > -kMost ? std::floor(std::min(steps, kMost) + 0.5F)
                                                  : -kMost);
}

}  // namespace osteon
