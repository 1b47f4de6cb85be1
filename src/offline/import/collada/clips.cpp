// Groups Collada's channels into clips, and finds what each one drives.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <optional>
#include <set>
#include <utility>

#include "offline/import/assimp/scene.hpp"
#include "offline/import/collada/collada.hpp"
#include "offline/import/text.hpp"

namespace osteon::assimp {
namespace {

struct ClipSource {
  std::string name{};
  double start_seconds = 0;
  double end_seconds = 0;  ///< If this is not after the start, the clip runs to its last key.
  std::vector<pugi::xml_node> channels{};

  void add_channels(pugi::xml_node animation) {
    for (const pugi::xpath_node& channel : animation.select_nodes(".//channel")) {
      channels.push_back(channel.node());
    }
  }
};

std::string name_of(pugi::xml_node element) {
  return element.attribute("name").as_string(element.attribute("id").value());
}

std::vector<ClipSource> declared_clips(const ColladaDocument& document) {
  // Ids of animations are looked up apart, since some exporters give them their nodes' ids.
  std::map<std::string, pugi::xml_node> animations;
  for (const pugi::xpath_node& found :
       document.root().select_nodes("library_animations//animation")) {
    animations.try_emplace(fmt::format("#{}", found.node().attribute("id").value()), found.node());
  }
  std::vector<ClipSource> clips;
  for (const pugi::xpath_node& found :
       document.root().select_nodes("library_animation_clips/animation_clip")) {
    const pugi::xml_node element = found.node();
    ClipSource& clip = clips.emplace_back();
    clip.name = name_of(element);
    clip.start_seconds = parse_number(element.attribute("start").value()).value_or(0);
    clip.end_seconds = parse_number(element.attribute("end").value()).value_or(0);
    for (const pugi::xml_node instance : element.children("instance_animation")) {
      clip.add_channels(animations[instance.attribute("url").value()]);
    }
  }
  return clips;
}

/// All animations play together, unless they drive the same thing and so must be alternatives.
std::vector<ClipSource> implied_clips(const ColladaDocument& document) {
  ClipSource whole;
  std::vector<ClipSource> parts;
  for (const pugi::xpath_node& found :
       document.root().select_nodes("library_animations/animation")) {
    whole.add_channels(found.node());
    parts.push_back({.name = name_of(found.node())});
    parts.back().add_channels(found.node());
  }
  std::set<std::string_view> targets;
  for (const pugi::xml_node channel : whole.channels) {
    targets.insert(channel.attribute("target").value());
  }
  return targets.size() < whole.channels.size() ? parts : std::vector{whole};
}

/// What a channel drives: "id/sid.X", "id/sid(1)(3)", "id(2)" and the like.
struct Target {
  pugi::xml_node element;
  std::size_t first_number = 0;
};

std::optional<std::size_t> parse_selector(std::string_view selector) {
  static const std::map<std::string_view, std::size_t> kMembers{
      {"", 0}, {".X", 0}, {".Y", 1}, {".Z", 2}, {".ANGLE", 3}};
  if (const auto member = kMembers.find(selector); member != kMembers.end()) {
    return member->second;
  }
  // Exporters write a matrix element as (column)(row), and its numbers go row by row.
  std::size_t index = 0;
  for (std::size_t stride = 1; stride <= 4 && selector.starts_with('('); stride *= 4) {
    std::uint16_t number = 0;
    const char* const end = selector.data() + selector.size();
    const char* const next = std::from_chars(&selector.front() + 1, end, number).ptr;
    if (next == end || *next != ')') {
      return std::nullopt;
    }
    index += number * stride;
    selector = {next + 1, end};
  }
  return selector.empty() ? std::optional(index) : std::nullopt;
}

Target find_target(const ColladaDocument& document, std::string_view address) {
  const std::size_t slash = address.rfind('/');
  const std::size_t cut = std::min(
      slash == std::string_view::npos ? address.find('(') : address.find_first_of(".(", slash),
      address.size());
  const std::optional<std::size_t> number = parse_selector(address.substr(cut));
  std::string_view path = address.substr(0, cut);
  pugi::xml_node element = document.find(path.substr(0, path.find('/')));
  while (path.find('/') != std::string_view::npos) {
    path.remove_prefix(path.find('/') + 1);
    const std::string sid(path.substr(0, path.find('/')));
    const pugi::xml_node child = element.find_child_by_attribute("sid", sid.c_str());
    element = !child.empty() ? child : element.find_node([&](pugi::xml_node node) {
      return node.attribute("sid").value() == sid;
    });
  }
  return number ? Target{element, *number} : Target{};
}

class ClipReader {
 public:
  ClipReader(const ColladaDocument& document, const ClipSource& source, const Job& job)
      : document_(document), source_(source), job_(job), clip_{.name = source.name} {}

  RawClip read() && {
    std::vector<std::string_view> unused;
    for (const pugi::xml_node channel : source_.channels) {
      if (!add_channel(channel)) {
        unused.emplace_back(channel.attribute("target").value());
      }
    }
    if (!unused.empty()) {
      job_.file.warn(
          fmt::format("channels that drive no transform or morph are left out: '{}' and {} more",
                      unused[0], unused.size() - 1));
    }
    for (const auto& [id, drives] : drives_) {
      add_node(id, drives);
    }
    for (auto& [channel, track] : weights_) {
      clip_.channels.push_back({channel, std::move(track)});
    }
    const bool has_end = source_.end_seconds > source_.start_seconds;
    const double end = has_end ? source_.end_seconds : last_key_seconds_;
    clip_.duration_seconds = from_glm(std::max(0.0, end - source_.start_seconds));
    return std::move(clip_);
  }

 private:
  bool add_channel(pugi::xml_node channel) {
    const Target target = find_target(document_, channel.attribute("target").value());
    const std::string_view id = target.element.parent().attribute("id").value();
    const bool drives_node = is_collada_transform(target.element) && !job_.nodes_named(id).empty();
    const std::vector<std::string_view> shapes = morph_targets_weighted_by(target.element);
    if (!drives_node && shapes.empty()) {
      return false;
    }
    const ColladaCurve& curve =
        curves_.emplace_back(document_, document_.find(channel.attribute("source").value()));
    if (curve.times().empty()) {
      return false;
    }
    last_key_seconds_ = std::max(last_key_seconds_, curve.times().back());
    if (drives_node) {
      drives_[id].push_back({&curve, target.element, target.first_number});
      return true;
    }
    if (target.first_number + curve.width() > shapes.size()) {
      return false;
    }
    for (std::size_t component = 0; component < curve.width(); ++component) {
      add_weight(shapes[target.first_number + component],
                 sample_collada_value(curve, component, source_.start_seconds));
    }
    return true;
  }

  /// The ids of a morph's targets, if `element` is its <source> of weights or that one's array.
  [[nodiscard]] std::vector<std::string_view> morph_targets_weighted_by(
      pugi::xml_node element) const {
    const pugi::xml_node source =
        std::string_view(element.name()) == "float_array" ? element.parent() : element;
    const pugi::xml_node targets = source.parent().child("targets");
    if (document_.input(targets, "MORPH_WEIGHT") != source) {
      return {};
    }
    return collada_words(document_.input(targets, "MORPH_TARGET"));
  }

  void add_weight(std::string_view shape, const RawTrack<float>& track) {
    const std::vector<RawChannel>& channels = job_.character.channels;
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
      if (channels[channel].name == shape) {
        weights_[static_cast<ChannelIndex>(channel)] = track;
      }
    }
  }

  void add_node(std::string_view id, std::span<const ColladaDrive> drives) {
    bool sheared = false;
    const RawJointTracks tracks =
        sample_collada_node(document_.find(id), drives, source_.start_seconds, sheared);
    if (sheared) {
      job_.file.warn(fmt::format("node '{}': the shear in its animation is left out", id));
    }
    for (const std::size_t node : job_.nodes_named(id)) {
      add_tracks(job_.nodes[node], tracks, clip_);
    }
  }

  const ColladaDocument& document_;
  const ClipSource& source_;
  const Job& job_;
  RawClip clip_;
  double last_key_seconds_ = 0;
  std::deque<ColladaCurve> curves_;
  std::map<std::string_view, std::vector<ColladaDrive>> drives_;
  std::map<ChannelIndex, RawTrack<float>> weights_;
};

}  // namespace

void read_collada_clips(const ColladaDocument& document, Job& job) {
  std::vector<ClipSource> sources = declared_clips(document);
  if (std::ranges::all_of(sources, [](const ClipSource& clip) { return clip.channels.empty(); })) {
    sources = implied_clips(document);
  }
  for (const ClipSource& source : sources) {
    RawClip clip = ClipReader(document, source, job).read();
    if (!clip.joints.empty() || !clip.channels.empty()) {
      job.character.clips.push_back(std::move(clip));
    }
  }
}

}  // namespace osteon::assimp
