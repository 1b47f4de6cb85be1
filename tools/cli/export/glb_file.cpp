#include "cli/export/glb_file.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "osteon/error.hpp"

namespace osteon::cli {
namespace {

constexpr int kUnsignedShort = 5123;
constexpr int kUnsignedInt = 5125;
constexpr int kFloat = 5126;

std::string_view type_name(std::size_t width) {
  constexpr std::string_view kNames[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
  return width == 16 ? "MAT4" : kNames[width - 1];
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

}  // namespace

std::uint32_t GlbFile::add_view(std::span<const std::byte> bytes, GlbTarget target) {
  checked_size(binary_.size() + bytes.size());
  views_.push_back({binary_.size(), bytes.size(), target});
  binary_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  pad('\0', binary_);
  return static_cast<std::uint32_t>(views_.size() - 1);
}

std::uint32_t GlbFile::add_floats(std::span<const float> numbers, std::size_t width,
                                  GlbTarget target) {
  Accessor accessor = measure(numbers, width);
  accessor.view = add_view(std::as_bytes(numbers), target);
  return add(std::move(accessor));
}

std::uint32_t GlbFile::add_indices(std::span<const std::uint32_t> indices) {
  return add(
      {kUnsignedInt, 1, indices.size(), add_view(std::as_bytes(indices), GlbTarget::kIndices)});
}

std::uint32_t GlbFile::add_joints(std::span<const std::uint16_t> joints) {
  return add({kUnsignedShort, 4, joints.size() / 4,
              add_view(std::as_bytes(joints), GlbTarget::kVertices)});
}

std::uint32_t GlbFile::add_deltas(std::span<const float> numbers) {
  Accessor accessor = measure(numbers, 3);
  std::vector<std::uint32_t> moved;
  std::vector<float> values;
  for (std::uint32_t vertex = 0; vertex < accessor.count; ++vertex) {
    const std::span<const float> delta = numbers.subspan(std::size_t{vertex} * 3, 3);
    if (delta[0] != 0 || delta[1] != 0 || delta[2] != 0) {
      moved.push_back(vertex);
      values.insert(values.end(), delta.begin(), delta.end());
    }
  }
  if (!moved.empty()) {
    accessor.sparse = Sparse{moved.size(), add_view(std::as_bytes(std::span(moved))),
                             add_view(std::as_bytes(std::span(values)))};
  }
  return add(std::move(accessor));
}

void GlbFile::describe(JsonWriter& json) const {
  write_objects("accessors", accessors_.size(), json,
                [&](std::uint32_t index) { describe(accessors_[index], json); });
  write_objects("bufferViews", views_.size(), json, [&](std::uint32_t index) {
    const View& view = views_[index];
    json.key("buffer").value(0);
    json.key("byteOffset").value(view.offset);
    json.key("byteLength").value(view.size);
    if (view.target != GlbTarget::kNone) {
      json.key("target").value(static_cast<int>(view.target));
    }
  });
  write_objects("buffers", binary_.empty() ? 0 : 1, json,
                [&](std::uint32_t /*index*/) { json.key("byteLength").value(binary_.size()); });
}

std::string GlbFile::finish(std::string json) const {
  pad(' ', json);
  const std::size_t binary_chunk = binary_.empty() ? 0 : 8 + binary_.size();
  std::string file =
      "glTF" + word(2) + word(20 + json.size() + binary_chunk) + word(json.size()) + "JSON" + json;
  if (!binary_.empty()) {
    file.append(word(binary_.size())).append("BIN\0", 4).append(binary_);
  }
  return file;
}

GlbFile::Accessor GlbFile::measure(std::span<const float> numbers, std::size_t width) {
  Accessor accessor{kFloat, width, numbers.size() / width};
  accessor.min.assign(width, std::numeric_limits<float>::max());
  accessor.max.assign(width, std::numeric_limits<float>::lowest());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (!std::isfinite(numbers[i])) {
      throw Error("it holds a number that is not finite");
    }
    accessor.min[i % width] = std::min(accessor.min[i % width], numbers[i]);
    accessor.max[i % width] = std::max(accessor.max[i % width], numbers[i]);
  }
  return accessor;
}

void GlbFile::describe(const Accessor& accessor, JsonWriter& json) {
  json.key("componentType").value(accessor.component_type);
  json.key("type").value(type_name(accessor.width));
  json.key("count").value(accessor.count);
  if (accessor.view) {
    json.key("bufferView").value(*accessor.view);
  }
  // Only key times and positions need their range.
  if (!accessor.min.empty() && accessor.width % 2 == 1) {
    write_list(accessor.min, json.key("min"));
    write_list(accessor.max, json.key("max"));
  }
  if (accessor.sparse) {
    json.key("sparse").object([&] {
      json.key("count").value(accessor.sparse->count);
      json.key("indices").object([&] {
        json.key("bufferView").value(accessor.sparse->indices);
        json.key("componentType").value(kUnsignedInt);
      });
      json.key("values").object([&] { json.key("bufferView").value(accessor.sparse->values); });
    });
  }
}

std::uint32_t GlbFile::add(Accessor accessor) {
  accessors_.push_back(std::move(accessor));
  return static_cast<std::uint32_t>(accessors_.size() - 1);
}

}  // namespace osteon::cli
