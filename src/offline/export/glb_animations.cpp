#include <algorithm>
#include <cmath>
#include <map>

#include "offline/export/glb_writer.hpp"

namespace osteon::glb {
namespace {

/// Under frame nodes, tracks are products of the clip's, and so bend between its keys.
constexpr double kFrameRateHz = 240;
/// Keeps a long clip's extra keys in proportion to its own.
constexpr double kMostPartsOfInterval = 256;

struct Track {
  std::uint32_t node = 0;
  std::string_view path;
  std::vector<float> rest;  ///< One key's numbers.
  std::vector<float> times{};
  std::vector<float> values{};

  /// How many of the last keys, up to 2, equal `key`.
  [[nodiscard]] std::size_t repeats(const std::vector<float>& key) const {
    std::size_t count = 0;
    while (count < std::min<std::size_t>(2, times.size()) &&
           std::equal(key.begin(), key.end(), &values[values.size() - (count + 1) * key.size()])) {
      ++count;
    }
    return count;
  }

  /// Keeps only the ends of a run of equal keys.
  void add(float time, const std::vector<float>& key) {
    if (repeats(key) == 2) {
      times.back() = time;
    } else {
      times.push_back(time);
      values.insert(values.end(), key.begin(), key.end());
    }
  }

  [[nodiscard]] bool is_at_rest() const {
    return times.size() <= 2 && repeats(rest) == times.size();
  }
};

/// Calls `visit(node, path, key)` for everything that glTF can animate, always in the same order.
void for_each_key(const ConstPoseView& pose, const Export& glb, const auto& visit) {
  const std::vector<Transform> transforms = glb.rig.node_transforms(pose);
  for (std::uint32_t node = 0; node < transforms.size(); ++node) {
    const auto [translation, rotation, scale] = transforms[node];
    visit(node, "translation", xyz(translation));
    visit(node, "rotation", unit_length({rotation.x, rotation.y, rotation.z, rotation.w}));
    visit(node, "scale", xyz(scale));
  }
  for (std::uint32_t node = 0; node < glb.nodes.size(); ++node) {
    const std::vector<ChannelIndex>& channels = glb.nodes[node].morph_channels;
    if (!channels.empty()) {
      std::vector<float> weights(channels.size());
      std::ranges::transform(channels, weights.begin(),
                             [&](ChannelIndex channel) { return pose.channels()[channel]; });
      visit(node, "weights", weights);
    }
  }
}

std::vector<float> subdivide(const std::vector<float>& times) {
  std::vector<float> dense = {times.front()};
  for (std::size_t key = 1; key < times.size(); ++key) {
    const double span = static_cast<double>(times[key]) - times[key - 1];
    const auto parts =
        static_cast<int>(std::min(std::ceil(span * kFrameRateHz), kMostPartsOfInterval));
    for (int left = parts - 1; left >= 0; --left) {
      dense.push_back(static_cast<float>(times[key] - span * left / parts));
    }
  }
  dense.erase(std::unique(dense.begin(), dense.end()), dense.end());
  return dense;
}

/// The tracks that leave the rest pose. There is always one, to carry the duration.
std::vector<Track> sample_tracks(const Clip& clip, const Export& glb) {
  const Pose pose = value_or_throw(Pose::create(glb.asset.skeleton()));
  std::vector<Track> tracks;
  for_each_key(pose, glb, [&](std::uint32_t node, std::string_view path, std::vector<float> key) {
    tracks.push_back({node, path, std::move(key)});
  });
  const std::vector<float> times = linear_times(clip);
  for (const float time : glb.rig.has_frames() ? subdivide(times) : times) {
    throw_if_failed(sample(clip, time, pose));
    auto track = tracks.begin();
    for_each_key(pose, glb,
                 [&](std::uint32_t /*node*/, std::string_view /*path*/,
                     const std::vector<float>& key) { track++->add(time, key); });
  }
  if (std::ranges::all_of(tracks, &Track::is_at_rest)) {
    tracks.resize(1);
  } else {
    std::erase_if(tracks, [](const Track& track) { return track.is_at_rest(); });
  }
  return tracks;
}

Json describe_animation(const Clip& clip, Export& glb) {
  Json json = {{"name", clip.name()}};
  std::map<std::vector<float>, std::uint32_t> inputs;
  for (const Track& track : sample_tracks(clip, glb)) {
    const auto [input, is_new] = inputs.try_emplace(track.times);
    if (is_new) {
      input->second = glb.file.add_floats(track.times, 1);
    }
    const std::size_t width = track.path == "weights" ? 1 : track.rest.size();
    json["samplers"].push_back(
        {{"input", input->second}, {"output", glb.file.add_floats(track.values, width)}});
    json["channels"].push_back({{"sampler", json["samplers"].size() - 1},
                                {"target", {{"node", track.node}, {"path", track.path}}}});
  }
  write_playback(clip, glb, json);
  return json;
}

}  // namespace

std::vector<float> linear_times(const Clip& clip) {
  std::vector<float> times(clip.key_times({}));
  times.resize(clip.key_times(times));
  for (std::size_t key = 1; key < times.size(); ++key) {
    if (times[key - 1] == times[key]) {
      times[key - 1] = std::nextafter(times[key], 0.0F);
    }
  }
  times.insert(times.end(), {0, clip.duration_seconds()});
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

void write_animations(Export& glb) {
  for (std::uint32_t index = 0; index < glb.asset.clip_count(); ++index) {
    glb.file.add("animations", describe_animation(glb.asset.clip(index), glb));
  }
}

}  // namespace osteon::glb
