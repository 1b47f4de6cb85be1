// Writes small glTF files for tests.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "offline/import/reader.hpp"

namespace osteon {

/// Accessor 0 is a triangle's positions. JSON is written with single quotes.
class GltfTest : public testing::Test {
 protected:
  GltfTest() { add<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

  /// Adds a buffer view and returns its index.
  template <class T>
  std::size_t add_view(const std::vector<T>& values, std::string_view more = "") {
    const std::size_t size = values.size() * sizeof(T);
    views_.push_back(fmt::format("{{'buffer':0,'byteOffset':{},'byteLength':{}{}}}", binary_.size(),
                                 size, more));
    binary_.append(reinterpret_cast<const char*>(values.data()), size);
    return views_.size() - 1;
  }

  /// Adds an accessor with a view of its own.
  template <class T>
  void add(std::string_view type, const std::vector<T>& values, std::string_view more = "") {
    const std::size_t width = type == "SCALAR" ? 1 : (type.back() - '0') * (type == "MAT4" ? 4 : 1);
    const int integer_code = (sizeof(T) == 1 ? 5120 : 5122) + (std::is_signed_v<T> ? 0 : 1);
    const int wide_code = std::is_integral_v<T> ? 5125 : 5126;
    accessors_.push_back(fmt::format(
        "{{'bufferView':{},'type':'{}','componentType':{},'count':{}{}}}", add_view(values), type,
        sizeof(T) == 4 ? wide_code : integer_code, values.size() / width, more));
  }

  /// The members of a file with one node and one primitive.
  static std::string one_primitive(std::string_view members) {
    return fmt::format("'nodes':[{{'mesh':0}}],'meshes':[{{'primitives':[{{{}}}]}}]", members);
  }

  static std::string requoted(std::string json) {
    std::ranges::replace(json, '\'', '"');
    return json;
  }

  std::string glb(std::string_view members) const {
    const std::string json = requoted(
        fmt::format("{{'asset':{{'version':'2.0'}},'buffers':[{{'byteLength':{}}}],'bufferViews':[{"
                    "}],'accessors':[{}],{}}}",
                    binary_.size(), fmt::join(views_, ","), fmt::join(accessors_, ","), members));
    const auto word = [](std::size_t value) {
      const auto narrow = static_cast<std::uint32_t>(value);
      return std::string(reinterpret_cast<const char*>(&narrow), sizeof narrow);
    };
    return "glTF" + word(2) + word(28 + json.size() + binary_.size()) + word(json.size()) + "JSON" +
           json + word(binary_.size()) + std::string("BIN\0", 4) + binary_;
  }

  RawCharacter read_bytes(std::string_view bytes) {
    const auto span = std::as_bytes(std::span(bytes));
    const std::vector<std::byte> exact(span.begin(), span.end());  // So that an overrun is caught.
    RawCharacter character =
        read_gltf({path_, exact, [&](const std::string& message) { warnings_.push_back(message); },
                   allow_outside_files_});
    validate(character);
    return character;
  }

  RawCharacter read(std::string_view members) { return read_bytes(glb(members)); }

  std::string refusal_of_bytes(std::string_view bytes) {
    try {
      read_bytes(bytes);
    } catch (const Error& error) {
      return error.what();
    }
    return "accepted";
  }

  std::string refusal(std::string_view members) { return refusal_of_bytes(glb(members)); }

  std::filesystem::path path_ = std::filesystem::path(testing::TempDir()) / "model.gltf";
  bool allow_outside_files_ = false;
  std::string binary_;
  std::vector<std::string> views_;
  std::vector<std::string> accessors_;
  std::vector<std::string> warnings_;
};

}  // namespace osteon
