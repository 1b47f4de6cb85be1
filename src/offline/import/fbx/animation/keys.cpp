// Reads a curve's keys in both versions' layouts, and works out the slopes that a file leaves open.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "offline/import/fbx/animation/curve.hpp"
#include "offline/import/fbx/syntax/syntax.hpp"
#include "osteon/error.hpp"

namespace osteon::fbx {
namespace {

// The bits of KeyAttrFlags.
constexpr std::uint32_t kConstant = 0x2;
constexpr std::uint32_t kCubic = 0x8;
constexpr std::uint32_t kTakesNextValue = 0x100;  // With kConstant.
constexpr std::uint32_t kTcb = 0x200;
constexpr std::uint32_t kUserSlopes = 0x400;
constexpr std::uint32_t kFlatBesideEqual = 0x1000;
constexpr std::uint32_t kTimeIndependent = 0x2000;
constexpr std::uint32_t kNoOvershoot = 0x4000;
constexpr std::uint32_t kStartWeighted = 0x1000000;
constexpr std::uint32_t kEndWeighted = 0x2000000;

/// A key as the file states it.
struct StoredKey {
  double time = 0;
  double value = 0;
  std::uint32_t flags = 0;
  /// Slopes per second at the segment's start and end; for automatic slopes, biases in percent;
  /// or tension, continuity and bias.
  std::array<double, 3> data{};
  double start_weight = Key::kThird;
  double end_weight = Key::kThird;
};

double to_weight(double stored) {
  return std::abs(stored - Key::kThird) < 1e-6 ? Key::kThird : std::clamp(stored, 0.0, 1.0);
}

/// From version 7.2, an ASCII file spells these floats' bits as integers.
float attribute_float(const Document& document, double stored) {
  if (!document.is_binary && document.version >= 7200 && stored == std::floor(stored) &&
      std::abs(stored) <= std::numeric_limits<std::uint32_t>::max()) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(static_cast<std::int64_t>(stored)));
  }
  return std::abs(stored) <= std::numeric_limits<float>::max() ? static_cast<float>(stored) : 0;
}

StoredKey read_attributes(const Document& document, std::int32_t flags, const double* data) {
  StoredKey key{.flags = static_cast<std::uint32_t>(flags)};
  for (std::size_t i = 0; i < key.data.size(); ++i) {
    key.data[i] = static_cast<double>(attribute_float(document, data[i]));
  }
  const auto weights = std::bit_cast<std::uint32_t>(attribute_float(document, data[2]));
  if ((key.flags & kStartWeighted) != 0) {
    key.start_weight = to_weight((weights & 0xffffU) / 1e4);
  }
  if ((key.flags & kEndWeighted) != 0) {
    key.end_weight = to_weight((weights >> 16U) / 1e4);
  }
  return key;
}

std::vector<StoredKey> read_arrays(const Document& document, const Node& node) {
  const std::vector<double> times = node.numbers_of("KeyTime");
  const std::vector<double> values = node.numbers_of("KeyValueFloat");
  // Runs of keys share their attributes.
  const std::vector<std::int32_t> runs = node.integers_of("KeyAttrRefCount");
  const std::vector<std::int32_t> flags = node.integers_of("KeyAttrFlags");
  const Node* data_node = node.find("KeyAttrDataFloat");
  const auto data = data_node ? data_node->unchecked_numbers() : std::vector<double>();
  if (times.size() != values.size() || flags.size() != runs.size() ||
      data.size() != 4 * runs.size()) {
    fail_damaged("the lists of an animation curve differ in length");
  }
  std::vector<StoredKey> keys;
  keys.reserve(times.size());
  for (std::size_t run = 0; run < runs.size(); ++run) {
    keys.resize(std::min(times.size(), keys.size() + static_cast<std::uint32_t>(runs[run])),
                read_attributes(document, flags[run], &data[4 * run]));
  }
  keys.resize(times.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i].time = times[i];
    keys[i].value = values[i];
  }
  return keys;
}

/// FBX 6 has one list, in which letters say what follows.
class KeyList {
 public:
  explicit KeyList(const Node& list) : list_(list) {}

  std::vector<StoredKey> read() {
    std::vector<StoredKey> keys;
    while (at_ < list_.values.size()) {
      StoredKey& key = keys.emplace_back(StoredKey{.time = number(), .value = number()});
      const char shape = letter();
      if (shape == 'U') {
        read_slopes(key);
        read_weights(key);
      } else if (shape == 'C') {
        key.flags = kConstant | (has_letter() && letter() == 'n' ? kTakesNextValue : 0);
      } else if (shape != 'L') {
        fail_damaged("a key is of an unknown kind");
      }
    }
    return keys;
  }

 private:
  double number() { return list_.number(at_++); }

  bool has_letter() const {
    return at_ < list_.values.size() &&
           (list_.values[at_].is_text() || list_.values[at_].element == 'C');
  }

  char letter() {
    if (!has_letter()) {
      fail_damaged("a key is incomplete");
    }
    const Value& value = list_.values[at_++];
    return value.bytes.empty() ? static_cast<char>(value.integer) : value.bytes[0];
  }

  void read_slopes(StoredKey& key) {
    const char kind = letter();
    key.flags = kCubic;
    if (kind == 's' || kind == 'b') {
      key.flags |= kUserSlopes;
      key.data = {number(), number(), 0};
      return;
    }
    if (kind == 't') {
      key.flags |= kTcb;
      key.data = {number(), number(), number()};
      return;
    }
    key.flags |= kTimeIndependent | kNoOvershoot;
    // Kinds of automatic slope; their parameters are undocumented.
    const int parameters = kind == 'p' || kind == 'q' ? 2 : static_cast<int>(kind == 'd');
    for (int i = 0; i < parameters; ++i) {
      number();
    }
  }

  void read_weights(StoredKey& key) {
    while (has_letter()) {
      const char kind = letter();
      if (kind == 'a' || kind == 'r') {
        key.start_weight = to_weight(number());
      }
      if (kind == 'a' || kind == 'l') {
        key.end_weight = to_weight(number());
      }
    }
  }

  const Node& list_;
  std::size_t at_ = 0;
};

/// The straight line from a key to its neighbour.
struct Chord {
  double seconds = 0;  ///< 0 where there is no neighbour.
  double slope = 0;
  double weight = 0;  ///< Of the key's handle on that side.
};

/// The chords' mean slope, moved towards `out` by a positive bias and `in` by a negative one.
/// 100% reaches that chord, and past 500% the slope also grows quadratically.
double biased_slope(const Chord& in, const Chord& out, double percent) {
  const bool is_inner = in.seconds > 0 && out.seconds > 0;
  const double mean = is_inner ? (in.slope + out.slope) / 2 : in.slope + out.slope;
  const double shift = is_inner ? (out.slope - in.slope) * percent / 200 : 0;
  const double excess = std::max(std::abs(percent) - 500, 0.0);
  return mean + shift + std::copysign(excess * excess / 250, shift != 0 ? shift : percent);
}

/// The nearest slope at which a handle stays between the two values that its chord joins.
double within_chord(const Chord& chord, double slope) {
  const double limit = chord.weight > 0 ? chord.slope / chord.weight : 0;
  return std::clamp(slope, std::min(limit, 0.0), std::max(limit, 0.0));
}

double automatic_slope(const Chord& in, const Chord& out, std::uint32_t flags, double bias) {
  const auto is_level = [](const Chord& chord) { return chord.seconds > 0 && chord.slope == 0; };
  const double seconds = in.seconds + out.seconds;
  if (seconds == 0 || ((flags & kFlatBesideEqual) != 0 && (is_level(in) || is_level(out)))) {
    return 0;
  }
  const double slope = (flags & kTimeIndependent) != 0
                           ? (in.slope * in.seconds + out.slope * out.seconds) / seconds
                           : biased_slope(in, out, bias);
  return (flags & kNoOvershoot) != 0 ? within_chord(in, within_chord(out, slope)) : slope;
}

/// The slopes per second with which the curve reaches and leaves a cubic key.
std::pair<double, double> slopes_at(std::span<const StoredKey> keys, std::size_t i,
                                    double ticks_per_second) {
  const StoredKey& key = keys[i];
  const StoredKey& previous = keys[i > 0 ? i - 1 : i];
  const double stored_in =
      i > 0 && (previous.flags & (kCubic | kTcb)) == kCubic ? previous.data[1] : 0;
  if ((key.flags & (kUserSlopes | kTcb)) == kUserSlopes) {
    return {stored_in, key.data[0]};
  }
  const auto chord = [&](const StoredKey& a, const StoredKey& b, double weight) {
    const double seconds = (b.time - a.time) / ticks_per_second;
    return Chord{seconds, seconds > 0 ? (b.value - a.value) / seconds : 0, weight};
  };
  const Chord in = chord(previous, key, previous.end_weight);
  const Chord out = chord(key, keys[std::min(i + 1, keys.size() - 1)], key.start_weight);
  if ((key.flags & kTcb) != 0) {
    // Kochanek and Bartels' spline.
    const auto [tension, continuity, bias] = key.data;
    const double share = (1 - tension) * (in.seconds > 0 && out.seconds > 0 ? 0.5 : 1);
    const double behind = share * (1 + bias) * in.slope;
    const double ahead = share * (1 - bias) * out.slope;
    return {behind + ahead + continuity * (ahead - behind),
            behind + ahead - continuity * (ahead - behind)};
  }
  return {automatic_slope(in, out, key.flags, -stored_in),
          automatic_slope(in, out, key.flags, key.data[0])};
}

std::vector<Key> resolve(std::span<const StoredKey> stored, double ticks_per_second) {
  std::vector<Key> keys;
  keys.reserve(stored.size());
  for (std::size_t i = 0; i < stored.size(); ++i) {
    const StoredKey& source = stored[i];
    if (i > 0 && source.time < stored[i - 1].time) {
      throw Error("the keys of an animation curve are out of order");
    }
    Key key{.time = source.time, .value = source.value};
    if ((source.flags & kConstant) != 0) {
      key.shape = Key::Shape::kHold;
      if ((source.flags & kTakesNextValue) != 0 && i + 1 < stored.size()) {
        // The key's own value lasts for an instant, which a float time can still tell apart.
        keys.push_back(key);
        key.time +=
            std::floor(std::min(ticks_per_second * 2e-5, (stored[i + 1].time - key.time) / 2));
        key.value = stored[i + 1].value;
      }
    } else if ((source.flags & kCubic) != 0) {
      const auto [in, out] = slopes_at(stored, i, ticks_per_second);
      if (!std::isfinite(in + out + source.data[1])) {
        throw Error("a key's tangent is NaN or infinite");
      }
      if (i > 0) {
        keys.back().end_slope = in / ticks_per_second;
      }
      key.shape = Key::Shape::kCubic;
      key.start_slope = out / ticks_per_second;
      key.end_slope = (source.flags & kTcb) != 0 ? 0 : source.data[1] / ticks_per_second;
      key.start_weight = source.start_weight;
      key.end_weight = source.end_weight;
    }
    keys.push_back(key);
  }
  return keys;
}

Extrapolation read_extrapolation(const Node* node) {
  const Node* type = node ? node->find("Type") : nullptr;
  if (!type) {
    return {};
  }
  const Node* repetition = node->find("Repetition");
  const std::int64_t count = repetition ? repetition->integer() : -1;
  const char letter = type->text().empty() ? static_cast<char>(type->integer()) : type->text()[0];
  const std::size_t mode = std::string_view("CKRMA").find(letter);  // In the order of Mode.
  return {mode == std::string_view::npos ? Extrapolation::Mode::kHold
                                         : static_cast<Extrapolation::Mode>(mode),
          count < 0 ? std::numeric_limits<double>::infinity() : static_cast<double>(count)};
}

}  // namespace

Curve read_curve(const Document& document, const Node& node, double ticks_per_second) {
  const Node* list = node.find("Key");
  return {resolve(list ? KeyList(*list).read() : read_arrays(document, node), ticks_per_second),
          read_extrapolation(node.find("Pre-Extrapolation")),
          read_extrapolation(node.find("Post-Extrapolation"))};
}

}  // namespace osteon::fbx
