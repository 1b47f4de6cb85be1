#include "offline/bake/compact/codebook.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/format/compact_format.hpp"

namespace osteon::compact {
namespace {

/// How many of a curve's levels lie below its likely step.
constexpr int kLevelsBelow = 6;

/// The level of the longest step that is at most `step`, counted from the shortest of all.
int level_of(float step) {
  return static_cast<int>(std::bit_cast<std::uint32_t>(step) >> format::kStepShift) -
         static_cast<int>(format::kStepBias);
}

}  // namespace

float Codebook::step(std::size_t curve, int level) const {
  const auto levels = static_cast<std::uint32_t>(step_bases[curve] + level);
  return std::bit_cast<float>((format::kStepBias + levels) << format::kStepShift);
}

ResidualFormat Codebook::format_for(std::size_t curve, int width, float reach) const {
  const int level = level_of(std::ldexp(reach, 1 - width)) + 1 - step_bases[curve];
  return {width, width == 0 ? 0 : std::clamp(level, 0, format::kStepLevels - 1)};
}

Codebook make_codebook(const Frames& frames, const Tracks& tracks, const ErrorModel& model,
                       std::vector<float> limits, double fineness) {
  Codebook book{frames, tracks, model, std::move(limits)};
  const std::size_t looks = std::min<std::size_t>(frames.stored_count(), 16);
  std::vector<double> curvatures(tracks.curves.size());
  for (std::size_t look = 0; look < looks; ++look) {
    const std::size_t frame = look * frames.stored_count() / looks;
    const PosedModel posed = model.pose_frame(frames.knots[frame], frame);
    for (std::size_t curve = 0; curve < curvatures.size(); ++curve) {
      if (!book.is_channel(curve)) {
        curvatures[curve] +=
            posed.moves[model.owning_move(curve)].curvature / static_cast<double>(looks);
      }
    }
  }
  for (std::size_t curve = 0; curve < curvatures.size(); ++curve) {
    // Bits are best spent where every curve's rounding adds the same squared error.
    const double step = book.is_channel(curve) ? tracks.curves[curve].channel_step
                                               : fineness * book.limits[model.owning_node(curve)] /
                                                     std::sqrt(curvatures[curve]);
    book.likely_steps.push_back(from_glm(step > 1e-7 ? std::min(step, 200.0) : 1e-7));
    const int base =
        level_of(book.likely_steps.back()) - (book.is_channel(curve) ? 0 : kLevelsBelow);
    book.step_bases.push_back(std::clamp(base, 0, format::kUnsignedCurve - 1));
  }
  return book;
}

}  // namespace osteon::compact
