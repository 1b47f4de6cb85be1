#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "compare/clips/source.hpp"

namespace osteon::bench {

/// A moment of a clip. Clips past the source's are copies of them, in turn.
struct Pick {
  std::size_t clip = 0;
  float seconds = 0;
};

/// A source's clips in one form of compression, and a pose to sample them into.
class Codec {
 public:
  virtual ~Codec() = default;

  [[nodiscard]] virtual std::size_t bytes(std::size_t clip) const = 0;
  /// Makes copies until there are that many clips.
  virtual void grow(std::size_t clips) = 0;

  /// Samples a clip at each time. It may leave alone the joints that it knows to be right.
  virtual void replay(std::size_t clip, std::span<const float> times) = 0;
  /// Looks the clips up, so that `sample_chosen` need not.
  virtual void choose(std::span<const Pick> picks) = 0;
  virtual void sample_chosen() = 0;
  /// As it was last sampled.
  [[nodiscard]] virtual std::vector<Transform> pose() const = 0;
};

std::unique_ptr<Codec> make_osteon_codec(const Source& source, Encoding encoding, Simd simd);
/// Only with OSTEON_COMPARE_ACL.
std::unique_ptr<Codec> make_acl_codec(const Source& source);

}  // namespace osteon::bench
