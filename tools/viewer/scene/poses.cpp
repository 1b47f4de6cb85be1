#include "viewer/scene/poses.hpp"

#include "common/threads.hpp"
#include "headless/backend.hpp"
#include "viewer/scene/controls.hpp"

namespace osteon::viewer {
namespace {

using headless::require;

template <class T>
std::span<const T> share_of(std::size_t member, const std::vector<T>& extras, std::size_t each) {
  return std::span(extras).subspan((member - 1) * each, each);
}

}  // namespace

Poses::Poses(const Asset& asset)
    : asset_(asset),
      matrices_per_extra_(has_triangles(asset) ? 0 : asset.skeleton().joint_count()),
      lead_(require(Character::create(asset))),
      extras_(require(
          Crowd::create(asset, {.capacity = kMaxCrowdSize, .executor = cli::tool_executor()}))) {}

void Poses::pose(std::span<const CrowdMember> members,
                 std::span<const std::optional<float>> morph_weights) {
  require(lead_.evaluate(members.front().ops));

  const std::span<const CrowdMember> extras = members.subspan(1);
  const std::size_t channel_count = asset_.skeleton().channel_count();
  palettes_.resize(extras.size() * asset_.skin().joints.size());
  model_matrices_.resize(extras.size() * matrices_per_extra_);
  channels_.resize(extras.size() * channel_count);
  if (!extras.empty()) {
    require(extras_.update(extras, {palettes_, model_matrices_, channels_}));
  }

  for (std::size_t channel = 0; channel < std::min(channel_count, morph_weights.size());
       ++channel) {
    if (const std::optional<float> weight = morph_weights[channel]) {
      lead_.pose().channels()[channel] = *weight;
      for (std::size_t extra = 0; extra < extras.size(); ++extra) {
        channels_[extra * channel_count + channel] = *weight;
      }
    }
  }
}

std::span<const Mat3x4> Poses::palette(std::size_t member) const {
  return member == 0 ? lead_.palette() : share_of(member, palettes_, lead_.palette().size());
}

std::span<const float> Poses::channels(std::size_t member) const {
  const std::span<const float> leads = lead_.pose().channels();
  return member == 0 ? leads : share_of(member, channels_, leads.size());
}

std::span<const Mat3x4> Poses::model_matrices(std::size_t member) const {
  return member == 0 ? lead_.model_matrices()
                     : share_of(member, model_matrices_, matrices_per_extra_);
}

Extent Poses::bounds(std::size_t member, const ClipBounds& clip_bounds) const {
  if (matrices_per_extra_ > 0) {
    return measure_bones(asset_.skeleton(), model_matrices(member), clip_bounds);
  }
  Extent extent;
  for (std::uint32_t mesh = 0; mesh < asset_.mesh_count(); ++mesh) {
    extent.add(
        Extent::of(require(skinned_bounds(asset_.mesh(mesh), palette(member), channels(member)))));
  }
  return extent;
}

}  // namespace osteon::viewer
