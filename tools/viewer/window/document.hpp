#pragma once

#include <filesystem>
#include <memory>

#include "viewer/render/picture.hpp"
#include "viewer/scene/scene.hpp"
#include "viewer/window/file_watch.hpp"

namespace osteon::viewer {

/// All of a file that can be made ready away from the frame thread.
struct Document {
  std::filesystem::path file;
  std::unique_ptr<Scene> scene;
  DecodedImages images;
};

/// Throws an Error that names the file.
Document load_document(const ModelSource& source, FileWatch& watch);

/// Sets up a new version of a model as the old one was. Clips, joints, morphs and parameters are
/// matched by name, because an edit may have moved or removed them.
void carry_controls_over(const Scene& from, Scene& to);

/// The joint of `to` that stands for `joint` of `from`, or kNoJoint.
JointIndex matching_joint(const Scene& from, JointIndex joint, const Scene& to);

}  // namespace osteon::viewer
