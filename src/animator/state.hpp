// What changes in an Animator. There is no pointer, no padding and no bool, so any bytes can be
// read as these types and equal states have equal bytes. States and clips go by the keys of their
// names, so the block does not depend on which packs are loaded.
//
// The logic is a StateHeader, the layers and the parameters' values. An animator that poses goes on
// with each layer's Stamps and stored poses, and the solvers' floats.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "osteon/animator.hpp"
#include "runtime/format/graph_format.hpp"

namespace osteon::animation {

using format::kNoIndex;

inline constexpr std::size_t kMaxTracks = 3;
inline constexpr std::uint8_t kNoProfile = 0xff;
/// Far beyond any real play, and small enough to count in integers.
inline constexpr double kMaxPosition = 1e15;

enum class Source : std::uint8_t {
  kNothing,  ///< Lets the layers below show.
  kState,
  kClip,
  kFolded,  ///< The layer's stored pose. `position` is how much of the layers below it hides.
};

/// One thing that a layer plays. It fades in over the tracks before it.
struct Track {
  double position = 0;  ///< Its kind of node says in what.
  float fade_left_seconds = 0;
  float fade_seconds = 0;
  float speed = 1;
  std::uint32_t key = 0;
  /// For a clip, which of those with its key. For a state, its kind of node may use it.
  std::uint16_t variant = 0;
  std::uint16_t stamp = 0;  ///< Of its stored pose: the folded one, or its fade's guide.
  Source source = Source::kNothing;
  Loop loop = Loop::kRepeat;
  std::uint8_t profile = kNoProfile;  ///< Which of the graph's, if parts fade at their own pace.
  std::uint8_t started : 1 = 0;
  std::uint8_t returning : 1 = 0;
  std::uint8_t owns_motion : 1 = 0;
  std::uint8_t is_one_shot : 1 = 0;
  std::uint8_t guide_slot : 1 = 0;
  std::uint8_t guides_layer : 1 = 0;  ///< Its fade is between the layer and those below.
  std::uint8_t is_warped : 1 = 0;
  std::uint8_t reserved : 1 = 0;

  /// How far it has faded in, `seconds` from now.
  [[nodiscard]] float fade_after(double seconds) const noexcept {
    const double left = fade_left_seconds - seconds;
    return left > 0 ? static_cast<float>(1 - left / fade_seconds) : 1;
  }
};
static_assert(sizeof(Track) == 32);

struct LayerState {
  float weight = 1;
  float speed = 1;
  float inertia_seconds = 0;  ///< The length of an inertial transition, or 0.
  float inertia_elapsed_seconds = 0;
  double played = 0;               ///< Of the newest track, in its own lengths, for exit times.
  double clock_seconds = 0;        ///< For the clips of blend spaces that run free.
  std::uint32_t window_key = 0;    ///< Of the clip whose windows are open.
  std::uint32_t resume_key = 0;    ///< Of what a one-shot goes back to.
  std::uint16_t open_windows = 0;  ///< A bit for each.
  std::uint16_t inertia_stamp = 0;
  std::uint16_t fade_out_milliseconds = 0;
  OneShot one_shot = OneShot::kNone;
  std::uint8_t track_count : 2 = 1;
  std::uint8_t resume : 2 = 0;         ///< The Source that goes with `resume_key`.
  std::uint8_t has_restarted : 1 = 0;  ///< Since the open windows began.
  std::uint8_t reserved : 3 = 0;
  std::array<Track, kMaxTracks> tracks{};

  [[nodiscard]] Source resume_source() const noexcept { return static_cast<Source>(resume); }
  void set_resume(Source source, std::uint32_t key) noexcept {
    resume = static_cast<std::uint8_t>(source) & 3U;
    resume_key = key;
  }
};
static_assert(sizeof(LayerState) == 144);

/// Where the warped window is to end, from where the character is now.
struct WarpTarget {
  Vec3 translation{};
  Vec3 turn{};  ///< A rotation vector.
};

struct StateHeader {
  std::uint32_t signature = 0;  ///< A hash of the graph and the layers.
  std::uint8_t paused = 0;
  std::uint8_t warp_window = 0;  ///< Of the clip whose track `is_warped`, plus 1. 0 for no warp.
  std::uint16_t warp_layer = 0;
  WarpTarget warp_target{};
};
static_assert(sizeof(StateHeader) == 32);

/// The poses that a layer stores. There are two guides, as there may be two fades.
enum class Stored : std::uint8_t { kFolded, kOffset, kVelocity, kGuide, kOtherGuide };
inline constexpr std::size_t kStoredPoses = 5;

/// A stored pose counts only while its stamp is the one in the logic, which may have come alone
/// from a server.
using Stamps = std::array<std::uint16_t, 8>;

}  // namespace osteon::animation
