// A model in motion. It calls no graphics API.
#pragma once

#include <glm/vec3.hpp>
#include <memory>
#include <span>
#include <vector>

#include "osteon/animator.hpp"
#include "viewer/render/frame.hpp"
#include "viewer/scene/camera.hpp"
#include "viewer/scene/clip_bounds.hpp"
#include "viewer/scene/controls.hpp"
#include "viewer/scene/model.hpp"
#include "viewer/scene/player.hpp"
#include "viewer/scene/poses.hpp"
#include "viewer/scene/springs.hpp"

namespace osteon::viewer {

/// The first character, the lead, stands at the origin with the crowd around it. Springs, events
/// and most overlays are the lead's alone. Any step may throw an Error.
class Scene {
 public:
  /// Starts posed, at the beginning of the first clip.
  explicit Scene(std::shared_ptr<const Model> model);

  Controls controls;

  // A frame calls these five in turn.

  /// Advances time and poses every character.
  void animate(float delta_seconds);
  /// Swings the spring bones.
  void physics(float delta_seconds);
  /// Gathers the events that were crossed, moves the lights, and lets the camera follow.
  void logic(float delta_seconds, Camera& camera);
  /// Keeps the characters that the camera sees, and those whose shadows it may see.
  void cull(const Camera& camera, float aspect);
  /// What to draw, all but the size and the settings. It views the scene's memory until the next
  /// `animate`.
  [[nodiscard]] Frame describe(const Camera& camera, float aspect);

  /// Points the camera at everyone, with room for the poses of the current clip.
  void frame(Camera& camera, float aspect);
  /// The same, with room for the lead's current pose only.
  void frame_pose(Camera& camera, float aspect);

  [[nodiscard]] const Model& model() const { return *model_; }
  /// The current clip's, or 0.
  [[nodiscard]] float duration_seconds() const;
  /// All of the current clip's, for a timeline.
  [[nodiscard]] std::vector<Event> clip_events() const;
  /// Those that the last frame crossed.
  [[nodiscard]] std::span<const Event> crossed_events() const { return crossed_events_; }
  [[nodiscard]] const Player& player() const { return player_; }
  /// In world space.
  [[nodiscard]] glm::vec3 joint_position(JointIndex joint) const;
  /// The lead's current morph weights, one for each channel.
  [[nodiscard]] std::span<const float> channels() const;
  /// How many characters the last `cull` found in view.
  [[nodiscard]] std::uint32_t visible_count() const { return visible_count_; }

 private:
  void frame_around(std::span<const glm::vec3> lead, Camera& camera, float aspect);
  [[nodiscard]] glm::mat4 place_of(std::size_t member) const;
  [[nodiscard]] glm::vec3 travel() const;
  [[nodiscard]] float spacing() const;
  [[nodiscard]] float stage_radius() const;
  [[nodiscard]] glm::vec3 stage_center() const;
  void place_lights();

  std::shared_ptr<const Model> model_;
  Player player_;
  Poses poses_;
  Springs springs_;
  std::optional<std::uint32_t> measured_clip_;
  ClipBounds clip_bounds_;
  std::span<const CrowdMember> members_;  // The player's.
  glm::vec3 followed_{0};
  double light_seconds_ = 0;
  std::vector<Event> crossed_events_;

  Sun sun_;
  std::vector<PointLight> lights_;
  std::vector<Instance> instances_;
  std::vector<Bone> bones_;
  std::vector<Line> lines_;
  Extent drawn_bounds_;
  std::uint32_t visible_count_ = 0;
};

}  // namespace osteon::viewer
