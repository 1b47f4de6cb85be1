#include "offline/export/glb_file.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "osteon/error.hpp"

namespace osteon::glb {
namespace {

constexpr int kUnsignedByte = 5121;
constexpr int kUnsignedShort = 5123;
constexpr int kUnsignedInt = 5125;
constexpr int kFloat = 5126;

Json make_accessor(int component_type, std::size_t width, std::size_t numbers) {
  constexpr const char* kTypes[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
  return {{"componentType", component_type},
          {"type", width == 16 ? "MAT4" : kTypes[width - 1]},
          {"count", numbers / width}};
}

Json float_accessor(std::span<const float> numbers, std::size_t width) {
  std::vector<float> min(width, std::numeric_limits<float>::max());
  std::vector<float> max(width, std::numeric_limits<float>::lowest());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (!std::isfinite(numbers[i])) {
      throw Error("it holds a number that is not finite");
    }
    min[i % width] = std::min(min[i % width], numbers[i]);
    max[i % width] = std::max(max[i % width], numbers[i]);
  }
  Json accessor = make_accessor(kFloat, width, numbers.size());
  // Only key times and positions need their range.
  if (width % 2 == 1) {
    accessor["min"] = min;
    accessor["max"] = max;
  }
  return accessor;
}

std::uint32_t checked_size(std::size_t size) {
  if (size > std::numeric_limits<std::uint32_t>::max()) {
    throw Error("it needs more than the 4 GB that a GLB file can hold");
  }
  return static_cast<std::uint32_t>(size);
}

void pad(char filler, std::string& chunk) { chunk.resize((chunk.size() + 3) / 4 * 4, filler); }

std::string word(std::size_t size) {
  const std::uint32_t value = checked_size(size);
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view group = bytes.substr(first, 3);
    std::uint32_t bits = 0;
    for (std::size_t index = 0; index < 3; ++index) {
      bits = bits << 8 | (index < group.size() ? static_cast<unsigned char>(group[index]) : 0U);
    }
    for (std::size_t digit = 0; digit < 4; ++digit) {
      text += digit <= group.size() ? kDigits[bits >> (18 - 6 * digit) & 63] : '=';
    }
  }
  return text;
}

}  // namespace

std::uint32_t File::add(const std::string& list, Json item) {
  Json& items = document_[list];
  items.push_back(std::move(item));
  return static_cast<std::uint32_t>(items.size() - 1);
}

std::uint32_t File::add_view(std::span<const std::byte> bytes, Target target) {
  checked_size(binary_.size() + bytes.size());
  Json view = {{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}};
  if (target != Target::kNone) {
    view["target"] = target;
  }
  binary_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  pad('\0', binary_);
  return add("bufferViews", std::move(view));
}

std::uint32_t File::add_floats(std::span<const float> numbers, std::size_t width, Target target) {
  Json accessor = float_accessor(numbers, width);
  accessor["bufferView"] = add_view(std::as_bytes(numbers), target);
  return add("accessors", std::move(accessor));
}

std::uint32_t File::add_indices(std::span<const std::uint32_t> indices) {
  Json accessor = make_accessor(kUnsignedInt, 1, indices.size());
  accessor["bufferView"] = add_view(std::as_bytes(indices), Target::kIndices);
  return add("accessors", std::move(accessor));
}

std::uint32_t File::add_flags(std::span<const std::uint8_t> flags) {
  Json accessor = make_accessor(kUnsignedByte, 1, flags.size());
  accessor["bufferView"] = add_view(std::as_bytes(flags));
  return add("accessors", std::move(accessor));
}

std::uint32_t File::add_joints(std::span<const std::uint16_t> joints) {
  Json accessor = make_accessor(kUnsignedShort, 4, joints.size());
  accessor["bufferView"] = add_view(std::as_bytes(joints), Target::kVertices);
  return add("accessors", std::move(accessor));
}

std::uint32_t File::add_deltas(std::span<const float> numbers) {
  Json accessor = float_accessor(numbers, 3);
  std::vector<std::uint32_t> moved;
  std::vector<float> values;
  for (std::uint32_t vertex = 0; vertex < numbers.size() / 3; ++vertex) {
    const std::span<const float> delta = numbers.subspan(std::size_t{vertex} * 3, 3);
    if (delta[0] != 0 || delta[1] != 0 || delta[2] != 0) {
      moved.push_back(vertex);
      values.insert(values.end(), delta.begin(), delta.end());
    }
  }
  if (!moved.empty()) {
    Json& sparse = accessor["sparse"];
    sparse["count"] = moved.size();
    sparse["indices"]["componentType"] = kUnsignedInt;
    sparse["indices"]["bufferView"] = add_view(std::as_bytes(std::span(moved)));
    sparse["values"]["bufferView"] = add_view(std::as_bytes(std::span(values)));
  }
  return add("accessors", std::move(accessor));
}

std::vector<std::byte> File::finish(const Json& members, Form form) && {
  document_.update(members);
  if (!binary_.empty()) {
    Json buffer = {{"byteLength", binary_.size()}};
    if (form == Form::kText) {
      buffer["uri"] = "data:application/octet-stream;base64," + base64(binary_);
    }
    add("buffers", std::move(buffer));
    binary_.insert(0, word(binary_.size()).append("BIN\0", 4));
  }
  // Names come from files, and may hold any bytes.
  std::string file =
      document_.dump(form == Form::kText ? 1 : -1, ' ', false, Json::error_handler_t::replace);
  if (form == Form::kBinary) {
    pad(' ', file);
    file = "glTF" + word(2) + word(20 + file.size() + binary_.size()) + word(file.size()) + "JSON" +
           file + binary_;
  }
  const auto bytes = std::as_bytes(std::span(file));
  return {bytes.begin(), bytes.end()};
}

}  // namespace osteon::glb
