#include "osteon/character.hpp"

#include <utility>

#include "runtime/core/arena.hpp"
#include "runtime/skin/bounds.hpp"
#include "runtime/skin/methods.hpp"
#include "runtime/skin/visibility.hpp"

namespace osteon {

Result<Character> Character::create(const Asset& asset, const CharacterOptions& options,
                                    const Allocator& allocator) noexcept {
  const Skeleton skeleton = asset.skeleton();
  Character character(asset);
  character.method_ = options.method;
  character.simd_ = options.simd;
  std::span<std::byte> pose;
  Result<Buffer> memory = allocate_arena(allocator, [&](Arena& arena) {
    pose = arena.take<std::byte>(PoseView::size_bytes(skeleton));
    character.model_ = arena.take<Mat3x4>(skeleton.joint_count());
    character.palette_ = arena.take<Mat3x4>(asset.bone_count());
    character.dual_bones_ = arena.take<DualQuaternionBone>(dual_bone_count(asset, options.method));
    character.scratch_ = arena.take<std::byte>(evaluate_scratch_bytes(skeleton));
    character.shown_ = arena.take<bool>(asset.mesh_count());
  });
  if (!memory.ok()) {
    return memory.status();
  }
  character.memory_ = std::move(memory).value();
  character.pose_ = PoseView::create(skeleton, pose).value();
  if (const Status status =
          local_to_model(skeleton, character.pose_, character.model_, options.simd);
      !status.ok()) {
    return status;
  }
  character.update_palette();
  update_shown(asset, {}, character.is_keyed_, character.shown_);
  return character;
}

Status Character::evaluate(std::span<const PoseOp> ops) noexcept {
  const Status status = osteon::evaluate(asset_.skeleton(), ops, scratch_, pose_, simd_);
  if (status.ok()) {
    update_matrices();
    update_shown(asset_, ops, is_keyed_, shown_);
  }
  return status;
}

Status Character::sample(const Clip& clip, float time_seconds) noexcept {
  const PoseOp op = PoseOp::sample(clip, time_seconds);
  return evaluate({&op, 1});
}

bool Character::is_visible(std::uint32_t mesh_index, std::uint32_t detail_level) const noexcept {
  return is_at_level(asset_, mesh_index, detail_level) && shown_[mesh_index];
}

void Character::update_matrices() noexcept {
  // Neither step can fail: every buffer was sized for this asset.
  static_cast<void>(local_to_model(asset_.skeleton(), pose_, model_, simd_));
  update_palette();
}

void Character::update_palette() noexcept {
  static_cast<void>(build_palette(asset_.skin(), model_, palette_, simd_));
  if (!dual_bones_.empty()) {
    static_cast<void>(build_dual_quaternions(palette_, dual_bones_));
  }
}

Status Character::skin(std::uint32_t mesh_index, const SkinOutput& output) const noexcept {
  const Mesh mesh = asset_.mesh(mesh_index);
  return is_dual(asset_, mesh_index, method_)
             ? osteon::skin(mesh, dual_bones_, pose_.channels(), output, simd_)
             : osteon::skin(mesh, palette_, pose_.channels(), output, simd_);
}

Box Character::bounds() const noexcept {
  Box box = kNoBounds;
  for (std::uint32_t index = 0; index < asset_.mesh_count(); ++index) {
    const Mesh mesh = asset_.mesh(index);
    const Result<Box> own = is_dual(asset_, index, method_)
                                ? skinned_bounds(mesh, dual_bones_, pose_.channels())
                                : skinned_bounds(mesh, palette_, pose_.channels());
    enclose(to_intervals(own.value()), {}, box);
  }
  if (asset_.mesh_count() == 0) {
    for (const Mat3x4& joint : model_) {
      enclose(to_intervals({joint.translation(), joint.translation()}), {}, box);
    }
  }
  return box;
}

}  // namespace osteon
