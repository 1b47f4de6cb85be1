#include <fmt/format.h>
#include <zlib.h>

#include <cstring>
#include <string>

#include "offline/import/fbx/syntax/syntax.hpp"
#include "osteon/error.hpp"

namespace osteon::fbx {
namespace {

/// Deflate cannot shrink anything further.
constexpr std::uint64_t kMaxCompression = 1032;
constexpr std::uint64_t kMaxArrayElements = 1U << 28U;

std::size_t element_size(char type) {
  switch (type) {
    case 'b':
    case 'c':
      return 1;
    case 'i':
    case 'f':
      return 4;
    case 'l':
    case 'd':
      return 8;
    default:
      fail_damaged("a value is of an unknown type");
  }
}

template <class T>
std::vector<double> widen(std::string_view bytes) {
  std::vector<double> result(bytes.size() / sizeof(T));
  for (std::size_t i = 0; i < result.size(); ++i) {
    T element{};
    std::memcpy(&element, bytes.data() + i * sizeof(T), sizeof(T));
    result[i] = static_cast<double>(element);
  }
  return result;
}

class BinaryParser {
 public:
  explicit BinaryParser(std::string_view bytes) : bytes_(bytes) {}

  Document parse() {
    take(22);
    if (read<std::uint8_t>() != 0) {
      throw Error("big-endian FBX files are not supported; export it again");
    }
    Document document{.version = read<std::uint32_t>(), .is_binary = true};
    wide_ = document.version >= 7500;
    read_children(bytes_.size(), 0, document.root);
    return document;
  }

 private:
  std::string_view take(std::uint64_t size) {
    if (size > bytes_.size() - at_) {
      fail_damaged("its data runs past its end");
    }
    at_ += size;
    return bytes_.substr(at_ - size, size);
  }

  template <class T>
  T read() {
    T value{};
    const std::string_view bytes = take(sizeof(T));
    std::memcpy(&value, bytes.data(), bytes.size());
    return value;
  }

  std::uint64_t read_size() { return wide_ ? read<std::uint64_t>() : read<std::uint32_t>(); }

  static Value integer(std::int64_t value, char type = 0) {
    return {.element = type, .integer = value, .real = static_cast<double>(value)};
  }

  Value read_array(char type) {
    const std::uint64_t element = element_size(type);
    const auto count = read<std::uint32_t>();
    const auto encoding = read<std::uint32_t>();
    const std::string_view data = take(read<std::uint32_t>());
    const bool is_packed = encoding == 1;
    if (encoding > 1 || count * element > data.size() * (is_packed ? kMaxCompression : 1)) {
      fail_damaged("an array is shorter than it claims");
    }
    if (count > kMaxArrayElements) {
      throw Error(fmt::format("an array has more than the limit of {} numbers", kMaxArrayElements));
    }
    return {.kind = is_packed ? Value::Kind::kZlibArray : Value::Kind::kArray,
            .element = type,
            .integer = count,
            .bytes = is_packed ? data : data.substr(0, count * element)};
  }

  Value read_value() {
    switch (const char type = read<char>()) {
      case 'C':
        return integer(read<std::uint8_t>(), type);
      case 'B':
      case 'Z':
        return integer(read<std::uint8_t>());
      case 'Y':
        return integer(read<std::int16_t>());
      case 'I':
        return integer(read<std::int32_t>());
      case 'L':
        return integer(read<std::int64_t>());
      case 'F':
        return {.kind = Value::Kind::kReal, .real = static_cast<double>(read<float>())};
      case 'D':
        return {.kind = Value::Kind::kReal, .real = read<double>()};
      case 'R':
      case 'S':
        return {.kind = Value::Kind::kText, .bytes = take(read<std::uint32_t>())};
      default:
        return read_array(type);
    }
  }

  /// Stops at `end`, or after the record of zeros that closes a list. The outermost list needs that
  /// record, or a file that was cut between two sections would pass for whole.
  void read_children(std::uint64_t end, int depth, Node& parent) {
    if (depth > kMaxNesting) {
      fail_damaged("its nodes nest too deeply");
    }
    while (depth == 0 || at_ < end) {
      const std::uint64_t node_end = read_size();
      const std::uint64_t value_count = read_size();
      const std::uint64_t value_bytes = read_size();
      const std::string_view name = take(read<std::uint8_t>());
      if (node_end == 0) {
        return;
      }
      if (node_end > end || node_end < at_ || value_bytes > node_end - at_ ||
          value_count > value_bytes / 2) {
        fail_damaged("its data runs past its end");
      }
      const std::uint64_t values_end = at_ + value_bytes;
      Node& node = parent.children.emplace_back(Node{.name = name});
      node.values.resize(value_count);
      for (Value& value : node.values) {
        value = read_value();
      }
      skip_to(values_end);
      read_children(node_end, depth + 1, node);
      skip_to(node_end);
    }
  }

  void skip_to(std::uint64_t offset) {
    if (at_ > offset) {
      fail_damaged("a node is longer than it claims");
    }
    at_ = offset;
  }

  std::string_view bytes_;
  std::size_t at_ = 0;
  bool wide_ = false;
};

}  // namespace

Document parse_binary(std::string_view bytes) { return BinaryParser(bytes).parse(); }

std::vector<double> decode_binary_array(const Value& array) {
  std::string_view bytes = array.bytes;
  std::string unpacked;
  if (array.kind == Value::Kind::kZlibArray) {
    unpacked.resize(static_cast<std::size_t>(array.integer) * element_size(array.element));
    auto size = static_cast<uLongf>(unpacked.size());
    if (size > 0 && (uncompress(reinterpret_cast<Bytef*>(unpacked.data()), &size,
                                reinterpret_cast<const Bytef*>(bytes.data()),
                                static_cast<uLong>(bytes.size())) != Z_OK ||
                     size != unpacked.size())) {
      fail_damaged("a compressed array cannot be unpacked");
    }
    bytes = unpacked;
  }
  switch (array.element) {
    case 'i':
      return widen<std::int32_t>(bytes);
    case 'l':
      return widen<std::int64_t>(bytes);
    case 'f':
      return widen<float>(bytes);
    case 'd':
      return widen<double>(bytes);
    default:
      return widen<std::uint8_t>(bytes);
  }
}

}  // namespace osteon::fbx
