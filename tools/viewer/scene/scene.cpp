#include "viewer/scene/scene.hpp"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/trigonometric.hpp>

#include "viewer/scene/frustum.hpp"
#include "viewer/scene/overlays.hpp"

namespace osteon::viewer {
namespace {

constexpr double kGoldenAngle = 2.399963229728653;

glm::vec3 level_direction(double radians) { return {std::cos(radians), 0, std::sin(radians)}; }

/// Points about 1 apart, laid out like a sunflower's seeds, so that adding one moves no other.
float seed_radius(std::size_t seed) {
  return seed == 0 ? 0 : 0.6F * std::sqrt(static_cast<float>(seed) + 1.5F);
}
glm::vec3 seed_place(std::size_t seed) {
  return level_direction(static_cast<double>(seed) * kGoldenAngle) * seed_radius(seed);
}

/// The box together with the shadow that it casts down to the ground.
Extent with_shadow(Extent box, const Sun& sun, float ground_height) {
  const float fall = std::max(box.max.y - ground_height, 0.0F);
  box.add(box.moved(-sun.towards * (fall / sun.towards.y)));
  return box;
}

}  // namespace

Scene::Scene(std::shared_ptr<const Model> model)
    : model_(std::move(model)), player_(model_->asset), poses_(model_->asset) {
  const Asset& asset = model_->asset;
  if (asset.clip_count() > 0) {
    controls.clip = 0;
  }
  controls.morph_weights.resize(asset.skeleton().channel_count());
  controls.parameters = player_.parameters();
  controls.springs = spring_state_floats(asset) > 0;
  if (!controls.springs) {
    controls.spring_roots = find_spring_roots(asset.skeleton());
  }
  animate(0);
  followed_ = travel();
}

void Scene::animate(float delta_seconds) {
  if (clip_bounds_.path.empty() || measured_clip_ != controls.clip) {
    clip_bounds_ = measure_clip(model_->asset, chosen_clip(model_->asset, controls.clip));
    measured_clip_ = controls.clip;
    springs_.reset();
  }
  members_ = player_.advance(controls, delta_seconds);
  poses_.pose(members_, controls.morph_weights);
}

void Scene::physics(float delta_seconds) {
  if (controls.springs) {
    const float step_seconds = controls.paused ? 0 : delta_seconds * std::abs(controls.speed);
    const glm::vec3 way = travel();
    springs_.swing(model_->asset, controls.spring_roots, {way.x, way.y, way.z}, step_seconds,
                   poses_.lead());
  } else {
    springs_.reset();
  }
}

void Scene::logic(float delta_seconds, Camera& camera) {
  crossed_events_.clear();
  player_.gather_events(crossed_events_);

  light_seconds_ += controls.paused ? 0 : delta_seconds;
  place_lights();

  const glm::vec3 moved = travel() - std::exchange(followed_, travel());
  if (controls.follow) {
    camera.target += moved;
  }
}

void Scene::cull(const Camera& camera, float aspect) {
  const Frustum frustum(camera.projection(aspect) * camera.view());
  const bool as_bones = !has_triangles(model_->asset);
  instances_.clear();
  bones_.clear();
  drawn_bounds_ = {};
  visible_count_ = 0;
  for (std::size_t member = 0; member < members_.size(); ++member) {
    const glm::mat4 place = place_of(member);
    // The margin is for the bulges of dual quaternions.
    const Extent box =
        poses_.bounds(member, clip_bounds_).grown(clip_bounds_.extent.diagonal() / 30).moved(place);
    if (box.empty() || !frustum.may_see(with_shadow(box, sun_, clip_bounds_.ground_height))) {
      continue;
    }
    const bool visible = frustum.may_see(box);
    visible_count_ += visible ? 1 : 0;
    drawn_bounds_.add(box);
    if (!as_bones) {
      instances_.push_back(
          {place, poses_.palette(member), poses_.channels(member), visible, members_[member].ops});
    }
    if (as_bones || (member == 0 && controls.overlays.skeleton)) {
      add_bones(model_->asset.skeleton(), clip_bounds_, poses_.model_matrices(member), place,
                bones_);
    }
  }
}

Frame Scene::describe(const Camera& camera, float aspect) {
  lines_.clear();
  if (controls.overlays.bounds) {
    for (std::size_t member = 0; member < members_.size(); ++member) {
      add_box(poses_.bounds(member, clip_bounds_).moved(place_of(member)), lines_);
    }
  }
  if (const std::optional<Clip> clip = chosen_clip(model_->asset, measured_clip_);
      clip && controls.overlays.root_path) {
    add_root_path(*clip, clip_bounds_, controls.time_seconds, lines_);
  }

  const float size = clip_bounds_.extent.diagonal();
  for (std::uint32_t layer = 0; player_.is_steered() && layer < player_.lead()->layer_count();
       ++layer) {
    if (const std::optional<MatchReport> report = player_.lead()->match_report(layer)) {
      add_trajectories(*report, place_of(0), size / 12, lines_);
    }
  }
  Frame frame;
  frame.view = camera.view();
  frame.projection = camera.projection(aspect);
  frame.instances = instances_;
  frame.bounds = (drawn_bounds_.empty() ? clip_bounds_.extent : drawn_bounds_).box();
  if (camera.eye().y > clip_bounds_.ground_height) {
    const float cell_size = std::exp2(std::round(std::log2(size / 5)));
    frame.ground = {stage_center(), 1.3F * stage_radius() + size, cell_size};
  }
  frame.bones = bones_;
  frame.lines = lines_;
  frame.sun = sun_;
  frame.lights = lights_;
  if (!lights_.empty()) {
    constexpr float kDusk = 0.3F;
    frame.sun.color *= kDusk;
    frame.ambient = kDusk;
  }
  frame.settings.bones_on_top = !instances_.empty();
  return frame;
}

void Scene::frame(Camera& camera, float aspect) {
  if (measured_clip_ != controls.clip || members_.size() != controls.crowd_size) {
    animate(0);
  }
  frame_around(clip_bounds_.extent.moved(travel()).corners(), camera, aspect);
}

void Scene::frame_pose(Camera& camera, float aspect) {
  std::vector<glm::vec3> pose = outline_pose(model_->asset, poses_.lead(), clip_bounds_);
  for (glm::vec3& point : pose) {
    point = moved_by(place_of(0), point);
  }
  if (Extent::around(pose).diagonal() > 0) {
    frame_around(pose, camera, aspect);
  } else {
    frame(camera, aspect);
  }
}

void Scene::frame_around(std::span<const glm::vec3> lead, Camera& camera, float aspect) {
  std::vector<glm::vec3> points(lead.begin(), lead.end());
  for (std::size_t extra = 1; extra < members_.size(); ++extra) {
    const Extent room = clip_bounds_.extent.moved(travel() + seed_place(extra) * spacing());
    std::ranges::copy(room.corners(), std::back_inserter(points));
  }
  camera.frame(points, aspect);
  followed_ = travel();
}

float Scene::duration_seconds() const {
  const std::optional<Clip> clip = chosen_clip(model_->asset, controls.clip);
  return clip ? clip->duration_seconds() : 0;
}

std::vector<Event> Scene::clip_events() const {
  const std::optional<Clip> clip = chosen_clip(model_->asset, controls.clip);
  std::vector<Event> events(clip ? clip->event_count() : 0);
  for (std::uint32_t index = 0; index < events.size(); ++index) {
    events[index] = clip->event(index);
  }
  return events;
}

glm::vec3 Scene::joint_position(JointIndex joint) const {
  return moved_by(place_of(0), vec3_of(poses_.lead().model_matrices()[joint].translation()));
}

std::span<const float> Scene::channels() const { return poses_.channels(0); }

glm::mat4 Scene::place_of(std::size_t member) const {
  const auto [t, q, scale] = player_.place();
  const glm::mat4 lead =
      glm::translate(glm::mat4(1), vec3_of(t)) * glm::mat4_cast(glm::quat(q.w, q.x, q.y, q.z));
  if (member == 0) {
    return lead;
  }
  // Extras keep their places around the lead, wherever their own time in the clip has taken them.
  const glm::vec3 own_travel =
      controls.state_machine ? travel() : clip_bounds_.travel_at(player_.phase_of(member));
  return glm::translate(glm::mat4(1), travel() + seed_place(member) * spacing() - own_travel) *
         lead;
}

glm::vec3 Scene::travel() const {
  return clip_bounds_.travels ? leveled(joint_position(clip_bounds_.carrier))
                              : vec3_of(player_.place().translation);
}

float Scene::spacing() const {
  return std::max(glm::length(leveled(clip_bounds_.extent.sides())),
                  clip_bounds_.extent.diagonal() / 2);
}

float Scene::stage_radius() const { return (seed_radius(members_.size() - 1) + 0.5F) * spacing(); }

glm::vec3 Scene::stage_center() const {
  return leveled(clip_bounds_.extent.center()) + travel() +
         glm::vec3(0, clip_bounds_.ground_height, 0);
}

void Scene::place_lights() {
  lights_.resize(std::min(controls.point_lights, kMaxPointLights));
  const float size = clip_bounds_.extent.diagonal();
  const float apart = (stage_radius() + size / 4) / seed_radius(lights_.size() + 1);
  const float radius = std::max(1.5F * apart, 0.7F * size);
  // Where many lights overlap, each is dimmer.
  const float brightness = std::min(2.0F, 3 * (apart * apart) / (radius * radius));
  for (std::size_t light = 0; light < lights_.size(); ++light) {
    const auto turn = static_cast<double>(light);
    const glm::vec3 circling = level_direction(turn + light_seconds_) * (apart / 3);
    const glm::vec3 lift(0, clip_bounds_.extent.sides().y * (0.5 + 0.3 * std::sin(turn)), 0);
    const glm::vec3 hue = 0.55F + 0.45F * glm::cos(glm::vec3(0, 2.1, 4.2) + 1.7F * light);
    lights_[light] = {stage_center() + seed_place(light + 1) * apart + circling + lift, radius,
                      hue * brightness};
  }
}

}  // namespace osteon::viewer
