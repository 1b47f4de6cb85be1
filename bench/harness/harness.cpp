#include "harness/harness.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <limits>

#include "osteon/error.hpp"

namespace osteon::bench {
namespace {

double time_turn(const Contender& contender, int calls, const std::function<double()>& clock) {
  if (contender.prepare) {
    contender.prepare();
  }
  const double start = clock();
  for (int call = 0; call < calls; ++call) {
    contender.run();
  }
  return clock() - start;
}

int calls_in_turn(const Contender& contender, const std::function<double()>& clock) {
  if (contender.calls != kAutomaticCalls) {
    return contender.calls;
  }
  int calls = 1;
  while (time_turn(contender, calls, clock) < 1e6) {
    calls *= 2;
  }
  return calls;
}

class SilentReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

}  // namespace

double thread_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

double wall_nanoseconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::nano>(now).count();
}

std::vector<double> Case::time(int rounds, const std::vector<Contender>& contenders,
                               const std::function<double()>& clock) {
  std::vector<int> calls(contenders.size(), 1);
  if (!check_only_) {
    std::ranges::transform(contenders, calls.begin(),
                           [&](const Contender& each) { return calls_in_turn(each, clock); });
  }
  std::vector<double> least(contenders.size(), std::numeric_limits<double>::infinity());
  for (int round = 0; round < (check_only_ ? 1 : rounds); ++round) {
    for (std::size_t index = 0; index < contenders.size(); ++index) {
      least[index] = std::min(least[index], time_turn(contenders[index], calls[index], clock));
    }
  }
  for (std::size_t index = 0; index < contenders.size(); ++index) {
    least[index] /= static_cast<double>(contenders[index].items) * calls[index];
    report(contenders[index].name + "_ns", least[index]);
  }
  if (least.size() > 1) {
    report("ratio", least[1] / least[0]);
  }
  return least;
}

void Case::report(const std::string& name, double value) {
  if (!check_only_) {
    state_.counters[name] = value;
  }
}

void Case::label(const std::string& text) { state_.SetLabel(text); }

void Case::skip(const std::string& reason) {
  state_.counters.clear();
  label("not measured: " + reason);
}

void require_agreement(bool agree, std::string_view what) {
  if (!agree) {
    throw Error(fmt::format("the contenders disagree on {}", what));
  }
}

void Suite::add(const std::string& name, std::function<void(Case&)> body) {
  const auto run_case = [this, name, body = std::move(body)](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        Case running(state, check_only_);
        body(running);
      } catch (const std::exception& error) {
        failures_ += fmt::format("\n  {}: {}", name, error.what());
        state.SkipWithError(error.what());
      }
    }
  };
  // One iteration holds every round. Version 1.7 takes the name only as a C string.
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks,readability-redundant-string-cstr)
  auto* registered = benchmark::RegisterBenchmark(name.c_str(), run_case);
  registered->Iterations(1)->Unit(benchmark::kMillisecond);
}

void Suite::describe(const std::string& key, const std::string& text) {
  benchmark::AddCustomContext(key, text);
}

void Suite::run(bool quiet) {
  SilentReporter silent;
  const std::size_t count = benchmark::RunSpecifiedBenchmarks(quiet ? &silent : nullptr);
  benchmark::Shutdown();
  if (count == 0) {
    throw UsageError("this build has no such case");
  }
  if (!failures_.empty()) {
    throw Error("these cases failed:" + failures_);
  }
}

bool Suite::has_filter() { return !benchmark::GetBenchmarkFilter().empty(); }

bool Arguments::take_flag(std::string_view option) { return std::erase(words_, option) > 0; }

std::string Arguments::take_value(std::string_view option) {
  const auto found = std::ranges::find(words_, option);
  if (found == words_.end()) {
    return {};
  }
  if (found + 1 == words_.end() || found[1].empty()) {
    throw UsageError(*found + " needs a value");
  }
  std::string value = found[1];
  words_.erase(found, found + 2);
  return value;
}

std::vector<std::string> Arguments::take_list(std::string_view option) {
  const std::string text = take_value(option);
  std::vector<std::string> items;
  for (std::size_t start = 0; start < text.size(); start += items.back().size() + 1) {
    items.push_back(text.substr(start, text.find(',', start) - start));
  }
  return items;
}

Simd Arguments::take_simd() {
  const std::string name = take_value("--simd");
  if (name.empty()) {
    return best_simd();
  }
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  std::string names;
  for (const Simd simd : {Simd::kScalar, Simd::kSse4, Simd::kAvx2, Simd::kAvx512, Simd::kNeon}) {
    if (is_supported(simd)) {
      if (std::ranges::equal(name, std::string_view(to_string(simd)), {}, lower, lower)) {
        return simd;
      }
      names += fmt::format(" {}", to_string(simd));
    }
  }
  throw UsageError(fmt::format("no kernels '{}' run here; there are:{}", name, names));
}

std::vector<std::string> Arguments::take_paths() {
  for (const std::string& word : words_) {
    if (word.starts_with('-')) {
      throw UsageError("unexpected argument '" + word + "'");
    }
  }
  return std::exchange(words_, {});
}

int run_program(int argc, char** argv, std::string_view usage,
                void (*program)(Arguments&, Suite&)) {
  if (Arguments all({argv + 1, argv + argc}); all.take_flag("--help") || all.take_flag("-h")) {
    fmt::print("{}\nGoogle Benchmark's flags work too:\n", usage);
    benchmark::PrintDefaultHelp();
    return 0;
  }
  // This default goes first, so that the command line can override it.
  char tabular[] = "--benchmark_counters_tabular=true";
  std::vector<char*> words{argv[0], tabular};
  words.insert(words.end(), argv + 1, argv + argc);
  int count = argc + 1;
  benchmark::Initialize(&count, words.data());
  try {
    Arguments arguments({words.begin() + 1, words.begin() + count});
    Suite suite(arguments.take_flag("--check"));
    program(arguments, suite);
    return 0;
  } catch (const UsageError& error) {
    fmt::print(stderr, "{}: {}\n{}", argv[0], error.what(), usage);
    return 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", argv[0], error.what());
    return 1;
  }
}

}  // namespace osteon::bench
