#include <ozz/base/io/archive.h>
#include <ozz/base/io/stream.h>

#include "compare/with_ozz/jobs.hpp"

namespace osteon::bench::with_ozz {
namespace {

/// ozz has no mesh of its own, so a mesh is stored as plain arrays, and read with one copy each.
class Open {
 public:
  Open(const Rig& rig, const Task& /*task*/)
      : rig_(rig), parts_(split_meshes(rig.scene.game_asset, sizeof(GameVertex))) {
    ozz::io::OArchive archive(&file_);
    archive << *rig.skeleton;
    archive << *rig.clips[0];
    archive << *rig.clips[1];
    const auto save = [&](const auto& values) {
      const auto bytes = std::as_bytes(std::span(values));
      archive << std::uint64_t{bytes.size()};
      if (!bytes.empty()) {
        archive.SaveBinary(bytes.data(), bytes.size());
      }
      arrays_.emplace_back();
    };
    for (const Part& part : parts_) {
      save(part.floats);
      save(part.bones);
      save(part.weights);
    }
    for (std::uint32_t mesh = 0; mesh < rig.scene.game_asset.mesh_count(); ++mesh) {
      save(rig.scene.game_asset.mesh(mesh).indices());
    }
    save(rig.bone_joints);
    save(rig.offsets);
  }

  void frame() {
    file_.Seek(0, ozz::io::Stream::kSet);
    ozz::io::IArchive archive(&file_);
    archive >> skeleton_;
    archive >> clips_[0];
    archive >> clips_[1];
    for (std::unique_ptr<std::byte[]>& array : arrays_) {
      std::uint64_t size = 0;
      archive >> size;
      array.reset();
      array = std::make_unique_for_overwrite<std::byte[]>(size);
      archive.LoadBinary(array.get(), size);
    }
  }

  Outputs outputs(std::size_t /*character*/) {
    require(skeleton_.num_joints() == rig_.skeleton->num_joints(), "load a skeleton");
    LocalPose pose = rig_.new_pose();
    Context context(skeleton_.num_joints());
    sample(clips_[1], rig_.scene.still.seconds[1] / clips_[1].duration(), context, pose);
    Outputs opened = rig_.outputs(pose);
    opened.vertices.resize(rig_.scene.vertex_count);
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      const auto* vertex = reinterpret_cast<const GameVertex*>(arrays_[3 * part].get());
      for (const std::size_t place : parts_[part].asset_places) {
        opened.vertices[place] = *vertex++;
      }
    }
    return opened;
  }

 private:
  const Rig& rig_;
  std::vector<Part> parts_;
  ozz::io::MemoryStream file_;
  animation::Skeleton skeleton_;
  std::array<animation::Animation, 2> clips_;
  std::vector<std::unique_ptr<std::byte[]>> arrays_;
};

}  // namespace

std::unique_ptr<Work> start_open(const Rig& rig, const Task& task) {
  return std::make_unique<Frames<Open>>(rig, task);
}

}  // namespace osteon::bench::with_ozz
