// The vertex buffers that both libraries skin into.
#pragma once

#include <cstddef>
#include <vector>

#include "osteon/asset.hpp"

namespace osteon::bench {

struct PlainVertex {
  Vec3 position;
  Vec3 normal;
};

/// An engine's vertex.
struct GameVertex {
  Vec3 position{};
  Vec3 normal{};
  Vec4 tangent{};
  Vec2 uv{};
};
static_assert(sizeof(GameVertex) == 48);

/// The interleaved vertices of several characters. Each mesh starts on a cache line.
class VertexBuffer {
 public:
  VertexBuffer(const Asset& asset, std::size_t characters, bool is_game);

  [[nodiscard]] bool is_game() const { return stride_ == sizeof(GameVertex); }
  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] std::size_t per_character() const { return starts_.back(); }
  /// The vertices from the first character's `mesh` to the end of the buffer.
  [[nodiscard]] std::size_t count_from(std::size_t mesh) const { return count_ - starts_[mesh]; }

  std::byte* at(std::size_t character, std::size_t mesh, std::size_t vertex = 0) {
    return reinterpret_cast<std::byte*>(lines_.data()) +
           (character * per_character() + starts_[mesh] + vertex) * stride_;
  }
  /// What a PlainVertex lacks is zero.
  GameVertex get(std::size_t character, std::size_t mesh, std::size_t vertex);
  /// Sets a vertex in every character.
  void fill(std::size_t mesh, std::size_t vertex, const GameVertex& value);

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };

  std::size_t stride_;
  std::size_t count_;
  std::vector<std::size_t> starts_{0};
  std::vector<Line> lines_;
};

/// A vertex of `mesh` before skinning.
GameVertex bind_vertex(const Mesh& mesh, std::uint32_t index);

}  // namespace osteon::bench
