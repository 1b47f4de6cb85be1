#include "viewer/window/document.hpp"

#include <algorithm>

#include "common/console.hpp"

namespace osteon::viewer {
namespace {

/// Names may repeat or be empty, so the same place is tried first.
template <class NameOf>
std::optional<std::uint32_t> find_again(std::string_view name, std::uint32_t old_index,
                                        std::uint32_t count, const NameOf& name_of) {
  if (old_index < count && name_of(old_index) == name) {
    return old_index;
  }
  for (std::uint32_t index = 0; index < count; ++index) {
    if (name_of(index) == name) {
      return index;
    }
  }
  return {};
}

std::optional<std::uint32_t> matching_clip(const Asset& from, std::optional<std::uint32_t> clip,
                                           const Asset& to) {
  return clip ? find_again(from.clip(*clip).name(), *clip, to.clip_count(),
                           [&](std::uint32_t index) { return to.clip(index).name(); })
              : std::nullopt;
}

void carry_sliders_over(const Scene& from, Scene& to) {
  const auto channel_names = [](const Scene& scene) {
    return [skeleton = scene.model().asset.skeleton()](std::uint32_t channel) {
      return skeleton.channel_name(static_cast<ChannelIndex>(channel));
    };
  };
  const auto& old_weights = from.controls.morph_weights;
  for (std::uint32_t channel = 0; channel < to.controls.morph_weights.size(); ++channel) {
    if (const auto old = find_again(channel_names(to)(channel), channel, old_weights.size(),
                                    channel_names(from))) {
      to.controls.morph_weights[channel] = old_weights[*old];
    }
  }
  for (Parameter& parameter : to.controls.parameters) {
    for (const Parameter& old : from.controls.parameters) {
      if (old.name == parameter.name && old.type == parameter.type) {
        parameter.value = old.value;
      }
    }
  }
}

}  // namespace

Document load_document(const ModelSource& source, FileWatch& watch) {
  const std::shared_ptr<const Model> model = load_model(source);
  for (const std::filesystem::path& file : model->files) {
    watch.add(file);
  }
  Document document{source.file, std::make_unique<Scene>(model), decode_images(model->asset)};
  for (const std::string& warning : document.images.warnings) {
    cli::print_warning(warning);
  }
  return document;
}

void carry_controls_over(const Scene& from, Scene& to) {
  const Asset& old_asset = from.model().asset;
  const Asset& asset = to.model().asset;
  const Controls fresh = std::exchange(to.controls, from.controls);
  Controls& controls = to.controls;

  if (controls.clip) {
    const auto clip = matching_clip(old_asset, controls.clip, asset);
    controls.clip = clip ? clip : fresh.clip;
  }
  controls.time_seconds = std::min<double>(controls.time_seconds, to.duration_seconds());
  controls.second_clip = matching_clip(old_asset, controls.second_clip, asset);
  controls.state_machine = controls.state_machine && asset.has_graph();
  for (JointIndex& root : controls.spring_roots) {
    root = matching_joint(from, root, to);
  }
  std::erase(controls.spring_roots, kNoJoint);
  controls.morph_weights = fresh.morph_weights;
  controls.parameters = fresh.parameters;
  carry_sliders_over(from, to);
}

JointIndex matching_joint(const Scene& from, JointIndex joint, const Scene& to) {
  if (joint == kNoJoint) {
    return kNoJoint;
  }
  const Skeleton skeleton = to.model().asset.skeleton();
  const auto name_of = [&](std::uint32_t each) {
    return skeleton.joint_name(static_cast<JointIndex>(each));
  };
  const std::string_view name = from.model().asset.skeleton().joint_name(joint);
  return static_cast<JointIndex>(
      find_again(name, joint, skeleton.joint_count(), name_of).value_or(kNoJoint));
}

}  // namespace osteon::viewer
