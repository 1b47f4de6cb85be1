#include "viewer/scene/scene.hpp"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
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
    : model_(std::move(model)), director_(model_->asset), cast_(model_->asset) {
  const Asset& asset = model_->asset;
  if (asset.clip_count() > 0) {
    controls.clip = 0;
  }
  controls.morph_weights.resize(asset.skeleton().channel_count());
  controls.parameters = director_.parameters();
  controls.spring_roots = find_spring_roots(asset.skeleton());
  animate(0);
  followed_ = travel();
}

void Scene::animate(float delta_seconds) {
  if (survey_.path.empty() || surveyed_clip_ != controls.clip) {
    survey_ = survey_clip(model_->asset, chosen_clip(model_->asset, controls.clip));
    surveyed_clip_ = controls.clip;
    springs_.reset();
  }
  const std::span<const CrowdMember> members = director_.advance(controls, delta_seconds);
  cast_.pose(members, controls.morph_weights);
  member_count_ = members.size();
}

void Scene::physics(float delta_seconds) {
  if (controls.springs) {
    const float step_seconds = controls.paused ? 0 : delta_seconds * std::abs(controls.speed);
    const glm::vec3 way = travel();
    springs_.swing(controls.spring_roots, {way.x, way.y, way.z}, step_seconds, cast_.lead());
  } else {
    springs_.reset();
  }
}

void Scene::logic(float delta_seconds, Camera& camera) {
  crossed_events_.clear();
  director_.gather_events(crossed_events_);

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
  for (std::size_t member = 0; member < member_count_; ++member) {
    const glm::vec3 place = place_of(member);
    // The margin is for the bulges of dual quaternions.
    const Extent box =
        cast_.bounds(member, survey_).grown(survey_.room.diagonal() / 30).moved(place);
    if (box.empty() || !frustum.may_see(with_shadow(box, sun_, survey_.ground_height))) {
      continue;
    }
    const bool visible = frustum.may_see(box);
    visible_count_ += visible ? 1 : 0;
    drawn_bounds_.add(box);
    if (!as_bones) {
      instances_.push_back({glm::translate(glm::mat4(1), place), cast_.palette(member),
                            cast_.channels(member), visible});
    }
    if (as_bones || (member == 0 && controls.overlays.skeleton)) {
      add_bones(model_->asset.skeleton(), survey_, cast_.model_matrices(member), place, bones_);
    }
  }
}

Frame Scene::describe(const Camera& camera, float aspect) {
  lines_.clear();
  if (controls.overlays.bounds) {
    for (std::size_t member = 0; member < member_count_; ++member) {
      add_box(cast_.bounds(member, survey_).moved(place_of(member)), lines_);
    }
  }
  if (const std::optional<Clip> clip = chosen_clip(model_->asset, surveyed_clip_);
      clip && controls.overlays.root_path) {
    add_root_path(*clip, survey_, controls.time_seconds, lines_);
  }

  const float size = survey_.room.diagonal();
  Frame frame;
  frame.view = camera.view();
  frame.projection = camera.projection(aspect);
  frame.instances = instances_;
  frame.bounds = (drawn_bounds_.empty() ? survey_.room : drawn_bounds_).box();
  if (camera.eye().y > survey_.ground_height) {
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
  if (surveyed_clip_ != controls.clip || member_count_ != controls.crowd_size) {
    animate(0);
  }
  frame_around(survey_.room.moved(travel()).corners(), camera, aspect);
}

void Scene::frame_pose(Camera& camera, float aspect) {
  const std::vector<glm::vec3> pose = outline_pose(model_->asset, cast_.lead(), survey_);
  if (Extent::around(pose).diagonal() > 0) {
    frame_around(pose, camera, aspect);
  } else {
    frame(camera, aspect);
  }
}

void Scene::frame_around(std::span<const glm::vec3> lead, Camera& camera, float aspect) {
  std::vector<glm::vec3> points(lead.begin(), lead.end());
  for (std::size_t extra = 1; extra < member_count_; ++extra) {
    const Extent room = survey_.room.moved(travel() + seed_place(extra) * spacing());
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

std::vector<LayerStatus> Scene::layer_states() const { return director_.layer_states(); }

glm::vec3 Scene::joint_position(JointIndex joint) const {
  return vec3_of(cast_.lead().model_matrices()[joint].translation());
}

std::span<const float> Scene::channels() const { return cast_.channels(0); }

glm::vec3 Scene::place_of(std::size_t member) const {
  if (member == 0) {
    return glm::vec3(0);
  }
  // Extras keep their places around the lead, wherever their own time in the clip has taken them.
  const glm::vec3 own_travel =
      controls.state_machine ? travel() : survey_.travel_at(director_.phase_of(member));
  return travel() + seed_place(member) * spacing() - own_travel;
}

glm::vec3 Scene::travel() const {
  return survey_.travels ? leveled(joint_position(survey_.carrier)) : glm::vec3(0);
}

float Scene::spacing() const {
  return std::max(glm::length(leveled(survey_.room.sides())), survey_.room.diagonal() / 2);
}

float Scene::stage_radius() const { return (seed_radius(member_count_ - 1) + 0.5F) * spacing(); }

glm::vec3 Scene::stage_center() const {
  return leveled(survey_.room.center()) + travel() + glm::vec3(0, survey_.ground_height, 0);
}

void Scene::place_lights() {
  lights_.resize(std::min(controls.point_lights, kMaxPointLights));
  const float size = survey_.room.diagonal();
  const float apart = (stage_radius() + size / 4) / seed_radius(lights_.size() + 1);
  const float radius = std::max(1.5F * apart, 0.7F * size);
  // Where many lights overlap, each is dimmer.
  const float brightness = std::min(2.0F, 3 * (apart * apart) / (radius * radius));
  for (std::size_t light = 0; light < lights_.size(); ++light) {
    const auto turn = static_cast<double>(light);
    const glm::vec3 circling = level_direction(turn + light_seconds_) * (apart / 3);
    const glm::vec3 lift(0, survey_.room.sides().y * (0.5 + 0.3 * std::sin(turn)), 0);
    const glm::vec3 hue = 0.55F + 0.45F * glm::cos(glm::vec3(0, 2.1, 4.2) + 1.7F * light);
    lights_[light] = {stage_center() + seed_place(light + 1) * apart + circling + lift, radius,
                      hue * brightness};
  }
}

}  // namespace osteon::viewer
