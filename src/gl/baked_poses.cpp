#include "gl/storage.hpp"
#include "osteon/gl.hpp"

namespace osteon::gl {

Result<BakedPoses> BakedPoses::create(const Device& device, const gpu::BakedClips& clips) noexcept {
  const Context& gl = Context::of(device);
  if (const Status status = gl.begin_creating(Stage::kVertex); !status.ok()) {
    return status;
  }
  Result<Object> texture = create_storage(gl, Stage::kVertex, kFloatTexels, clips.texels().size(),
                                          clips.texels().data());
  if (const Status status = texture.ok() ? gl.take_errors() : texture.status(); !status.ok()) {
    return status;
  }
  return BakedPoses({clips.bone_count(), clips.channel_count()}, std::move(texture).value());
}

Status VertexSkinner::bind(const SkinnedMesh& mesh, const BakedPoses& poses) const noexcept {
  if (mesh.storage().kind() != Object::Kind::kTexture) {
    return {Code::kInvalidArgument, "baked clips need a mesh that was made for Stage::kVertex"};
  }
  if (const Status status = gpu::check_match(mesh.info(), poses.format()); !status.ok()) {
    return status;
  }
  for (const auto& [unit, texture] : {std::pair(units_.mesh, mesh.storage().name()),
                                      std::pair(units_.poses, poses.storage().name())}) {
    context_->active_texture(kTexture0 + unit);
    context_->bind_texture(kTexture2d, texture);
    context_->bind_sampler(unit, 0);
  }
  return context_->alive();
}

}  // namespace osteon::gl
