// Compares osteon's two encodings of a model's clips, and ACL's if the build has it.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <random>

#include "compare/clips/codec.hpp"
#include "compare/shell.hpp"
#include "harness/harness.hpp"
#include "harness/playhead.hpp"

namespace osteon::bench {
namespace {

constexpr std::string_view kUsage =
    R"(usage: osteon-compare-clips MODEL [--sample-rate HZ] [--max-error MM] [--source-scale FACTOR]
                            [--simd NAME] [--check]

Compresses all of a model's clips as osteon's compact and fast encodings, and with ACL if the build
has it. Gives their bytes and errors, and the time to sample a pose. A ratio is ACL's time over the
compact encoding's, or without ACL, the fast encoding's.

  --sample-rate HZ       The frames that every codec is given. The default is 30.
  --max-error MM         The default is 0.1.
  --source-scale FACTOR  Brings the model to metres.
  --simd NAME            osteon's kernels: scalar, SSE4, AVX2, AVX512 or NEON.
  --check                Only check the outputs.
)";

struct Entry {
  std::string name;
  std::unique_ptr<Codec> codec;
  bool has_bound = true;
  std::size_t bytes = 0;
  double error = 0;  ///< In metres, at any time.
};

double take_positive(Arguments& arguments, std::string_view option, double otherwise) {
  const std::string text = arguments.take_value(option);
  if (text.empty()) {
    return otherwise;
  }
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (*end != 0 || std::isnan(value) || value <= 0 || value >= 1e4) {
    throw UsageError(fmt::format("{} needs a number between 0 and 10000", option));
  }
  return value;
}

class Comparison {
 public:
  Comparison(const std::string& path, const SourceOptions& options, Simd simd)
      : source_(path, options) {
    entries_.push_back({"compact", make_osteon_codec(source_, Encoding::kCompact, simd)});
#ifdef OSTEON_COMPARE_ACL
    entries_.push_back({"acl", make_acl_codec(source_), false});
#endif
    entries_.push_back({"fast", make_osteon_codec(source_, Encoding::kFast, simd)});
    for (std::size_t clip = 0; clip < clip_count(); ++clip) {
      measure(clip);
    }
  }

  void report_sizes(Case& bench) const {
    for (const Entry& entry : entries_) {
      bench.report(entry.name + "_bytes", static_cast<double>(entry.bytes));
      bench.report(entry.name + "_mm", entry.error * 1e3);
      // Model matrices in floats add a little to what the baker measured.
      if (entry.has_bound && entry.error > source_.options.max_error_metres * 1.05) {
        throw Error(fmt::format("{} errs by {:.3f} mm", entry.name, entry.error * 1e3));
      }
    }
  }

  /// Plays each clip in turn, forwards at 60 Hz.
  void time_warm(Case& bench) {
    const std::size_t frames = std::max<std::size_t>(500, 10'000 / clip_count());
    std::vector<std::vector<float>> times(clip_count());
    for (std::size_t clip = 0; clip < clip_count(); ++clip) {
      Playhead playhead;
      times[clip].resize(frames);
      std::ranges::generate(times[clip], [&] { return playhead.advance(0, duration(clip)); });
    }
    std::vector<Contender> contenders;
    for (const Entry& entry : entries_) {
      const auto run = [&] {
        for (std::size_t clip = 0; clip < times.size(); ++clip) {
          entry.codec->replay(clip, times[clip]);
        }
      };
      contenders.push_back({entry.name, run, frames * clip_count()});
    }
    bench.time(15, contenders);
    check({clip_count() - 1, times.back().back()});
  }

  /// Samples at random from as many clips as take `fast_bytes` in the fast encoding.
  void time_library(std::size_t fast_bytes, Case& bench) {
    const std::size_t clips =
        std::max<std::size_t>(1, fast_bytes * clip_count() / entries_.back().bytes);
    std::vector<Pick> picks(bench.check_only() ? 100 : 15'000);
    std::vector<Contender> contenders;
    for (const Entry& entry : entries_) {
      entry.codec->grow(clips);
      // Every codec gets the same picks, and new ones at each turn. Those before fill the cache.
      // NOLINTNEXTLINE(bugprone-random-generator-seed)
      const auto prepare = [&, random = std::mt19937()]() mutable {
        pick(clips, random, picks, *entry.codec);
        entry.codec->sample_chosen();
        pick(clips, random, picks, *entry.codec);
      };
      contenders.push_back(
          {entry.name, [&] { entry.codec->sample_chosen(); }, picks.size(), 1, prepare});
    }
    bench.time(9, contenders);
    check(picks.back());
  }

  [[nodiscard]] std::string describe() const {
    return fmt::format("{} joints, {} clips", source_.raw.joints.size(), clip_count());
  }

 private:
  [[nodiscard]] std::size_t clip_count() const { return source_.raw.clips.size(); }
  [[nodiscard]] float duration(std::size_t clip) const {
    return source_.raw.clips[clip % clip_count()].duration_seconds;
  }

  void pick(std::size_t clips, std::mt19937& random, std::span<Pick> picks, Codec& codec) const {
    for (Pick& each : picks) {
      each.clip = random() % clips;
      each.seconds = std::uniform_real_distribution<float>(0, duration(each.clip))(random);
    }
    codec.choose(picks);
  }

  /// Looks eight times between each two frames.
  void measure(std::size_t clip) {
    const double rate = 8 * source_.options.rate_hz;
    for (int look = 0; look <= std::lround(duration(clip) * rate); ++look) {
      const auto time = static_cast<float>(look / rate);
      const std::vector<Mat3x4> exact = source_.model_of(source_.exact(clip, time));
      for (Entry& entry : entries_) {
        entry.codec->replay(clip, {&time, 1});
        entry.error =
            std::max(entry.error, shell_distance(exact, source_.model_of(entry.codec->pose())));
      }
    }
    for (Entry& entry : entries_) {
      entry.bytes += entry.codec->bytes(clip);
    }
  }

  /// That each codec was left with this pose, within about its error.
  void check(const Pick& last) const {
    const std::vector<Mat3x4> exact =
        source_.model_of(source_.exact(last.clip % clip_count(), last.seconds));
    for (const Entry& entry : entries_) {
      require_agreement(shell_distance(exact, source_.model_of(entry.codec->pose())) <=
                            entry.error + source_.options.max_error_metres,
                        "the last pose of " + entry.name);
    }
  }

  Source source_;
  std::vector<Entry> entries_;
};

void compare(Arguments& arguments, Suite& suite) {
  const SourceOptions options{take_positive(arguments, "--sample-rate", 30),
                              take_positive(arguments, "--max-error", 0.1) / 1e3,
                              take_positive(arguments, "--source-scale", 1),
                              suite.check_only() ? 0.0 : 1500};
  const Simd simd = arguments.take_simd();
  const std::vector<std::string> paths = arguments.take_paths();
  if (paths.size() != 1) {
    throw UsageError("give one model");
  }
  Comparison comparison(paths[0], options, simd);
  Suite::describe("simd", to_string(simd));
  Suite::describe("model", comparison.describe());
  suite.add("size", [&](Case& bench) { comparison.report_sizes(bench); });
  suite.add("warm", [&](Case& bench) { comparison.time_warm(bench); });
  for (const std::size_t kilobytes : {256, 1024, 4096, 16384, 65536}) {
    if (kilobytes < 4096 || !suite.check_only()) {
      suite.add(fmt::format("library/{}_kB", kilobytes),
                [&, kilobytes](Case& bench) { comparison.time_library(kilobytes << 10, bench); });
    }
  }
  if (!suite.check_only()) {
    suite.add("cold", [&](Case& bench) { comparison.time_library(std::size_t{192} << 20, bench); });
  }
  suite.run();
}

}  // namespace
}  // namespace osteon::bench

int main(int argc, char** argv) {
  return osteon::bench::run_program(argc, argv, osteon::bench::kUsage, osteon::bench::compare);
}
