// An animation graph is the data that tells an Animator what to play: parameters, and layers that
// each hold a state machine. This header has only the enumerations that the editable graph of
// raw_graph.hpp and the running one of animator.hpp share.
#pragma once

#include <cstdint>

namespace osteon {

enum class ParameterType : std::uint8_t {
  kFloat,
  kBool,     ///< 0 or 1.
  kTrigger,  ///< A bool that transitions clear by using it.
};

enum class Compare : std::uint8_t {
  kLess,
  kLessOrEqual,
  kEqual,
  kNotEqual,
  kGreaterOrEqual,
  kGreater,
};

/// How the clips of a blend space keep step.
enum class Sync : std::uint8_t {
  kMarkers,  ///< Feet land together. A clip with no markers runs free, unless none has any.
  kPhase,    ///< They start and end together.
  kOff,      ///< Each plays at its own rate.
};

enum class Fade : std::uint8_t {
  kCross,     ///< Both states play, and the weight moves from one to the other.
  kInertial,  ///< Only the new state plays, and the difference from the old pose dies away.
};

enum class LayerMode : std::uint8_t { kOverride, kAdditive };

enum class LayerSpace : std::uint8_t {
  kLocal,
  kModel,  ///< The layer's rotations count from the model, whatever the joints above them do.
};

}  // namespace osteon
