#include "viewer/window/document.hpp"

#include <gtest/gtest.h>

namespace osteon::viewer {
namespace {

TEST(Document, ControlsFollowTheirNamesIntoAnEditedFile) {
  FileWatch watch;
  ModelSource source{OSTEON_DATA_DIR "/character.glb", {}};
  source.settings.kept_clips = {"walk", "run"};
  const std::unique_ptr<Scene> before = load_document(source, watch).scene;
  source.settings.kept_clips = {"run"};
  const std::unique_ptr<Scene> after = load_document(source, watch).scene;

  before->controls.clip = 1;
  before->controls.second_clip = 0;
  before->controls.time_seconds = 0.5;
  before->controls.morph_weights.at(1) = 0.25F;
  carry_controls_over(*before, *after);

  EXPECT_EQ(after->controls.clip, 0U);
  EXPECT_EQ(after->controls.second_clip, std::nullopt);
  EXPECT_EQ(after->controls.time_seconds, 0.5);
  EXPECT_EQ(after->controls.morph_weights, before->controls.morph_weights);
  EXPECT_EQ(after->controls.spring_roots, before->controls.spring_roots);
}

}  // namespace
}  // namespace osteon::viewer
