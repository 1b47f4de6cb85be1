// Restores any bytes of the right size as an animator's state or save, and plays on from all that
// it takes.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "fuzz/animated.hpp"
#include "fuzz/playing.hpp"
#include "osteon/bake.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace osteon;
  static const Buffer file = bake(fuzz::animated_character(), {.max_error = 0.01});
  static const Asset asset = Asset::open(file.bytes()).value();
  Animator animator = Animator::create(asset).value();
  std::vector<std::uint8_t> state(animator.state().size());
  std::copy_n(data, std::min(size, state.size()), state.begin());
  if (animator.restore(std::as_bytes(std::span(state))).ok()) {
    fuzz::exercise(animator);
  }
  if (animator.load(std::as_bytes(std::span(data, size))).ok()) {
    fuzz::exercise(animator);
  }
  return 0;
}
