#include "offline/import/assimp/directx.hpp"

#include <fmt/format.h>

#include "offline/raw/limits.hpp"
#include "offline/raw/loose_clips.hpp"

namespace osteon::assimp {
namespace {

std::string two_bytes(std::size_t value) {
  return {static_cast<char>(value & 0xff), static_cast<char>(value >> 8 & 0xff)};
}

std::string binary_name(std::string_view name) {
  constexpr std::size_t kNameToken = 1;
  return two_bytes(kNameToken) + two_bytes(name.size()) + two_bytes(0) + std::string(name);
}

}  // namespace

std::string with_hidden_frame(std::string_view content) {
  constexpr std::size_t kOpenToken = 10;
  constexpr std::size_t kCloseToken = 11;
  const std::string_view encoding = content.substr(8, 4);
  std::string frame = encoding.starts_with('b')
                          ? binary_name("Frame") + binary_name(kHiddenNodePrefix) +
                                two_bytes(kOpenToken) + two_bytes(kCloseToken)
                          : fmt::format("\nFrame {} {{ }}\n", kHiddenNodePrefix);
  if (encoding.ends_with("zip")) {
    // An MSZIP block: both sizes, a signature, and a last deflate block that is merely stored.
    const std::string block = "CK\x01" + two_bytes(frame.size()) + two_bytes(~frame.size()) + frame;
    frame = two_bytes(frame.size()) + two_bytes(block.size()) + block;
  }
  return std::string(content) + frame;
}

void add_loose_joints(Job& job) {
  if (!job.scene.HasAnimations()) {
    throw Error("it has no frame, mesh or clip");
  }
  std::vector<RawJoint>& joints = job.character.joints;
  joints.push_back({.name = std::string(kNoSkeleton)});
  for (const aiAnimation* clip : items(job.scene.mAnimations, job.scene.mNumAnimations)) {
    for (const aiNodeAnim* channel : items(clip->mChannels, clip->mNumChannels)) {
      const std::string name = channel->mNodeName.C_Str();
      if (name.empty() || job.nodes_by_name.contains(name)) {
        continue;
      }
      if (joints.size() >= kMaxJoints) {
        throw Error(fmt::format("it moves more than the limit of {} nodes", kMaxJoints));
      }
      job.nodes_by_name[name] = {job.nodes.size()};
      job.nodes.push_back({job.scene.mRootNode, static_cast<JointIndex>(joints.size())});
      joints.push_back({.name = name, .parent = 0});
    }
  }
}

}  // namespace osteon::assimp
