// Reads typed arrays: strided, sparse and quantised.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "offline/import/gltf/document.hpp"

namespace osteon::gltf {

enum class ComponentType : std::uint32_t {
  kInt8 = 5120,
  kUint8 = 5121,
  kInt16 = 5122,
  kUint16 = 5123,
  kUint32 = 5125,
  kFloat = 5126,
};

/// In bytes; 0 for an unknown type.
std::size_t size_of(ComponentType type);

/// Decompressed elements, with no gaps between them.
struct PackedElements {
  ComponentType type = ComponentType::kFloat;
  std::size_t components = 0;
  std::uint32_t count = 0;
  std::vector<std::byte> bytes{};
};

/// Strictly increasing element numbers.
using Rows = std::span<const std::uint32_t>;

/// Its bounds are checked on construction. It refers to the bytes that it was made from.
class Accessor {
 public:
  /// The accessor that `index` refers to. `elements` take the place of its buffer view.
  Accessor(Json index, Document& document, const PackedElements* elements = nullptr);

  std::uint32_t count() const { return count_; }
  std::size_t components() const { return components_; }
  /// Whether every element is zero but for `sparse_rows`.
  bool is_only_sparse() const { return data_ == nullptr; }
  /// In the file's order.
  const std::vector<std::uint32_t>& sparse_rows() const { return sparse_rows_; }

  /// All elements, or else `rows`, which must be below `count`. T is a struct of floats.
  template <class T>
  std::vector<T> read(std::optional<Rows> rows = {}) const {
    const std::size_t size = rows ? rows->size() : count_;
    prepare(sizeof(T), size);
    std::vector<T> values(size);
    read_floats(rows, reinterpret_cast<std::byte*>(values.data()));
    return values;
  }
  std::vector<std::uint32_t> read_indices() const;

  [[noreturn]] void fail(std::string_view predicate) const { json_.fail(predicate); }

 private:
  const std::byte* locate(Json source, std::size_t count, std::size_t stride,
                          std::size_t element_size) const;
  void load_sparse(Json sparse);
  void prepare(std::size_t element_bytes, std::size_t count) const;
  void read_floats(std::optional<Rows> rows, std::byte* out) const;
  template <class From, class To>
  void convert(std::optional<Rows> rows, std::byte* out) const;

  Document* document_;
  Json json_;
  ComponentType type_;
  std::size_t components_;
  std::uint32_t count_;
  bool normalized_;
  const std::byte* data_ = nullptr;
  std::size_t stride_ = 0;
  std::vector<std::uint32_t> sparse_rows_;
  const std::byte* sparse_values_ = nullptr;
};

}  // namespace osteon::gltf
