#include "compare/with_osteon/jobs.hpp"

namespace osteon::bench::with_osteon {
namespace {

struct Open {
  Open(const Rig& from, const Task& /*task*/) : rig(from), asset(rig.scene.asset) {}

  void frame() { asset = value_or_throw(Asset::open(rig.scene.game_file.bytes())); }

  Outputs outputs(std::size_t /*character*/) {
    const Pose pose = value_or_throw(Pose::create(asset.skeleton()));
    throw_if_failed(sample(asset.clip(1), rig.scene.still.seconds[1], pose));
    Outputs opened{rig.model_of(pose)};
    for (std::uint32_t mesh = 0; mesh < asset.mesh_count(); ++mesh) {
      for (std::uint32_t vertex = 0; vertex < asset.mesh(mesh).vertex_count(); ++vertex) {
        opened.vertices.push_back(bind_vertex(asset.mesh(mesh), vertex));
      }
    }
    return opened;
  }

  const Rig& rig;
  Asset asset;
};

}  // namespace

std::unique_ptr<Work> start_open(const Rig& rig, const Task& task) {
  return std::make_unique<Frames<Open>>(rig, task);
}

}  // namespace osteon::bench::with_osteon
