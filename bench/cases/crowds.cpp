#include "cases/crowds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <deque>
#include <limits>

#include "harness/clock.hpp"
#include "harness/named_clip.hpp"
#include "harness/playhead.hpp"
#include "harness/require_ok.hpp"
#include "osteon/bake.hpp"
#include "osteon/import.hpp"
#include "osteon/openmp.hpp"
#include "osteon/osteon.hpp"

namespace osteon::bench {
namespace {

constexpr int kCrowdRounds = 25;
constexpr std::size_t kLibraryBytes = 256'000'000;

using ClipPair = std::array<Clip, 2>;

RawCharacter import_two_clips(const std::filesystem::path& model, std::string_view names) {
  RawCharacter raw = import_model(model);
  if (raw.clips.empty()) {
    throw Error(model.string() + ": no clip to play");
  }
  if (names.empty()) {
    raw.clips = {raw.clips.front(), raw.clips.back()};
    return raw;
  }
  const std::size_t comma = names.find(',');
  if (comma == std::string_view::npos) {
    throw Error("--clips needs two names with a comma between them");
  }
  raw.clips = {named_clip(raw, model.string(), std::string(names.substr(0, comma))),
               named_clip(raw, model.string(), std::string(names.substr(comma + 1)))};
  return raw;
}

/// Copies of two clips, each at its own address, which is all that a cache can tell of them.
class Library {
 public:
  explicit Library(const RawCharacter& raw) {
    const Buffer file = bake(raw, {.clips_only = true});
    const std::size_t size = file.bytes().size();
    const std::size_t lines = size / sizeof(Line) + 1;
    memory_.resize(std::max(kLibraryBytes / sizeof(Line), lines));
    for (std::size_t first = 0; first + lines <= memory_.size(); first += lines) {
      auto* copy = reinterpret_cast<std::byte*>(&memory_[first]);
      std::memcpy(copy, file.bytes().data(), size);
      const Asset asset = Asset::open({copy, size}).value();
      pairs.push_back({asset.clip(0), asset.clip(1)});
    }
  }

  std::vector<ClipPair> pairs;

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  std::vector<Line> memory_;
};

/// The joints that have at most two below them: on a humanoid, fingers, toes and the like.
std::vector<JointIndex> extremities(const Skeleton& skeleton) {
  std::vector<int> below(skeleton.joint_count());
  std::vector<JointIndex> joints;
  for (auto joint = static_cast<JointIndex>(below.size()); joint-- > 0;) {
    if (const JointIndex parent = skeleton.parents()[joint]; parent != kNoJoint) {
      below[parent] += below[joint] + 1;
      if (below[joint] <= 2) {
        joints.push_back(joint);
      }
    }
  }
  return joints;
}

struct Setup {
  std::string name;
  std::size_t characters = 1000;
  std::uint32_t threads = 1;
  bool uses_library = false;
  bool switches_clips = false;  ///< Takes other clips each frame, so that none is ever in cache.
  std::uint8_t detail_level = 0;
  std::uint8_t update_period = 1;
  bool culls_half = false;
};

double wall_nanoseconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::nano>(now).count();
}

Crowd create_crowd(const Asset& asset, const Setup& setup) {
  const std::vector<JointIndex> frozen = extremities(asset.skeleton());
  const DetailLevel levels[] = {{frozen}};
  const Executor executor = setup.threads > 1 ? openmp_executor(setup.threads) : Executor{};
  return Crowd::create(asset, {setup.characters, executor, levels}).value();
}

/// A crowd in which each character samples two clips, blends them, and gets a palette.
class Trial {
 public:
  Trial(const Asset& asset, const Library& library, const Setup& setup)
      : setup_(setup),
        pairs_(library.pairs.data(), setup.uses_library ? library.pairs.size() : 1),
        durations_{asset.clip(0).duration_seconds(), asset.clip(1).duration_seconds()},
        crowd_(create_crowd(asset, setup)),
        playheads_(scattered_playheads(setup.characters, durations_)),
        ops_(setup.characters),
        members_(setup.characters),
        palettes_(setup.characters * asset.skin().joints.size()) {
    for (std::size_t index = 0; index < members_.size(); ++index) {
      members_[index] = {ops_[index], setup.detail_level, setup.update_period,
                         setup.culls_half && index % 2 == 1};
    }
  }

  /// A small crowd is timed in several short batches, so that some escape other programs' load.
  void run_round() {
    const bool is_small = setup_.characters <= 1000;
    const int frames = is_small ? 4 : 1;
    const auto updates = static_cast<double>(frames * setup_.characters);
    for (int batch = 0; batch < (is_small ? 4 : 1); ++batch) {
      const double cpu_start = thread_nanoseconds();
      const double wall_start = wall_nanoseconds();
      for (int frame = 0; frame < frames; ++frame) {
        update();
      }
      wall_ns = std::min(wall_ns, (wall_nanoseconds() - wall_start) / updates);
      cpu_ns = std::min(cpu_ns, (thread_nanoseconds() - cpu_start) / updates);
    }
  }

  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] const std::vector<Mat3x4>& palettes() const { return palettes_; }

  double cpu_ns = std::numeric_limits<double>::infinity();
  double wall_ns = cpu_ns;

 private:
  void update() {
    std::size_t pair = first_pair_;
    for (std::size_t index = 0; index < members_.size(); ++index) {
      Playhead& playhead = playheads_[index];
      ops_[index][0] = PoseOp::sample(pairs_[pair][0], playhead.advance(0, durations_[0]));
      ops_[index][1] = PoseOp::sample(pairs_[pair][1], playhead.advance(1, durations_[1]));
      ops_[index][2] = PoseOp::overlay(playhead.weight);
      pair = pair + 1 < pairs_.size() ? pair + 1 : 0;
    }
    first_pair_ = setup_.switches_clips ? pair : 0;
    require_ok(crowd_.update(members_, {.palettes = palettes_}));
  }

  Setup setup_;
  std::span<const ClipPair> pairs_;
  std::size_t first_pair_ = 0;
  std::array<float, 2> durations_;
  Crowd crowd_;
  std::vector<Playhead> playheads_;
  std::vector<std::array<PoseOp, 3>> ops_;
  std::vector<CrowdMember> members_;
  std::vector<Mat3x4> palettes_;
};

}  // namespace

void print_crowd_scaling(const std::filesystem::path& model, std::string_view clip_names) {
  const RawCharacter raw = import_two_clips(model, clip_names);
  const Buffer file = bake(raw);
  const Asset asset = Asset::open(file.bytes()).value();
  const Library library(raw);
  const Setup setups[] = {
      {.name = "1,000 characters"},
      {.name = "two threads", .threads = 2},
      {.name = "100,000 characters", .characters = 100'000},
      {.name = "each has its own clips", .uses_library = true},
      {.name = "other clips every frame", .uses_library = true, .switches_clips = true},
      {.name = fmt::format("{} joints frozen", extremities(asset.skeleton()).size()),
       .detail_level = 1},
      {.name = "updated one frame in 4", .update_period = 4},
      {.name = "half culled", .culls_half = true}};
  std::deque<Trial> trials;
  for (const Setup& setup : setups) {
    trials.emplace_back(asset, library, setup);
  }
  for (int round = 0; round < kCrowdRounds; ++round) {
    std::ranges::for_each(trials, &Trial::run_round);
  }
  if (trials[0].palettes() != trials[1].palettes()) {
    throw Error("two threads and one disagree on the palettes");
  }

  fmt::print("{}: {} joints, '{}' blended with '{}'; the library has {} clips in {} MB\n",
             model.filename().string(), raw.joints.size(), raw.clips[0].name, raw.clips[1].name,
             2 * library.pairs.size(), kLibraryBytes / 1'000'000);
  fmt::print("{:26}{:>14}{:>7}{:>8}{:>7}\n", "crowd", "ns/character", "time", "speed", "clock");
  for (const Trial& trial : trials) {
    const bool is_threaded = trial.setup().threads > 1;
    const double Trial::* clock = is_threaded ? &Trial::wall_ns : &Trial::cpu_ns;
    const double share = trial.*clock / trials[0].*clock;
    fmt::print("{:26}{:14.0f}{:7.2f}{:8.2f}{:>7}\n", trial.setup().name, trial.*clock, share,
               1 / share, is_threaded ? "wall" : "CPU");
  }
}

}  // namespace osteon::bench
