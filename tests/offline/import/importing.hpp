#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "osteon/import.hpp"
#include "support/expect.hpp"
#include "support/reference.hpp"
#include "support/scratch.hpp"

namespace osteon::test {

/// Imports models that a test spells out.
class Importing : public testing::Test {
 protected:
  RawCharacter load(const std::string& name, std::string_view text, ImportOptions options = {}) {
    warnings_.clear();
    options.on_warning = [&](const std::string& message) { warnings_.push_back(message); };
    return import_model(folder_.write(name, text), options);
  }

  /// Checks that the error starts with the file's name, and returns it.
  std::string refusal(const std::string& name, std::string_view text) {
    std::string error = error_from([&] { load(name, text); });
    EXPECT_THAT(error, testing::StartsWith((folder_.path() / name).string() + ": "));
    return error;
  }

  static auto one_warning(const char* part) {
    return testing::ElementsAre(testing::HasSubstr(part));
  }

  static std::string replaced(std::string_view text, std::string_view old, std::string_view with) {
    return std::string(text).replace(text.find(old), old.size(), with);
  }

  static Vec3 narrowed(const reference::Point& p) {
    return {static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])};
  }

  static Vec3 joint_at(const RawCharacter& character, std::string_view name, double time,
                       std::size_t clip = 0) {
    const auto index = static_cast<std::size_t>(
        std::ranges::find(character.joints, name, &RawJoint::name) - character.joints.begin());
    EXPECT_EQ(character.joints.at(index).name, name);
    return narrowed(reference::pose(character, character.clips.at(clip), time).position(index));
  }

  /// Where the first clip puts the vertex of a mesh's `corner`th index.
  static Vec3 corner_at(const RawCharacter& character, std::size_t corner, double time,
                        std::size_t mesh = 0) {
    const RawMesh& source = character.meshes.at(mesh);
    const reference::Posed posed = reference::pose(character, character.clips.at(0), time);
    return narrowed(reference::skin(source, posed).positions.at(source.indices.at(corner)));
  }

  ScratchFolder folder_;
  std::vector<std::string> warnings_;
};

}  // namespace osteon::test
