#include "offline/edit/influences.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "offline/raw/influences.hpp"
#include "offline/raw/source_pose.hpp"
#include "osteon/edit.hpp"

namespace osteon {
namespace {

/// Orders a vertex's influences by weight, and makes them sum to 1.
void normalize_weights(std::span<Influence> influences) {
  std::ranges::sort(influences, [](const Influence& a, const Influence& b) {
    return a.weight != b.weight ? a.weight > b.weight : a.bone < b.bone;
  });
  double sum = 0;
  for (const Influence& influence : influences) {
    sum += influence.weight;
  }
  for (Influence& influence : influences) {
    influence.weight = from_glm(influence.weight / sum);
  }
}

std::span<Influence> slots_of(RawMesh& mesh, std::size_t vertex) {
  return std::span(mesh.influences)
      .subspan(vertex * mesh.influences_per_vertex, mesh.influences_per_vertex);
}

/// A vertex that is to lose its lightest bones.
struct Reduction {
  std::size_t vertex = 0;
  std::vector<Influence> kept{};
  double lost_weight = 0;
  double reach = 0;  ///< To the farthest of its joints, at rest.
  double move = 0;   ///< The farthest that the loss has been seen to move it.
  /// For each two kept bones, the sum over poses of the dot product of their misses.
  std::vector<double> products{};
};

struct MeshReduction {
  RawMesh* mesh = nullptr;
  std::vector<Reduction> vertices{};
};

/// Normalises every vertex, and lists those that have more than `most` bones.
MeshReduction plan_reduction(std::size_t most, std::span<const glm::dmat4> rest, RawMesh& mesh) {
  MeshReduction plan{&mesh};
  const std::vector<glm::dmat4> palette = palette_of(mesh, rest);
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const std::span<Influence> all = slots_of(mesh, vertex);
    normalize_weights(all);
    if (all.size() <= most || all[most].weight == 0) {
      continue;
    }
    Reduction reduction{vertex, {all.begin(), all.begin() + static_cast<std::ptrdiff_t>(most)}};
    normalize_weights(reduction.kept);
    for (std::size_t slot = 0; slot < all.size() && all[slot].weight > 0; ++slot) {
      const glm::dvec3 place =
          transform_point(palette[all[slot].bone], to_glm(mesh.positions[vertex]));
      const glm::dvec3 joint = rest[mesh.bones[all[slot].bone].joint][3];
      reduction.reach = std::max(reduction.reach, glm::distance(place, joint));
      reduction.lost_weight += slot < most ? 0 : all[slot].weight;
    }
    plan.vertices.push_back(std::move(reduction));
  }
  return plan;
}

/// How far each kept bone alone would put a vertex from its true place.
using Misses = std::span<const glm::dvec3>;

/// Visits each vertex at rest and at times spread over the clips. Returns the number of poses.
std::size_t for_each_pose(const RawCharacter& rig, std::span<MeshReduction> plans,
                          const std::function<void(Reduction&, Misses)>& visit) {
  if (std::ranges::all_of(plans, [](const MeshReduction& plan) { return plan.vertices.empty(); })) {
    return 0;
  }
  std::size_t count = 0;
  std::vector<glm::dvec3> misses;
  const auto visit_all = [&](const SourcePose& pose) {
    const std::vector<glm::dmat4> model = model_matrices(rig.joints, pose);
    for (auto& [mesh, vertices] : plans) {
      const std::vector<glm::dmat4> palette = palette_of(*mesh, model);
      for (Reduction& reduction : vertices) {
        const glm::dvec3 position = to_glm(mesh->positions[reduction.vertex]);
        glm::dvec3 truth(0);
        for (const auto [bone, weight] : influences_of(*mesh, reduction.vertex)) {
          truth += weight > 0 ? transform_point(palette[bone], position) * to_glm(weight)
                              : glm::dvec3(0);
        }
        misses.clear();
        for (const Influence& kept : reduction.kept) {
          misses.push_back(transform_point(palette[kept.bone], position) - truth);
        }
        visit(reduction, misses);
      }
    }
    ++count;
  };
  const SourcePose rest = rest_pose(rig);
  visit_all(rest);
  // The clips share a budget of poses, so that a large library of them stays quick.
  constexpr std::size_t kPoseBudget = 128;
  for (const RawClip& clip : rig.clips) {
    const auto steps = std::clamp<std::size_t>(kPoseBudget / rig.clips.size(), 3, 32);
    SourcePose pose = rest;
    for (std::size_t step = 0; step <= steps; ++step) {
      const double fraction = static_cast<double>(step) / static_cast<double>(steps);
      apply_clip(clip, clip.duration_seconds * fraction, Side::kAfter, pose);
      visit_all(pose);
    }
  }
  return count;
}

void measure_move(Reduction& reduction, Misses misses) {
  glm::dvec3 move(0);
  for (std::size_t slot = 0; slot < misses.size(); ++slot) {
    move += misses[slot] * to_glm(reduction.kept[slot].weight);
  }
  reduction.move = std::max(reduction.move, glm::length(move));
}

void add_products(Reduction& reduction, Misses misses) {
  reduction.products.resize(misses.size() * misses.size());
  for (std::size_t entry = 0; entry < reduction.products.size(); ++entry) {
    reduction.products[entry] +=
        glm::dot(misses[entry / misses.size()], misses[entry % misses.size()]);
  }
}

/// Least squares with weights that are not negative and sum to 1, by trading weight between each
/// two bones in turn. Where the poses say little, a weight stays near its own.
void refit(std::size_t pose_count, Reduction& reduction) {
  constexpr int kSweeps = 50;
  constexpr double kUnseenTurn = 0.01;  // Radians.
  const std::size_t count = reduction.kept.size();
  const double stiffness =
      static_cast<double>(pose_count) * std::pow(kUnseenTurn * reduction.reach, 2);
  const auto product = [&](std::size_t a, std::size_t b) {
    return reduction.products[a * count + b];
  };
  std::vector<double> weights(count);
  std::ranges::transform(reduction.kept, weights.begin(), &Influence::weight);
  const auto slope = [&](std::size_t slot) {
    double sum = stiffness * (weights[slot] - reduction.kept[slot].weight);
    for (std::size_t other = 0; other < count; ++other) {
      sum += product(slot, other) * weights[other];
    }
    return sum;
  };
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (std::size_t a = 0; a < count; ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const double bend = product(a, a) + product(b, b) - 2 * product(a, b) + 2 * stiffness;
        const double trade =
            bend > 0 ? std::clamp((slope(b) - slope(a)) / bend, -weights[a], weights[b]) : 0;
        weights[a] += trade;
        weights[b] -= trade;
      }
    }
  }
  for (std::size_t slot = 0; slot < count; ++slot) {
    reduction.kept[slot].weight = from_glm(weights[slot]);
  }
  normalize_weights(reduction.kept);
}

/// Returns the farthest move.
double apply_reductions(std::span<const MeshReduction> plans) {
  double farthest = 0;
  for (const auto& [mesh, vertices] : plans) {
    for (const Reduction& reduction : vertices) {
      const std::span<Influence> slots = slots_of(*mesh, reduction.vertex);
      std::fill(std::ranges::copy(reduction.kept, slots.begin()).out, slots.end(), Influence{});
      farthest = std::max(farthest, reduction.move);
    }
  }
  return farthest;
}

std::vector<MeshReduction> plan_reductions(std::size_t most, const RawCharacter& rig,
                                           std::span<RawMesh> meshes) {
  const std::vector<glm::dmat4> rest = rest_matrices(rig.joints);
  std::vector<MeshReduction> plans;
  plans.reserve(meshes.size());
  for (RawMesh& mesh : meshes) {
    plans.push_back(plan_reduction(most, rest, mesh));
  }
  return plans;
}

}  // namespace

void narrow_influences(std::uint32_t width, RawMesh& mesh) {
  if (width >= mesh.influences_per_vertex) {
    return;
  }
  for (std::size_t slot = 0; slot < width * mesh.positions.size(); ++slot) {
    mesh.influences[slot] =
        mesh.influences[slot / width * mesh.influences_per_vertex + slot % width];
  }
  mesh.influences.resize(width * mesh.positions.size());
  mesh.influences_per_vertex = width;
}

double drop_light_influences(double tolerance, const RawCharacter& rig, std::span<RawMesh> meshes) {
  std::vector<MeshReduction> plans = plan_reductions(kFastInfluences, rig, meshes);
  const auto spare_those_that_move = [&] {
    for (MeshReduction& plan : plans) {
      std::erase_if(plan.vertices, [&](const Reduction& each) { return each.move > tolerance; });
    }
  };
  // Clips may arrive later, and half a turn of a joint carries a vertex twice its distance.
  for (MeshReduction& plan : plans) {
    for (Reduction& reduction : plan.vertices) {
      reduction.move = 2 * reduction.reach * reduction.lost_weight;
    }
  }
  spare_those_that_move();
  for_each_pose(rig, plans, measure_move);
  spare_those_that_move();
  return apply_reductions(plans);
}

double limit_influences(std::uint32_t max_influences, RawCharacter& character) {
  // A refit takes the square of the count in memory, and gains little beyond this.
  constexpr std::uint32_t kMostRefitted = 16;
  if (max_influences == 0) {
    throw Error("a vertex must keep at least one influence");
  }
  std::vector<MeshReduction> plans = plan_reductions(max_influences, character, character.meshes);
  if (max_influences <= kMostRefitted) {
    const std::size_t pose_count = for_each_pose(character, plans, add_products);
    for (MeshReduction& plan : plans) {
      for (Reduction& reduction : plan.vertices) {
        refit(pose_count, reduction);
      }
    }
  }
  for_each_pose(character, plans, measure_move);
  const double farthest = apply_reductions(plans);
  for (RawMesh& mesh : character.meshes) {
    narrow_influences(max_influences, mesh);
  }
  return farthest;
}

}  // namespace osteon
