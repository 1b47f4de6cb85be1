#include "viewer/scene/overlays.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <utility>

#include "osteon/playback.hpp"

namespace osteon::viewer {
namespace {

glm::quat turn_of(const RootMotion& motion) {
  const Quat& q = motion.rotation;
  return {q.w, q.x, q.y, q.z};
}

}  // namespace

void add_bones(const Skeleton& skeleton, const ClipBounds& clip_bounds,
               std::span<const Mat3x4> model, const glm::mat4& world, std::vector<Bone>& bones) {
  const glm::vec3 color(0.95F, 0.62F, 0.25F);
  const float thickest = clip_bounds.extent.diagonal() / 70;
  const auto position = [&](std::size_t joint) {
    return moved_by(world, vec3_of(model[joint].translation()));
  };
  for (const JointIndex tip : clip_bounds.bone_tips) {
    const glm::vec3 from = position(skeleton.parents()[tip]);
    const glm::vec3 to = position(tip);
    bones.push_back({from, to, std::min(thickest, glm::distance(from, to) / 6), color});
  }
  if (clip_bounds.bone_tips.empty()) {
    const glm::vec3 half(0, 3 * thickest, 0);
    for (std::size_t joint = 0; joint < model.size(); ++joint) {
      bones.push_back({position(joint) - half, position(joint) + half, 2 * thickest, color});
    }
  }
}

void add_box(const Extent& box, std::vector<Line>& lines) {
  const std::array<glm::vec3, 8> corners = box.corners();
  for (unsigned corner = 0; corner < corners.size(); ++corner) {
    for (const unsigned axis : {1U, 2U, 4U}) {
      if ((corner & axis) == 0) {
        lines.push_back({corners[corner], corners[corner | axis], {0.2F, 0.9F, 0.35F}});
      }
    }
  }
}

void add_root_path(const Clip& clip, const ClipBounds& clip_bounds, double time_seconds,
                   std::vector<Line>& lines) {
  const RootMotion now = root_motion(clip, {.to_seconds = time_seconds});
  const auto point = [&](std::size_t step) {
    const double share =
        static_cast<double>(step) / static_cast<double>(clip_bounds.path.size() - 1);
    const RootMotion then = root_motion(clip, {.to_seconds = share * clip.duration_seconds()});
    const glm::vec3 world = vec3_of(then.translation) + turn_of(then) * clip_bounds.path[step];
    const glm::vec3 seen = glm::conjugate(turn_of(now)) * (world - vec3_of(now.translation));
    return glm::vec3(seen.x, clip_bounds.ground_height, seen.z);
  };
  for (std::size_t step = 1; step < clip_bounds.path.size(); ++step) {
    lines.push_back({point(step - 1), point(step), {0.15F, 0.7F, 1}});
  }
}

void add_trajectories(const MatchReport& report, const glm::mat4& world, float tick_length,
                      std::vector<Line>& lines) {
  const auto add = [&](const Trajectory& path, const glm::vec3& color) {
    glm::vec3 last = moved_by(world, vec3_of(path.now.position));
    for (const PathPoint& point : path.ahead) {
      const glm::vec3 at = moved_by(world, vec3_of(point.position));
      lines.push_back({std::exchange(last, at), at, color});
      lines.push_back(
          {at, at + glm::mat3(world) * vec3_of(point.facing) * tick_length, color / 2.0F});
    }
  };
  add(report.wanted, {0.2F, 0.9F, 0.35F});
  add(report.matched, {1, 0.45F, 0.1F});
}

}  // namespace osteon::viewer
