#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <glm/glm.hpp>
#include <numeric>

#include "cases/cases.hpp"
#include "cases/face_model.hpp"
#include "harness/textbook.hpp"
#include "osteon/bake.hpp"
#include "osteon/osteon.hpp"

namespace osteon::bench {
namespace {

using Words = std::vector<std::uint32_t>;

struct PlainVertex {
  Vec3 position;
  Vec3 normal;
};

/// The position and normal deltas of the targets that have a weight, with nothing between them.
Words active_deltas(const RawCharacter& face) {
  Words words;
  for (const RawMorphTarget& target : face.meshes[0].morph_targets) {
    for (const std::vector<Vec3>* deltas : {&target.position_deltas, &target.normal_deltas}) {
      if (face.channels[target.channel].rest != 0) {
        const std::size_t first = words.size();
        words.resize(first + 3 * deltas->size());
        std::memcpy(&words[first], deltas->data(), deltas->size() * sizeof(Vec3));
      }
    }
  }
  return words;
}

/// Reads `words` in that many parts at once. A processor fetches several parts faster than one.
template <std::size_t kParts>
std::uint32_t sum_of(const Words& words) {
  constexpr std::size_t kLine = 16;
  const std::size_t part_size = words.size() / (kParts * kLine) * kLine;
  std::array<std::uint32_t, kLine> sums{};
  for (std::size_t first = 0; first < part_size; first += kLine) {
    for (std::size_t part = 0; part < kParts; ++part) {
      for (std::size_t i = 0; i < kLine; ++i) {
        sums[i] += words[part * part_size + first + i];
      }
    }
  }
  const std::uint32_t rest =
      std::accumulate(words.data() + kParts * part_size, words.data() + words.size(), 0U);
  return std::accumulate(sums.begin(), sums.end(), rest);
}

glm::dvec3 to_glm(const Vec3& v) { return {v.x, v.y, v.z}; }

/// Compares with the source mesh, morphed and skinned in double precision.
bool is_right(const RawCharacter& face, const Character& character, const Mesh& baked,
              const std::vector<PlainVertex>& skinned) {
  const RawMesh& mesh = face.meshes[0];
  std::vector<std::array<glm::dvec3, 2>> morphed;
  morphed.reserve(mesh.positions.size());
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    morphed.push_back({to_glm(mesh.positions[vertex]), to_glm(mesh.normals[vertex])});
  }
  for (const RawMorphTarget& target : mesh.morph_targets) {
    const double weight = face.channels[target.channel].rest;
    for (std::size_t i = 0; i < target.vertices.size(); ++i) {
      morphed[target.vertices[i]][0] += weight * to_glm(target.position_deltas[i]);
      morphed[target.vertices[i]][1] += weight * to_glm(target.normal_deltas[i]);
    }
  }
  const std::vector<glm::mat4> palette = textbook::to_glm(character.palette());
  std::vector<Influence> influences(baked.max_influences());
  for (std::uint32_t vertex = 0; vertex < baked.vertex_count(); ++vertex) {
    baked.influences(vertex, influences);
    glm::dmat4 matrix(0);
    for (const auto [bone, weight] : influences) {
      matrix += glm::dmat4(palette[bone]) * double{weight};
    }
    const auto& [position, normal] = morphed[baked.source_vertices()[vertex]];
    const glm::dvec3 unit =
        glm::normalize(glm::transpose(glm::inverse(glm::dmat3(matrix))) * normal);
    const glm::dvec3 moved(matrix * glm::dvec4(position, 1));
    const bool is_near = glm::distance(moved, to_glm(skinned[vertex].position)) < 1e-6 &&
                         glm::distance(unit, to_glm(skinned[vertex].normal)) < 1e-5;
    if (!is_near) {
      return false;
    }
  }
  return true;
}

/// With `is_cold`, the rest of a frame has pushed the face out of the cache before each turn.
void time_face(bool is_cold, Case& bench) {
  const RawCharacter face = make_face();
  const Buffer file = bake(face);
  const Asset asset = value_or_throw(Asset::open(file.bytes()));
  const Character character = value_or_throw(Character::create(asset));
  const Mesh mesh = asset.mesh(0);
  std::vector<PlainVertex> vertices(mesh.vertex_count());
  const SkinOutput output{{&vertices[0].position, vertices.size(), sizeof(PlainVertex)},
                          {&vertices[0].normal, vertices.size(), sizeof(PlainVertex)}};
  const Words deltas = active_deltas(face);
  const Words other_work(is_cold ? 64 << 20 : 0, 1);
  std::uint32_t sums[3] = {};

  std::vector<Contender> contenders = {
      {"floor", [&] { sums[0] = sum_of<4>(deltas); }},
      {"osteon", [&] { throw_if_failed(character.skin(0, output)); }},
      {"one_stream", [&] { sums[1] = sum_of<1>(deltas); }},
      {"no_morphs", [&] { throw_if_failed(skin(mesh, character.palette(), {}, output)); }}};
  const std::function<void()> evict = [&] { sums[2] = sum_of<4>(other_work); };
  for (Contender& each : contenders) {
    each.prepare = is_cold ? evict : each.run;
  }
  bench.time(30, contenders);
  bench.label(fmt::format("{:.1f} MB of active deltas in a file of {:.1f}",
                          static_cast<double>(deltas.size() * sizeof(float)) / 1e6,
                          static_cast<double>(file.bytes().size()) / 1e6));
  throw_if_failed(character.skin(0, output));
  require_agreement(is_right(face, character, mesh, vertices), "a vertex");
  require_agreement(sums[0] == sums[1] && sums[2] == other_work.size(), "a sum");
}

}  // namespace

void add_face_cases(Suite& suite) {
  suite.add("face/cold", [](Case& bench) { time_face(true, bench); });
  suite.add("face/warm", [](Case& bench) { time_face(false, bench); });
}

}  // namespace osteon::bench
