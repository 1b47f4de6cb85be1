// The tree of nodes that an FBX file is, whether binary or ASCII. It points into the file's bytes.
// Whatever reads a value throws an Error if it is absent, of another kind, or not finite.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace osteon::fbx {

struct Value {
  enum class Kind : std::uint8_t {
    kInteger,
    kReal,
    kText,       ///< Also raw bytes, and an ASCII file's bare words. ASCII has bytes as base64.
    kTextArray,  ///< `bytes` lists `integer` numbers with commas between.
    kArray,      ///< `bytes` holds `integer` elements.
    kZlibArray,
  };
  Kind kind = Kind::kInteger;
  char element = 0;  ///< The binary type code of an array, or 'C' for a character.
  std::int64_t integer = 0;
  double real = 0;  ///< Set for integers too.
  std::string_view bytes{};

  [[nodiscard]] bool is_number() const { return kind == Kind::kInteger || kind == Kind::kReal; }
  [[nodiscard]] bool is_text() const { return kind == Kind::kText; }
};

struct Node {
  std::string_view name{};
  std::vector<Value> values{};
  std::vector<Node> children{};

  /// The first child of that name, or null.
  [[nodiscard]] const Node* find(std::string_view child) const;

  [[nodiscard]] double number(std::size_t index = 0) const;
  [[nodiscard]] std::int64_t integer(std::size_t index = 0) const;
  /// Empty if that value is absent or is not text.
  [[nodiscard]] std::string_view text(std::size_t index = 0) const;
  /// Decodes the node's array, or its list of numbers as FBX 6 has it, anew on each call.
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] std::vector<std::int32_t> integers() const;
  /// Lets through what is not finite, for arrays that keep bit fields in floats.
  [[nodiscard]] std::vector<double> unchecked_numbers() const;

  /// As above for the first child of that name; empty if there is none.
  [[nodiscard]] std::string_view text_of(std::string_view child) const;
  [[nodiscard]] std::vector<double> numbers_of(std::string_view child) const;
  [[nodiscard]] std::vector<std::int32_t> integers_of(std::string_view child) const;
};

struct Document {
  Node root{};
  std::uint32_t version = 0;  ///< 6100 for 6.1, 7400 for 7.4.
  bool is_binary = false;
};

Document parse_document(std::span<const std::byte> bytes);

}  // namespace osteon::fbx
