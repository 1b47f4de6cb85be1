#include <algorithm>
#include <array>
#include <cstring>

#include "cases/cases.hpp"
#include "harness/named_clip.hpp"
#include "harness/playhead.hpp"
#include "osteon/bake.hpp"
#include "osteon/openmp.hpp"
#include "osteon/osteon.hpp"

namespace osteon::bench {
namespace {

constexpr std::size_t kLibraryBytes = 256'000'000;

using ClipPair = std::array<Clip, 2>;

RawCharacter with_two_clips(const Model& model, const std::vector<std::string>& names) {
  RawCharacter raw = model.raw;
  if (raw.clips.empty()) {
    throw Error(model.path + ": no clip to play");
  }
  if (names.empty()) {
    raw.clips = {raw.clips.front(), raw.clips.back()};
  } else {
    raw.clips = {named_clip(raw, model.path, names[0]), named_clip(raw, model.path, names[1])};
  }
  return raw;
}

/// Copies of two clips, each at its own address, which is all that a cache can tell of them.
class Library {
 public:
  /// Holds as many copies as fit in `bytes`, and at least one.
  Library(const RawCharacter& raw, std::size_t bytes) {
    const Buffer file = bake(raw, {.clips_only = true});
    const std::size_t size = file.bytes().size();
    const std::size_t lines = size / sizeof(Line) + 1;
    memory_.resize(std::max(bytes / sizeof(Line), lines));
    for (std::size_t first = 0; first + lines <= memory_.size(); first += lines) {
      auto* copy = reinterpret_cast<std::byte*>(&memory_[first]);
      std::memcpy(copy, file.bytes().data(), size);
      const Asset asset = value_or_throw(Asset::open({copy, size}));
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
  const char* name = "";
  std::size_t characters = 1000;
  std::uint32_t threads = 1;
  bool uses_library = false;
  bool switches_clips = false;  ///< Takes other clips each frame, so that none is ever in cache.
  std::uint8_t detail_level = 0;
  std::uint8_t update_period = 1;
  bool culls_half = false;
};

constexpr Setup kVariations[] = {
    {.name = "two_threads", .threads = 2},
    {.name = "100000_characters", .characters = 100'000},
    {.name = "own_clips", .uses_library = true},
    {.name = "other_clips_every_frame", .uses_library = true, .switches_clips = true},
    {.name = "extremities_frozen", .detail_level = 1},
    {.name = "one_frame_in_4", .update_period = 4},
    {.name = "half_culled", .culls_half = true}};

Crowd create_crowd(const Asset& asset, const Setup& setup) {
  const std::vector<JointIndex> frozen = extremities(asset.skeleton());
  const DetailLevel levels[] = {{frozen}};
  const Executor executor = setup.threads > 1 ? openmp_executor(setup.threads) : Executor{};
  return value_or_throw(Crowd::create(asset, {setup.characters, executor, levels}));
}

/// A crowd in which each character samples two clips, blends them, and gets a palette.
class BlendingCrowd {
 public:
  BlendingCrowd(const Asset& asset, const Library& library, const Setup& setup)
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

  /// A small crowd's turn is four frames, which holds a whole period of the slowest updates.
  Contender contender(const char* name) {
    return {name, [this] { update(); }, setup_.characters, setup_.characters <= 1000 ? 4 : 1};
  }

  [[nodiscard]] const std::vector<Mat3x4>& palettes() const { return palettes_; }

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
    throw_if_failed(crowd_.update(members_, {.palettes = palettes_}));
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

void time_variation(const RawCharacter& raw, const Setup& setup, Case& bench) {
  const Buffer file = bake(raw);
  const Asset asset = value_or_throw(Asset::open(file.bytes()));
  const Library library(raw, setup.uses_library ? kLibraryBytes : 0);
  BlendingCrowd plain(asset, library, {});
  BlendingCrowd varied(asset, library, setup);
  bench.time(setup.characters <= 1000 ? 100 : 25,
             {plain.contender("plain"), varied.contender("varied")},
             setup.threads > 1 ? wall_nanoseconds : thread_nanoseconds);
  if (setup.threads > 1 || setup.uses_library) {
    require_agreement(plain.palettes() == varied.palettes(), "the palettes");
  }
  if (setup.detail_level > 0) {
    bench.label(std::to_string(extremities(asset.skeleton()).size()) + " joints frozen");
  }
}

}  // namespace

void add_crowd_cases(const Model& model, const std::vector<std::string>& clip_names, Suite& suite) {
  for (const Setup& setup : kVariations) {
    suite.add(std::string("crowd/") + setup.name, [&model, clip_names, setup](Case& bench) {
      time_variation(with_two_clips(model, clip_names), setup, bench);
    });
  }
}

}  // namespace osteon::bench
