#include "cases/face_model.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <utility>

#include "osteon/vector_math.hpp"

namespace osteon::bench {
namespace {

constexpr std::uint32_t kColumns = 300;
constexpr std::uint32_t kRows = 200;
constexpr std::uint32_t kJointColumns = 31;
constexpr std::uint32_t kJointRows = 28;
constexpr std::uint32_t kInfluences = 4;
constexpr std::uint32_t kTargets = 700;
constexpr std::uint32_t kActiveTargets = 252;
constexpr float kHeadRadius = 0.1F;

/// The same numbers on every platform, which the standard's distributions do not give.
class Random {
 public:
  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine_() >> 8) / (1 << 24);
  }
  Vec3 vector(float most) {
    return {between(-most, most), between(-most, most), between(-most, most)};
  }

 private:
  std::mt19937 engine_{1};  // NOLINT(bugprone-random-generator-seed): every run times one face.
};

/// A place on the face is a column and a row of its grid of vertices.
Vec2 place_of(std::uint32_t vertex) {
  const std::uint32_t row = vertex / kColumns;
  return {static_cast<float>(vertex % kColumns), static_cast<float>(row)};
}

float squared_distance(Vec2 a, Vec2 b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

Vec3 normal_at(Vec2 place) {
  const float around = (place.x - 0.5F * kColumns) / 100;
  const float up = (place.y - 0.5F * kRows) / 100;
  return {std::sin(around) * std::cos(up), std::sin(up), std::cos(around) * std::cos(up)};
}

/// Returns the place of each bone.
std::vector<Vec2> add_joints(Random& random, RawCharacter& face, RawMesh& mesh) {
  face.joints = {{"neck", kNoJoint}, {"head", 0}};
  std::vector<Vec2> places;
  for (std::uint32_t row = 0; row < kJointRows; ++row) {
    for (std::uint32_t column = 0; column < kJointColumns; ++column) {
      places.push_back(
          {(static_cast<float>(column) + random.between(0, 1)) * kColumns / kJointColumns,
           (static_cast<float>(row) + random.between(0, 1)) * kRows / kJointRows});
      const Vec3 at = normal_at(places.back()) * kHeadRadius;
      const Vec3 turn = random.vector(0.05F);
      mesh.bones.push_back({static_cast<JointIndex>(face.joints.size()),
                            {{{1, 0, 0, -at.x}, {0, 1, 0, -at.y}, {0, 0, 1, -at.z}}}});
      face.joints.push_back(
          {"skin " + std::to_string(places.size()),
           1,
           {at + random.vector(0.001F), {turn.x, turn.y, turn.z, std::sqrt(1 - dot(turn, turn))}}});
    }
  }
  return places;
}

void add_vertices(const std::vector<Vec2>& bones, RawMesh& mesh) {
  std::vector<Influence> all(bones.size());
  for (std::uint32_t vertex = 0; vertex < kColumns * kRows; ++vertex) {
    const Vec2 place = place_of(vertex);
    mesh.normals.push_back(normal_at(place));
    mesh.positions.push_back(mesh.normals.back() * kHeadRadius);
    for (std::uint32_t bone = 0; bone < bones.size(); ++bone) {
      all[bone] = {bone, 1 / (1 + squared_distance(place, bones[bone]))};
    }
    std::ranges::partial_sort(all, all.begin() + kInfluences, std::greater(), &Influence::weight);
    mesh.influences.insert(mesh.influences.end(), all.begin(), all.begin() + kInfluences);
    if (vertex % kColumns > 0 && vertex >= kColumns) {
      const std::uint32_t below = vertex - kColumns;
      mesh.indices.insert(mesh.indices.end(),
                          {below - 1, below, vertex, below - 1, vertex, vertex - 1});
    }
  }
}

RawMorphTarget make_target(Random& random, ChannelIndex channel) {
  RawMorphTarget target{.name = "shape " + std::to_string(channel), .channel = channel};
  const Vec2 centre = {random.between(0, kColumns), random.between(0, kRows)};
  const float radius = random.between(15, 45);
  const Vec3 push = random.vector(0.002F);
  const Vec3 tilt = random.vector(0.05F);
  for (std::uint32_t vertex = 0; vertex < kColumns * kRows; ++vertex) {
    const float share = 1 - squared_distance(place_of(vertex), centre) / (radius * radius);
    if (share > 0) {
      target.vertices.push_back(vertex);
      target.position_deltas.push_back(push * share);
      target.normal_deltas.push_back(tilt * share);
    }
  }
  return target;
}

}  // namespace

RawCharacter make_face() {
  Random random;
  RawCharacter face;
  RawMesh mesh{.name = "face", .influences_per_vertex = kInfluences};
  add_vertices(add_joints(random, face, mesh), mesh);
  std::uint32_t to_activate = kActiveTargets;
  for (std::uint32_t index = 0; index < kTargets; ++index) {
    mesh.morph_targets.push_back(make_target(random, static_cast<ChannelIndex>(index)));
    const bool is_active = random.between(0, 1) * static_cast<float>(kTargets - index) <
                           static_cast<float>(to_activate);
    to_activate -= is_active ? 1 : 0;
    face.channels.push_back(
        {mesh.morph_targets.back().name, is_active ? random.between(0.1F, 1) : 0});
  }
  face.meshes.push_back(std::move(mesh));
  return face;
}

}  // namespace osteon::bench
