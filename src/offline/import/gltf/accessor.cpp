#include "offline/import/gltf/accessor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <type_traits>

namespace osteon::gltf {
namespace {

ComponentType component_type(Json owner) {
  const Json code = owner.required("componentType");
  const auto type = static_cast<ComponentType>(code.integer());
  if (size_of(type) == 0) {
    code.fail("is not a known type of number");
  }
  return type;
}

std::size_t component_count(Json type) {
  static constexpr std::pair<std::string_view, std::size_t> kCounts[] = {
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  for (const auto& [name, count] : kCounts) {
    if (type.text() == name) {
      return count;
    }
  }
  type.fail("is not SCALAR, VEC2, VEC3, VEC4 or MAT4");
}

/// Calls `function` with a zero of the unsigned type, or throws if `type` is not one.
template <class Function>
void with_index_type(Json owner, ComponentType type, const Function& function) {
  switch (type) {
    case ComponentType::kUint8:
      function(std::uint8_t{});
      break;
    case ComponentType::kUint16:
      function(std::uint16_t{});
      break;
    case ComponentType::kUint32:
      function(std::uint32_t{});
      break;
    default:
      owner.fail("holds indices that are not unsigned integers");
  }
}

template <class From, class To>
void convert_element(const std::byte* in, std::size_t components, bool normalized, std::byte* out) {
  for (std::size_t i = 0; i < components; ++i) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): these bytes are numbers.
    auto value = static_cast<To>(load<From>(in + i * sizeof(From)));
    if constexpr (std::is_integral_v<From> && std::is_floating_point_v<To>) {
      if (normalized) {
        value = std::max(value / static_cast<To>(std::numeric_limits<From>::max()), To{-1});
      }
    }
    std::memcpy(out + i * sizeof(To), &value, sizeof(To));
  }
}

}  // namespace

std::size_t size_of(ComponentType type) {
  switch (type) {
    case ComponentType::kInt8:
    case ComponentType::kUint8:
      return 1;
    case ComponentType::kInt16:
    case ComponentType::kUint16:
      return 2;
    case ComponentType::kUint32:
    case ComponentType::kFloat:
      return 4;
  }
  return 0;
}

Accessor::Accessor(Json index, Document& document, const PackedElements* elements)
    : document_(&document),
      json_(document.follow("accessors", index)),
      type_(elements ? elements->type : component_type(json_)),
      components_(elements ? elements->components : component_count(json_.required("type"))),
      count_(elements ? elements->count : json_.required("count").integer()),
      normalized_(json_["normalized"].flag()) {
  const std::size_t element_size = components_ * size_of(type_);
  if (elements) {
    data_ = elements->bytes.data();
    stride_ = element_size;
  } else if (const Json view = document.follow("bufferViews", json_["bufferView"])) {
    const std::size_t stride = view["byteStride"].integer();
    stride_ = stride == 0 ? element_size : stride;
    if (stride_ < element_size) {
      fail("has elements that are larger than its buffer view's stride");
    }
    data_ = locate(json_, count_, stride_, element_size);
  }
  if (const Json sparse = json_["sparse"]) {
    load_sparse(sparse);
  }
}

const std::byte* Accessor::locate(Json source, std::size_t count, std::size_t stride,
                                  std::size_t element_size) const {
  const Bytes view = document_->view(source.required("bufferView"));
  const std::uint64_t offset = source["byteOffset"].integer();
  const std::uint64_t extent = count == 0 ? 0 : std::uint64_t{count - 1} * stride + element_size;
  if (offset > view.size() || extent > view.size() - offset) {
    source.fail("runs past the end of its buffer view");
  }
  return view.data() + offset;
}

void Accessor::load_sparse(Json sparse) {
  const std::size_t count = sparse.required("count").integer();
  const std::size_t element_size = components_ * size_of(type_);
  sparse_values_ = locate(sparse.required("values"), count, element_size, element_size);
  const Json indices = sparse.required("indices");
  with_index_type(indices, component_type(indices), [&]<class Index>(Index) {
    const std::byte* const bytes = locate(indices, count, sizeof(Index), sizeof(Index));
    document_->spend(count, sizeof(std::uint32_t));
    sparse_rows_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      sparse_rows_[i] = load<Index>(bytes + i * sizeof(Index));
    }
  });
  if (count > 0 && std::ranges::max(sparse_rows_) >= count_) {
    indices.fail("refers to an element past the end of the accessor");
  }
}

void Accessor::prepare(std::size_t element_bytes, std::size_t count) const {
  const std::size_t components = element_bytes / sizeof(float);
  if (components != components_) {
    fail(fmt::format("has {} numbers an element where {} are needed", components_, components));
  }
  document_->spend(count, element_bytes);
}

template <class From, class To>
void Accessor::convert(std::optional<Rows> rows, std::byte* out) const {
  const std::size_t components = components_;
  const std::size_t out_size = components * sizeof(To);
  const std::size_t count = rows ? rows->size() : count_;
  const bool is_whole = count == count_;
  if (count == 0) {
    return;
  }
  if (!data_) {
    std::memset(out, 0, count * out_size);
  } else if (std::is_same_v<From, To> && is_whole && stride_ == out_size) {
    std::memcpy(out, data_, count * out_size);
  } else {
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t row = is_whole ? i : (*rows)[i];
      convert_element<From, To>(data_ + row * stride_, components, normalized_, out + i * out_size);
    }
  }
  for (std::size_t i = 0; i < sparse_rows_.size(); ++i) {
    const std::uint32_t row = sparse_rows_[i];
    const std::size_t slot = is_whole ? row : std::ranges::lower_bound(*rows, row) - rows->begin();
    if (is_whole || (slot < count && (*rows)[slot] == row)) {
      convert_element<From, To>(sparse_values_ + i * components * sizeof(From), components,
                                normalized_, out + slot * out_size);
    }
  }
}

void Accessor::read_floats(std::optional<Rows> rows, std::byte* out) const {
  switch (type_) {
    case ComponentType::kFloat:
      convert<float, float>(rows, out);
      break;
    case ComponentType::kInt8:
      convert<std::int8_t, float>(rows, out);
      break;
    case ComponentType::kInt16:
      convert<std::int16_t, float>(rows, out);
      break;
    default:
      with_index_type(json_, type_, [&]<class From>(From) { convert<From, float>(rows, out); });
  }
}

std::vector<std::uint32_t> Accessor::read_indices() const {
  prepare(sizeof(std::uint32_t), count_);
  std::vector<std::uint32_t> indices(count_);
  with_index_type(json_, type_, [&]<class From>(From) {
    convert<From, std::uint32_t>({}, reinterpret_cast<std::byte*>(indices.data()));
  });
  return indices;
}

}  // namespace osteon::gltf
