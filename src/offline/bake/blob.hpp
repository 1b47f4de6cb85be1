// Builds the bytes of one section: a header, then the arrays that it points to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "osteon/error.hpp"
#include "runtime/format/format.hpp"

namespace osteon {

using Bytes = std::vector<std::byte>;

constexpr std::size_t round_up(std::size_t size, std::size_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

/// The header and the values must have no padding, or the bytes would differ from run to run.
template <class Header>
class Blob {
 public:
  Header header{};

  /// Appends `values`, and points `array`, a member of `header`, at them.
  template <class T>
  void put(format::Array<T>& array, std::type_identity_t<std::span<const T>> values,
           std::size_t alignment = alignof(T)) {
    const std::size_t first = round_up(bytes_.size(), alignment);
    if (first + values.size_bytes() > std::numeric_limits<std::uint32_t>::max()) {
      throw Error("a clip, mesh or image is larger than 4 GiB");
    }
    const auto position =
        reinterpret_cast<std::uintptr_t>(&array) - reinterpret_cast<std::uintptr_t>(&header);
    array.offset = static_cast<std::uint32_t>(first - position);
    array.count = static_cast<std::uint32_t>(values.size());
    bytes_.resize(first + values.size_bytes());
    if (!values.empty()) {
      std::memcpy(&bytes_[first], values.data(), values.size_bytes());
    }
  }

  /// Appends the `name` of each item.
  template <class Items, class Name = decltype(&Items::value_type::name)>
  void put_names(format::Names& names, const Items& items, Name name = &Items::value_type::name) {
    std::string letters;
    std::vector<std::uint32_t> ends;
    for (const auto& item : items) {
      letters += std::invoke(name, item);
      ends.push_back(static_cast<std::uint32_t>(letters.size()));
    }
    put(names.text, letters);
    put(names.ends, ends);
  }

  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  [[nodiscard]] Bytes finish() && {
    std::memcpy(bytes_.data(), &header, sizeof(Header));
    return std::move(bytes_);
  }

 private:
  Bytes bytes_ = Bytes(sizeof(Header));
};

}  // namespace osteon
