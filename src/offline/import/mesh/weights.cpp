#include "offline/import/mesh/weights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <span>

#include "offline/edit/influences.hpp"
#include "offline/raw/maths.hpp"
#include "osteon/edit.hpp"

namespace osteon {
namespace {

/// Moves a vertex's distinct, weighted bones to the front, clears the rest and returns how many.
std::size_t pack(std::span<Influence> slots) {
  std::ranges::sort(slots, {}, &Influence::bone);
  std::size_t count = 0;
  for (const Influence influence : slots) {
    if (influence.weight <= 0) {
      continue;
    }
    if (count > 0 && slots[count - 1].bone == influence.bone) {
      slots[count - 1].weight += influence.weight;
    } else {
      slots[count++] = influence;
    }
  }
  std::ranges::fill(slots.subspan(count), Influence{});
  return count;
}

std::uint32_t nearest_bone(std::span<const RawBone> bones, const Vec3& position) {
  std::uint32_t nearest = 0;
  double least = std::numeric_limits<double>::infinity();
  for (std::uint32_t bone = 0; bone < bones.size(); ++bone) {
    const double distance =
        glm::length(transform_point(to_glm(bones[bone].offset), to_glm(position)));
    if (distance < least) {
      least = distance;
      nearest = bone;
    }
  }
  return nearest;
}

}  // namespace

void repair_weights(const WarningHandler& warn, RawMesh& mesh) {
  const std::size_t width = mesh.influences_per_vertex;
  if (width == 0 || mesh.influences.size() != width * mesh.positions.size()) {
    return;
  }
  const auto negative = std::ranges::count_if(
      mesh.influences, [](const Influence& influence) { return influence.weight < 0; });
  if (negative > 0) {
    warn(fmt::format("mesh '{}': negative weights count as 0 ({} of them)", mesh.name, negative));
  }
  std::size_t widest = 1;
  std::size_t unweighted = 0;
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const std::span<Influence> slots = std::span(mesh.influences).subspan(vertex * width, width);
    const std::size_t count = pack(slots);
    if (count == 0) {
      slots[0] = {nearest_bone(mesh.bones, mesh.positions[vertex]), 1};
      ++unweighted;
    }
    widest = std::max(widest, count);
  }
  narrow_influences(static_cast<std::uint32_t>(widest), mesh);
  if (unweighted > 0) {
    warn(fmt::format("mesh '{}': vertices with no weight follow their nearest bone ({} of {})",
                     mesh.name, unweighted, mesh.positions.size()));
  }
}

void limit_weights(std::uint32_t max_influences, const WarningHandler& warn,
                   RawCharacter& character) {
  std::uint32_t widest = 0;
  for (const RawMesh& mesh : character.meshes) {
    widest = std::max(widest, mesh.influences_per_vertex);
  }
  const double metres = limit_influences(max_influences, character);
  if (widest > max_influences) {
    warn(
        fmt::format("vertices have up to {} influences; keeping the largest {} moves a vertex by "
                    "up to {:.2f} mm",
                    widest, max_influences, metres * 1000));
  }
}

}  // namespace osteon
