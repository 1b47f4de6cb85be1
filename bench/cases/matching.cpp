// Motion matching: the search beside a brute force, and matched characters beside blended ones.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>

#include "cases/cases.hpp"
#include "cases/poser.hpp"
#include "harness/playhead.hpp"
#include "osteon/animator.hpp"
#include "osteon/file.hpp"
#include "runtime/core/access.hpp"
#include "runtime/matching/search.hpp"

namespace osteon::bench {
namespace {

using format::MatchDatabase;
using matching::Query;
using Eight = float __attribute__((vector_size(32)));

std::mt19937 same_dice() {
  return std::mt19937(1);  // NOLINT(bugprone-random-generator-seed): every run times one job.
}

struct Library {
  explicit Library(const std::string& path)
      : file(value_or_throw(Buffer::load(path.c_str()))),
        asset(value_or_throw(Asset::open(file.bytes()))) {
    for (const format::Section& entry : format::section_table(Access::bytes(asset))) {
      if (entry.type == format::SectionType::kMatch && database == nullptr) {
        database = reinterpret_cast<const MatchDatabase*>(Access::bytes(asset) + entry.offset);
        index_bytes = static_cast<double>(entry.size);
      }
    }
    if (database == nullptr || asset.skeleton().space() != Space{}) {
      throw Error(path + ": it needs a match state, and the default axes and unit");
    }
  }

  Buffer file;
  Asset asset;
  const MatchDatabase* database = nullptr;
  double index_bytes = 0;
};

/// Every searched frame's distance, in floats, laid out so that the compiler uses whole vectors.
class BruteForce {
 public:
  explicit BruteForce(const MatchDatabase& database)
      : width_(database.scales.count),
        frames_(database.frames.data(), database.trees[0].leaf_count * kBlock) {
    for (std::size_t first = 0; first < frames_.size(); first += kBlock) {
      for (std::size_t index = 0; index < width_; ++index) {
        for (const std::uint32_t frame : frames_.subspan(first, kBlock)) {
          values_.push_back(database.feature(frame, index));
        }
      }
    }
  }

// NOLINTBEGIN(modernize-use-nodiscard): Clang refuses that attribute on clones.
#if defined(__x86_64__) && defined(__linux__)
  [[gnu::target_clones("avx2", "default")]]
#endif
  float least_cost(const Query& query) const {
    auto least = static_cast<float>(query.most_cost);
    for (std::size_t first = 0; first < frames_.size(); first += kBlock) {
      const float* block = &values_[first * width_];
      std::array<Eight, 2> costs{};
      for (std::size_t index = 0; index < width_; ++index) {
        for (std::size_t half = 0; half < 2; ++half) {
          Eight gap;
          std::memcpy(&gap, block + index * kBlock + 8 * half, sizeof(gap));
          gap -= static_cast<float>(query.features[index]);
          costs[half] += gap * gap;
        }
      }
      const Eight low = costs[0] < costs[1] ? costs[0] : costs[1];
      const auto is_lower = low < least;
      const auto words = std::bit_cast<std::array<std::uint64_t, 4>>(is_lower);
      for (std::size_t lane = 0; (words[0] | words[1] | words[2] | words[3]) != 0 && lane < kBlock;
           ++lane) {
        if (frames_[first + lane] - query.first_skipped >= query.skipped_count) {
          least = std::min(least, +costs[lane / 8][lane % 8]);
        }
      }
    }
    return least;
  }
  // NOLINTEND(modernize-use-nodiscard)

 private:
  static constexpr std::size_t kBlock = format::kFanOut;

  std::size_t width_;
  std::span<const std::uint32_t> frames_;
  std::vector<float> values_;
};

/// The worst case: one frame's pose with another's path, as when the stick has just been flicked,
/// and no cost to beat.
std::vector<Query> random_queries(const Library& library) {
  const MatchDatabase& database = *library.database;
  std::mt19937 random = same_dice();
  std::vector<Query> queries(1000);
  for (Query& query : queries) {
    const auto pose = static_cast<std::uint32_t>(random() % database.places.count);
    const auto path = static_cast<std::uint32_t>(random() % database.places.count);
    for (std::size_t index = 0; index < database.scales.count; ++index) {
      query.features[index] = database.feature(index < format::kFirstHips ? path : pose, index);
    }
    query.first_skipped = pose - std::min(pose, 10U);
    query.skipped_count = 21;
  }
  return queries;
}

/// The graph's first two parameters are the stick.
void push_stick(std::mt19937& random, Animator& animator) {
  const float speed = std::array{0.0F, 1.2F, 1.2F, 2.5F, 2.5F}[random() % 5];
  const auto radians = static_cast<float>(random() % 1000);
  throw_if_failed(animator.set(ParameterIndex{0}, speed * std::sin(radians)));
  throw_if_failed(animator.set(ParameterIndex{1}, speed * std::cos(radians)));
}

/// The frame that plays, with the path that is wanted, and what a jump would have to beat.
Query query_of(const Library& library, const Animator& animator) {
  const MatchDatabase& database = *library.database;
  PlayingClip playing;
  static_cast<void>(animator.playing({&playing, 1}));
  const auto* take = std::find_if(database.takes.begin(), database.takes.end() - 1, [&](auto& own) {
    return library.asset.clip(own.clip).name() == playing.clip;
  });
  const std::uint32_t frame =
      std::min(take->first_frame +
                   static_cast<std::uint32_t>(playing.time_seconds * format::kMatchFrameRate),
               database.places.count - 1);
  const Trajectory wanted = animator.match_report().value_or(MatchReport{}).wanted;
  Query query{.most_cost = 0, .first_skipped = frame - std::min(frame, 10U), .skipped_count = 21};
  for (std::size_t index = 0; index < database.scales.count; ++index) {
    const PathPoint& point = wanted.ahead[index / 2 % format::kPathPoints];
    const Vec3 vector = index < format::kFirstFacing ? point.position : point.facing;
    const std::int16_t own = database.feature(frame, index);
    query.features[index] =
        index < format::kFirstHips
            ? matching::quantize(database.scales[index], index % 2 == 0 ? vector.x : vector.z)
            : own;
    const int gap = query.features[index] - own;
    query.most_cost += static_cast<std::uint32_t>(gap * gap);
  }
  constexpr auto kJumpCost =
      static_cast<std::uint32_t>(format::kFeatureSteps * format::kFeatureSteps);
  query.most_cost -= std::min(query.most_cost, kJumpCost);
  return query;
}

/// Those of a character that gets a new stick every three seconds, in random order.
std::vector<Query> played_queries(const Library& library) {
  std::mt19937 random = same_dice();
  Animator animator = value_or_throw(Animator::create(library.asset, {PoseWork::kNone}));
  std::vector<Query> queries;
  for (int step = 0; step < 3000; ++step) {
    if (step % 30 == 0) {
      push_stick(random, animator);
    }
    if (const Query query = query_of(library, animator); query.most_cost > 0) {
      queries.push_back(query);
    }
    throw_if_failed(animator.advance(0.1F));
  }
  std::ranges::shuffle(queries, random);
  return queries;
}

void time_search(const std::string& path, std::vector<Query> (*make_queries)(const Library&),
                 Case& bench) {
  const Library library(path);
  const MatchDatabase& database = *library.database;
  const BruteForce brute(database);
  const std::vector<Query> queries = make_queries(library);
  std::vector<float> found(queries.size());
  std::vector<float> expected(queries.size());
  const auto search = [&] {
    std::ranges::transform(queries, found.begin(), [&](const Query& query) {
      return static_cast<float>(
          matching::search(database, database.trees[0], query, best_simd()).cost);
    });
  };
  const auto look_at_all = [&] {
    std::ranges::transform(queries, expected.begin(),
                           [&](const Query& query) { return brute.least_cost(query); });
  };
  bench.time(5, {{"tree", search, queries.size()}, {"brute_force", look_at_all, queries.size()}});
  bench.report("frames", database.places.count);
  bench.report("bytes_a_frame", library.index_bytes / database.places.count);
  // Floats round a sum of more than 24 bits.
  require_agreement(
      std::ranges::equal(found, expected,
                         [](float a, float b) { return std::abs(a - b) <= 1e-6F * a; }),
      "the least costs");
}

/// Each character gets a new stick every three seconds.
void time_characters(const std::string& path, Case& bench) {
  constexpr std::size_t kSpell = 180;
  const Library library(path);
  const Asset& asset = library.asset;
  Buffer scratch = value_or_throw(Buffer::create(Animator::scratch_bytes(asset.skeleton())));
  std::vector<Animator> animators;
  animators.reserve(Poser::kCount);
  while (animators.size() < Poser::kCount) {
    animators.push_back(value_or_throw(
        Animator::create(asset, {.pose_work = PoseWork::kOps, .scratch = scratch.bytes()})));
  }
  Poser poser(asset);
  std::mt19937 random = same_dice();
  std::size_t frame = 0;
  const auto match = [&] {
    for (std::size_t index = frame++ % kSpell; index < animators.size(); index += kSpell) {
      push_stick(random, animators[index]);
    }
    throw_if_failed(Animator::advance_all(animators, kFrameSeconds, poser.members));
    poser.update();
  };
  while (frame < kSpell) {
    match();
  }

  const std::array clips = {asset.clip(0), asset.clip(asset.clip_count() - 1)};
  std::vector<Playhead> heads = scattered_playheads(
      Poser::kCount, {clips[0].duration_seconds(), clips[1].duration_seconds()});
  std::vector<std::array<PoseOp, 3>> ops(Poser::kCount);
  Poser blender(asset);
  const auto blend = [&] {
    for (std::size_t index = 0; index < ops.size(); ++index) {
      const auto sample = [&](std::size_t clip) {
        return PoseOp::sample(clips[clip],
                              heads[index].advance(clip, clips[clip].duration_seconds()));
      };
      ops[index] = {sample(0), sample(1), PoseOp::overlay(heads[index].weight)};
      blender.members[index].ops = ops[index];
    }
    blender.update();
  };
  // A turn is a whole number of the intervals between searches.
  bench.time(20, {{"blended", blend, Poser::kCount, 12}, {"matched", match, Poser::kCount, 12}});
}

}  // namespace

void add_matching_cases(const std::string& path, Suite& suite) {
  suite.add("matching/search", [path](Case& bench) { time_search(path, played_queries, bench); });
  suite.add("matching/worst_search",
            [path](Case& bench) { time_search(path, random_queries, bench); });
  suite.add("matching/characters", [path](Case& bench) { time_characters(path, bench); });
}

}  // namespace osteon::bench
