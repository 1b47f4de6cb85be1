#include <algorithm>
#include <utility>

#include "offline/raw/source_pose.hpp"
#include "osteon/edit.hpp"

namespace osteon {
namespace {

/// How the weights changed for those vertices of a mesh that lost a bone.
struct WeightChanges {
  const RawMesh* mesh = nullptr;
  std::size_t per_vertex = 0;
  std::vector<std::uint32_t> vertices{};
  std::vector<Influence> differences{};
};

double total_weight(std::span<const Influence> influences) {
  double sum = 0;
  for (const Influence& influence : influences) {
    sum += influence.weight;
  }
  return sum;
}

WeightChanges keep_heaviest(std::uint32_t max_influences, RawMesh& mesh) {
  const std::size_t width = mesh.influences_per_vertex;
  const std::size_t kept = std::min<std::size_t>(width, max_influences);
  WeightChanges changes{.mesh = &mesh, .per_vertex = width};
  std::vector<Influence> result;
  result.reserve(kept * mesh.positions.size());
  for (std::size_t first = 0; first < mesh.influences.size(); first += width) {
    const std::span<Influence> all = std::span(mesh.influences).subspan(first, width);
    std::ranges::sort(all, [](const Influence& a, const Influence& b) {
      return a.weight != b.weight ? a.weight > b.weight : a.bone < b.bone;
    });
    const double old_sum = total_weight(all);
    const double new_sum = total_weight(all.first(kept));
    for (const Influence& influence : all.first(kept)) {
      result.push_back({influence.bone, from_glm(influence.weight / new_sum)});
    }
    if (kept == width || all[kept].weight == 0) {
      continue;
    }
    changes.vertices.push_back(static_cast<std::uint32_t>(first / width));
    for (std::size_t slot = 0; slot < width; ++slot) {
      const double factor = (slot < kept ? 1 / new_sum : 0) - 1 / old_sum;
      changes.differences.push_back({all[slot].bone, from_glm(all[slot].weight * factor)});
    }
  }
  mesh.influences = std::move(result);
  mesh.influences_per_vertex = static_cast<std::uint32_t>(kept);
  return changes;
}

double farthest_move(const WeightChanges& changes, std::span<const glm::dmat4> model) {
  const std::vector<glm::dmat4> palette = palette_of(*changes.mesh, model);
  double farthest = 0;
  for (std::size_t entry = 0; entry < changes.vertices.size(); ++entry) {
    const glm::dvec4 position(to_glm(changes.mesh->positions[changes.vertices[entry]]), 1);
    glm::dvec3 move(0);
    for (const Influence& difference :
         std::span(changes.differences).subspan(entry * changes.per_vertex, changes.per_vertex)) {
      move += glm::dvec3(palette[difference.bone] * position) * to_glm(difference.weight);
    }
    farthest = std::max(farthest, glm::length(move));
  }
  return farthest;
}

double farthest_move(std::span<const WeightChanges> meshes, const RawCharacter& character) {
  double farthest = 0;
  const auto measure = [&](const SourcePose& pose) {
    const std::vector<glm::dmat4> model = model_matrices(character.joints, pose);
    for (const WeightChanges& changes : meshes) {
      farthest = std::max(farthest, farthest_move(changes, model));
    }
  };
  const SourcePose rest = rest_pose(character);
  measure(rest);

  // The clips share a budget of poses, so that a large library of them stays quick.
  constexpr std::size_t kPoseBudget = 128;
  for (const RawClip& clip : character.clips) {
    const auto steps = std::clamp<std::size_t>(kPoseBudget / character.clips.size(), 3, 32);
    SourcePose pose = rest;
    for (std::size_t step = 0; step <= steps; ++step) {
      const double fraction = static_cast<double>(step) / static_cast<double>(steps);
      apply_clip(clip, clip.duration_seconds * fraction, Side::kAfter, pose);
      measure(pose);
    }
  }
  return farthest;
}

}  // namespace

double limit_influences(std::uint32_t max_influences, RawCharacter& character) {
  if (max_influences == 0) {
    throw Error("a vertex must keep at least one influence");
  }
  std::vector<WeightChanges> changed;
  for (RawMesh& mesh : character.meshes) {
    WeightChanges changes = keep_heaviest(max_influences, mesh);
    if (!changes.vertices.empty()) {
      changed.push_back(std::move(changes));
    }
  }
  return changed.empty() ? 0 : farthest_move(changed, character);
}

}  // namespace osteon
