// The GLB container: a binary chunk, and the views and accessors that describe it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

namespace osteon::glb {

/// Its numbers are floats, so that each is written with the fewest digits that give it back.
using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                  std::uint64_t, float>;

enum class Target : std::uint16_t { kNone = 0, kVertices = 34962, kIndices = 34963 };

/// Each `add` gives the index of what it added, and throws an Error on a number that is not finite
/// or if the file would pass 4 GB. A `width` is the numbers in one element: 1 to 4, or 16.
class File {
 public:
  enum class Form : std::uint8_t { kBinary, kText };

  /// Appends to one of the document's lists. A list exists only once it has an item, as glTF asks.
  std::uint32_t add(const std::string& list, Json item);
  std::uint32_t add_view(std::span<const std::byte> bytes, Target target = Target::kNone);
  std::uint32_t add_floats(std::span<const float> numbers, std::size_t width,
                           Target target = Target::kNone);
  std::uint32_t add_indices(std::span<const std::uint32_t> indices);
  std::uint32_t add_flags(std::span<const std::uint8_t> flags);
  /// Four joints a vertex.
  std::uint32_t add_joints(std::span<const std::uint16_t> joints);
  /// Three floats a vertex, stored without the vertices whose floats are all zero.
  std::uint32_t add_deltas(std::span<const float> numbers);

  /// `members` join the lists at the top of the document.
  [[nodiscard]] std::vector<std::byte> finish(const Json& members, Form form) &&;

 private:
  Json document_ = Json::object();
  std::string binary_;
};

}  // namespace osteon::glb
