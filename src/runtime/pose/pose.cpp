#include "osteon/pose.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/core/access.hpp"
#include "runtime/format/format.hpp"
#include "runtime/pose/checks.hpp"
#include "runtime/pose/pose_layout.hpp"

namespace osteon {
namespace {

void write_joint(std::size_t joint, const Transform& transform, float* values) noexcept {
  const auto& [t, r, s] = transform;
  const float rows[layout::kBlockRows] = {r.x, r.y, r.z, r.w, t.x, t.y, t.z, s.x, s.y, s.z};
  for (std::size_t row = 0; row < layout::kBlockRows; ++row) {
    values[layout::joint_float(joint, row)] = rows[row];
  }
}

}  // namespace

Transform ConstPoseView::get(JointIndex joint) const noexcept {
  if (joint >= joint_count_) {
    return {};
  }
  const auto row = [&](std::size_t index) { return values_[layout::joint_float(joint, index)]; };
  const auto triple = [&](std::size_t first) {
    return Vec3{row(first), row(first + 1), row(first + 2)};
  };
  const Vec3 axis = triple(layout::kRotation);
  return {triple(layout::kTranslation),
          {axis.x, axis.y, axis.z, row(layout::kRotation + 3)},
          triple(layout::kScale)};
}

std::span<const float> ConstPoseView::channels() const noexcept {
  return {values_ + layout::first_channel(joint_count_), channel_count_};
}

std::size_t PoseView::size_bytes(const Skeleton& skeleton) noexcept {
  return layout::float_count(skeleton.joint_count(), skeleton.channel_count()) * sizeof(float);
}

Result<PoseView> PoseView::create(const Skeleton& skeleton, std::span<std::byte> memory) noexcept {
  if (memory.size() < size_bytes(skeleton)) {
    return Status{Code::kBufferTooSmall, "a pose needs PoseView::size_bytes of memory"};
  }
  if (reinterpret_cast<std::uintptr_t>(memory.data()) % format::kAlignment != 0) {
    return Status{Code::kInvalidArgument, "a pose's memory must be aligned to 16 bytes"};
  }
  std::memset(memory.data(), 0, size_bytes(skeleton));
  const PoseView pose = Access::view(skeleton, reinterpret_cast<float*>(memory.data()));
  const std::span<const Transform> rest = skeleton.rest_transforms();
  for (std::size_t lane = 0; lane < layout::block_count(rest.size()) * layout::kRowFloats; ++lane) {
    write_joint(lane, lane < rest.size() ? rest[lane] : Transform{}, pose.values_);
  }
  std::copy_n(skeleton.rest_channels().begin(), pose.channel_count_, pose.channels().begin());
  return pose;
}

void PoseView::set(JointIndex joint, const Transform& transform) const noexcept {
  if (joint < joint_count_) {
    write_joint(joint, transform, values_);
    layout::set_stamp(Access::shape(*this), 0, values_);
  }
}

std::span<float> PoseView::channels() const noexcept {
  return {values_ + layout::first_channel(joint_count_), channel_count_};
}

Status PoseView::copy_from(const ConstPoseView& source) const noexcept {
  if (!Access::matches(source, *this)) {
    return kOtherSkeleton;
  }
  if (source.values_ != values_) {
    std::copy_n(source.values_, layout::float_count(joint_count_, channel_count_), values_);
  }
  return {};
}

Result<Pose> Pose::create(const Skeleton& skeleton, const Allocator& allocator) noexcept {
  Result<Buffer> memory = Buffer::create(size_bytes(skeleton), allocator);
  if (!memory.ok()) {
    return memory.status();
  }
  const Result<PoseView> view = PoseView::create(skeleton, memory.value().bytes());
  if (!view.ok()) {
    return view.status();
  }
  return Pose(view.value(), std::move(memory).value());
}

Pose::Pose(const PoseView& view, Buffer memory) noexcept
    : PoseView(view), memory_(std::move(memory)) {}

}  // namespace osteon
