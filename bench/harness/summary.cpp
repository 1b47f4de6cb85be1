#include "harness/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "harness/clock.hpp"

namespace osteon::bench {
namespace {

constexpr int kRounds = 60;
/// A thousand times what reading the clock costs.
constexpr double kBatchNanoseconds = 1e6;

class Stopwatch {
 public:
  explicit Stopwatch(const std::function<void()>& work) : work_(&work) {
    while (work && time_batch() < kBatchNanoseconds) {
      calls_ *= 2;
    }
  }

  void run_batch() {
    if (*work_) {
      least_ = std::min(least_, time_batch() / calls_);
    }
  }

  [[nodiscard]] double least_nanoseconds() const { return least_; }

 private:
  [[nodiscard]] double time_batch() const {
    const double start = thread_nanoseconds();
    for (int call = 0; call < calls_; ++call) {
      (*work_)();
    }
    return thread_nanoseconds() - start;
  }

  const std::function<void()>* work_;
  int calls_ = 1;
  double least_ = std::numeric_limits<double>::infinity();
};

}  // namespace

void print_summary(const Workload& workload, std::FILE* out) {
  std::vector<Stopwatch> watches;
  for (const Stage& stage : workload.stages) {
    watches.emplace_back(stage.osteon);
    watches.emplace_back(stage.textbook);
  }
  for (int round = 0; round < kRounds; ++round) {
    std::ranges::for_each(watches, &Stopwatch::run_batch);
  }

  fmt::print(out, "\n{}: least CPU time of {} interleaved rounds\n", workload.description, kRounds);
  fmt::print(out, "{:<24}{:>9}{:>17}{:>12}{:>14}{:>8}\n", "stage", "items", "osteon ns/item",
             "osteon ns", "textbook ns", "ratio");
  for (std::size_t index = 0; index < workload.stages.size(); ++index) {
    const Stage& stage = workload.stages[index];
    const double ours = watches[2 * index].least_nanoseconds();
    const double theirs = watches[2 * index + 1].least_nanoseconds();
    fmt::print(out, "{:<24}{:>9}{:>10.2f}/{:<6}{:>12.0f}", stage.name, stage.items,
               ours / static_cast<double>(stage.items), stage.unit, ours);
    fmt::print(out, "{}\n",
               stage.textbook ? fmt::format("{:>14.0f}{:>8.1f}", theirs, theirs / ours) : "");
  }
}

}  // namespace osteon::bench
