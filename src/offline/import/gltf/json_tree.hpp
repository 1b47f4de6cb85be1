// Parsed JSON, in a read-only form that is quicker to build and free than nlohmann::json.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <string_view>

namespace osteon::gltf {

struct JsonValue {
  enum class Kind : std::uint8_t { kNull, kFlag, kNumber, kText, kArray, kObject };

  Kind kind = Kind::kNull;
  std::string_view key{};  ///< Its name, if its parent is an object.
  double number = 0;       ///< Also a flag, as 0 or 1.
  std::string_view text{};
  std::span<const JsonValue> children{};  ///< An object's are sorted by key.
};

class JsonTree {
 public:
  /// `text` must outlive the tree. Throws an Error if it is malformed or too deeply nested.
  explicit JsonTree(std::string_view text);

  const JsonValue& root() const { return root_; }

 private:
  std::pmr::monotonic_buffer_resource arena_;
  JsonValue root_;
};

}  // namespace osteon::gltf
