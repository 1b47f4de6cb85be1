// The GLB container: a binary chunk, and the views and accessors that describe it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/json_writer.hpp"

namespace osteon::cli {

enum class GlbTarget : std::uint16_t { kNone = 0, kVertices = 34962, kIndices = 34963 };

/// Each `add_` gives the index of what it added, and throws an Error on a number that is not finite
/// or if the file would pass 4 GB. A `width` is the numbers in one element: 1 to 4, or 16.
class GlbFile {
 public:
  std::uint32_t add_view(std::span<const std::byte> bytes, GlbTarget target = GlbTarget::kNone);
  std::uint32_t add_floats(std::span<const float> numbers, std::size_t width,
                           GlbTarget target = GlbTarget::kNone);
  std::uint32_t add_indices(std::span<const std::uint32_t> indices);
  /// Four joints a vertex.
  std::uint32_t add_joints(std::span<const std::uint16_t> joints);
  /// Three floats a vertex, stored without the vertices whose floats are all zero.
  std::uint32_t add_deltas(std::span<const float> numbers);

  /// Writes the document's accessors, views and buffer.
  void describe(JsonWriter& json) const;
  [[nodiscard]] std::string finish(std::string json) const;

 private:
  struct View {
    std::size_t offset, size;
    GlbTarget target;
  };
  struct Sparse {
    std::size_t count;
    std::uint32_t indices, values;
  };
  struct Accessor {
    int component_type;
    std::size_t width, count;
    std::optional<std::uint32_t> view{};
    std::optional<Sparse> sparse{};
    std::vector<float> min{}, max{};
  };

  static Accessor measure(std::span<const float> numbers, std::size_t width);
  static void describe(const Accessor& accessor, JsonWriter& json);
  std::uint32_t add(Accessor accessor);

  std::string binary_;
  std::vector<View> views_;
  std::vector<Accessor> accessors_;
};

/// Writes an array of numbers.
template <class T>
void write_list(const std::vector<T>& numbers, JsonWriter& json) {
  json.array([&] {
    for (const T number : numbers) {
      json.value(number);
    }
  });
}

/// Writes a member that is an array of objects, unless it would be empty, which glTF forbids.
void write_objects(std::string_view name, std::size_t count, JsonWriter& json,
                   const auto& write_members) {
  if (count > 0) {
    json.key(name).objects(static_cast<std::uint32_t>(count), write_members);
  }
}

}  // namespace osteon::cli
