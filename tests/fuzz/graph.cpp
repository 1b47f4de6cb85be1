// Reads any bytes as a graph for the sample character's clips. One that is taken must bake and
// play.
#include <cstdint>

#include "fuzz/playing.hpp"
#include "osteon/bake.hpp"
#include "osteon/import.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace osteon;
  RawCharacter character{.joints = {{.name = "Hips"}, {.name = "Chest", .parent = 0}},
                         .clips = {{"idle", 2}, {"walk", 1}, {"run", 0.5F}, {"wave", 0}}};
  try {
    character.graph = read_graph({"graph.json", std::as_bytes(std::span(data, size))}, character);
  } catch (const Error&) {
    return 0;
  }
  const Buffer file = bake(character, {.quick = true});
  Animator animator = Animator::create(Asset::open(file.bytes()).value()).value();
  fuzz::exercise(animator);
  return 0;
}
