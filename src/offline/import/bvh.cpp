// Reads Biovision motion capture: a tree of joints, then one row of numbers for each frame.
#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "offline/import/reader.hpp"
#include "offline/import/text.hpp"
#include "offline/raw/limits.hpp"
#include "offline/raw/maths.hpp"

namespace osteon {
namespace {

/// One number of each row.
struct BvhChannel {
  bool is_rotation = false;
  int axis = 0;
};

class BvhReader {
 public:
  explicit BvhReader(const ModelFile& file)
      : file_(file), whole_(without_byte_order_mark(as_text(file.bytes))), rest_(whole_) {}

  RawCharacter read() && {
    expect("HIERARCHY");
    read_hierarchy();
    read_motion();
    return std::move(character_);
  }

 private:
  [[noreturn]] void fail(std::string_view expected, std::string_view found) const {
    if (found.empty()) {
      throw Error(fmt::format("the file is cut short: it ends before {}", expected));
    }
    const auto line = 1 + std::ranges::count(whole_.substr(0, whole_.size() - rest_.size()), '\n');
    throw Error(fmt::format("line {}: expected {}, not '{:.40}'", line, expected, found));
  }

  /// Takes a keyword, in either case, if it comes next. It may touch what follows it.
  bool accept(std::string_view keyword) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kWhitespace), rest_.size()));
    const bool found = ascii_lower(rest_.substr(0, keyword.size())) == ascii_lower(keyword);
    rest_.remove_prefix(found ? keyword.size() : 0);
    return found;
  }

  void expect(std::string_view keyword) {
    if (!accept(keyword)) {
      fail(fmt::format("'{}'", keyword), take_word(rest_));
    }
  }

  double number() {
    const std::string_view word = take_word(rest_);
    const std::optional<double> value = parse_number(word);
    if (!value || !std::isfinite(*value)) {
      fail("a finite number", word);
    }
    return *value;
  }

  std::size_t count() {
    const std::string_view word = take_word(rest_);
    const double value = parse_number(word).value_or(-1);
    if (value < 0 || value > 4e9 || value != std::floor(value)) {
      fail("a count", word);
    }
    return static_cast<std::size_t>(value);
  }

  /// All up to the line's end or the brace, since names such as "Bip01 Head" hold spaces.
  std::string_view name() {
    std::string_view text = rest_.substr(0, rest_.find_first_of("{\r\n"));
    rest_.remove_prefix(text.size());
    text.remove_prefix(std::min(text.find_first_not_of(kWhitespace), text.size()));
    return text.substr(0, text.find_last_not_of(kWhitespace) + 1);
  }

  BvhChannel channel() {
    const std::string_view word = take_word(rest_);
    const std::string lower = ascii_lower(word);
    const std::string_view kind = std::string_view(lower).substr(lower.empty() ? 0 : 1);
    if ((kind != "position" && kind != "rotation") || lower[0] < 'x' || lower[0] > 'z') {
      fail("a channel such as 'Xposition' or 'Zrotation'", word);
    }
    return {.is_rotation = kind == "rotation", .axis = lower[0] - 'x'};
  }

  JointIndex open_joint(std::string joint_name, JointIndex parent) {
    if (character_.joints.size() >= kMaxJoints) {
      throw Error(fmt::format("it has more than the limit of {} joints", kMaxJoints));
    }
    expect("{");
    expect("OFFSET");
    RawJoint& joint = character_.joints.emplace_back();
    joint.name = std::move(joint_name);
    joint.parent = parent;
    joint.rest.translation = from_glm(glm::dvec3{number(), number(), number()});
    std::vector<BvhChannel>& channels = channels_.emplace_back();
    for (std::size_t left = accept("CHANNELS") ? count() : 0; left > 0; --left) {
      channels.push_back(channel());
    }
    row_size_ += channels.size();
    return static_cast<JointIndex>(character_.joints.size() - 1);
  }

  void read_hierarchy() {
    JointIndex open = kNoJoint;
    while (open != kNoJoint || !accept("MOTION")) {
      if (accept(open == kNoJoint ? "ROOT" : "JOINT")) {
        open = open_joint(std::string(name()), open);
      } else if (open == kNoJoint) {
        fail("'ROOT' or 'MOTION'", take_word(rest_));
      } else if (accept("End")) {
        name();
        open = open_joint("EndSite_" + character_.joints[open].name, open);
      } else if (accept("}")) {
        open = character_.joints[open].parent;
      } else {
        fail("'JOINT', 'End Site' or '}'", take_word(rest_));
      }
    }
  }

  void check_row_count(std::size_t frames) const {
    std::size_t words = 0;
    for (std::string_view text = rest_; !take_word(text).empty();) {
      ++words;
    }
    const std::size_t rows = words / row_size_;
    if (rows < frames) {
      throw Error(fmt::format("'Frames:' says {}, but the file ends after {}", frames, rows));
    }
    if (words % row_size_ != 0) {
      throw Error(fmt::format("its rows do not all have the {} numbers that 'CHANNELS' declares",
                              row_size_));
    }
    if (rows > frames) {
      file_.warn(
          fmt::format("'Frames:' says {}, but there are {}; the rest are left out", frames, rows));
    }
  }

  /// A position replaces the joint's offset. Rotations compose in the order of their channels.
  void read_key(float seconds, RawJointTracks& tracks) {
    glm::dvec3 position = to_glm(character_.joints[tracks.joint].rest.translation);
    glm::dquat rotation(1, 0, 0, 0);
    bool moves = false;
    for (const auto [is_rotation, axis] : channels_[tracks.joint]) {
      if (is_rotation) {
        rotation *= glm::angleAxis(glm::radians(number()), glm::dmat3(1)[axis]);
      } else {
        position[axis] = number();
        moves = true;
      }
    }
    tracks.rotation.times.push_back(seconds);
    tracks.rotation.values.push_back(from_glm(rotation));
    if (moves) {
      tracks.translation.times.push_back(seconds);
      tracks.translation.values.push_back(from_glm(position));
    }
  }

  void read_motion() {
    if (row_size_ == 0) {
      throw Error("its joints have no channels");
    }
    expect("Frames");
    expect(":");
    const std::size_t frames = count();
    expect("Frame");
    expect("Time");
    expect(":");
    const double frame_seconds = number();
    check_row_count(frames);
    if (frames == 0) {
      return;
    }
    constexpr double kLongestFrameSeconds = 2;
    if (frames > 2 && frame_seconds > kLongestFrameSeconds) {
      throw Error(fmt::format(
          "its 'Frame Time:' of {} must be in seconds, and not milliseconds or frames a second",
          frame_seconds));
    }
    const double duration = static_cast<double>(frames - 1) * frame_seconds;
    if ((frames > 1 && frame_seconds <= 0) || duration > kMaxClipSeconds) {
      throw Error(fmt::format("a 'Frame Time:' of {} s does not give a clip of 0 to 24 hours",
                              frame_seconds));
    }
    RawClip& clip = character_.clips.emplace_back();
    clip.name = to_utf8(file_.path.stem());
    clip.duration_seconds = from_glm(duration);
    for (std::size_t joint = 0; joint < channels_.size(); ++joint) {
      if (!channels_[joint].empty()) {
        clip.joints.push_back({.joint = static_cast<JointIndex>(joint)});
      }
    }
    for (std::size_t frame = 0; frame < frames; ++frame) {
      for (RawJointTracks& tracks : clip.joints) {
        read_key(from_glm(static_cast<double>(frame) * frame_seconds), tracks);
      }
    }
  }

  const ModelFile& file_;
  std::string_view whole_;
  std::string_view rest_;
  RawCharacter character_;
  std::vector<std::vector<BvhChannel>> channels_;  ///< By joint.
  std::size_t row_size_ = 0;
};

}  // namespace

RawCharacter read_bvh(const ModelFile& file) { return BvhReader(file).read(); }

}  // namespace osteon
