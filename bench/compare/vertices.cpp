#include "compare/vertices.hpp"

#include <cstring>

namespace osteon::bench {

VertexBuffer::VertexBuffer(const Asset& asset, std::size_t characters, bool is_game)
    : stride_(is_game ? sizeof(GameVertex) : sizeof(PlainVertex)) {
  // Eight vertices of either kind are whole lines.
  for (std::uint32_t mesh = 0; mesh < asset.mesh_count(); ++mesh) {
    starts_.push_back(starts_.back() + (std::size_t{asset.mesh(mesh).vertex_count()} + 7) / 8 * 8);
  }
  count_ = characters * per_character();
  lines_.resize(count_ * stride_ / sizeof(Line) + 1);
}

GameVertex VertexBuffer::get(std::size_t character, std::size_t mesh, std::size_t vertex) {
  GameVertex value{};
  std::memcpy(static_cast<void*>(&value), at(character, mesh, vertex), stride_);
  return value;
}

void VertexBuffer::fill(std::size_t mesh, std::size_t vertex, const GameVertex& value) {
  for (std::size_t character = 0; character * per_character() < count_; ++character) {
    std::memcpy(at(character, mesh, vertex), &value, stride_);
  }
}

GameVertex bind_vertex(const Mesh& mesh, std::uint32_t index) {
  const Vertex vertex = mesh.vertex(index);
  return {vertex.position, vertex.normal, vertex.tangent,
          mesh.uv_set_count() > 0 ? mesh.uvs(0)[index] : Vec2{}};
}

}  // namespace osteon::bench
