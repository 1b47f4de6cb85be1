#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <exception>
#include <span>
#include <string_view>

#include "cases/animators.hpp"
#include "cases/crowds.hpp"
#include "cases/gpu.hpp"
#include "cases/machine.hpp"
#include "cases/retargeting.hpp"
#include "cases/solvers.hpp"
#include "cases/stages.hpp"
#include "harness/summary.hpp"
#include "osteon/error.hpp"

namespace osteon::bench {
namespace {

constexpr std::string_view kUsage =
    R"(usage: osteon-bench [MODEL] [--summary | --check] [--benchmark_...]
       osteon-bench [MODEL] --crowd [--clips A,B]
       osteon-bench [MODEL] --retarget SOURCE
       osteon-bench [MODEL] --gpu
       osteon-bench --animators
       osteon-bench --ik
       osteon-bench --machine

Times each stage of a frame on MODEL (by default, the sample character) beside a textbook GLM
version. Prints Google Benchmark's table, then a summary of ratios on standard error.

  --summary  Print only the summary, on standard output.
  --check    Only check that the two versions give the same outputs.
  --crowd    Time crowds instead: two threads, 100,000 characters, a clip library larger than the
             cache, and levels of detail. They blend clips A and B, or the first and the last.
  --animators
             Time 1,000 animators of the sample character beside the pose work that they cause.
  --gpu      Time GPU skinning with each graphics API, beside the device's copy bandwidth.
  --ik       Time each IK solver and a spring chain on the sample character.
  --retarget Time carrying the poses of SOURCE to MODEL at run time.
  --machine  Measure the processor's arithmetic rate and the memory's write rate instead.
)";

void register_side(const Stage& stage, std::string_view side, const std::function<void()>& work) {
  const std::string name = fmt::format("{}/{}", stage.name, side);
  benchmark::RegisterBenchmark(name.c_str(), [&stage, &work](benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) {
      work();
      benchmark::ClobberMemory();
    }
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(stage.items));
  });
}

void run_benchmarks(const Workload& workload) {
  benchmark::AddCustomContext("workload", workload.description);
  for (const Stage& stage : workload.stages) {
    register_side(stage, "osteon", stage.osteon);
    if (stage.textbook) {
      register_side(stage, "textbook", stage.textbook);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}

void run_stages(const Workload& workload, std::string_view mode) {
  if (mode == "--check") {
    fmt::print("{}: the outputs agree\n", workload.description);
    print_animator_overhead(true);
    print_solver_costs(true);
  } else if (mode == "--summary") {
    print_summary(workload, stdout);
  } else {
    run_benchmarks(workload);
    print_summary(workload, stderr);
  }
}

#ifdef OSTEON_BENCH_CROWDS
void run_crowds(std::string_view model, std::string_view clips) {
  print_crowd_scaling(model, clips);
}
#else
void run_crowds(std::string_view /*model*/, std::string_view /*clips*/) {
  throw Error("--crowd needs a build with OSTEON_BUILD_OPENMP");
}
#endif

int run(std::span<char*> arguments) {
  std::string_view model;
  std::string_view mode;
  std::string_view clips;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const std::string_view argument = arguments[index];
    if (mode.empty() && (argument == "--summary" || argument == "--check" ||
                         argument == "--crowd" || argument == "--animators" || argument == "--ik" ||
                         argument == "--gpu" || argument == "--machine")) {
      mode = argument;
    } else if (mode == "--crowd" && argument == "--clips" && index + 1 < arguments.size()) {
      clips = arguments[++index];
    } else if (mode.empty() && argument == "--retarget" && index + 1 < arguments.size()) {
      mode = argument;
      clips = arguments[++index];
    } else if (model.empty() && !argument.starts_with('-')) {
      model = argument;
    } else {
      fmt::print(stderr, "osteon-bench: unexpected argument '{}'\n{}", argument, kUsage);
      return 2;
    }
  }
  model = model.empty() ? OSTEON_DATA_DIR "/character.glb" : model;
  if (mode == "--machine") {
    print_machine_limits();
  } else if (mode == "--gpu") {
    print_gpu_benchmarks(model, false);
  } else if (mode == "--ik") {
    print_solver_costs(false);
  } else if (mode == "--animators") {
    print_animator_overhead(false);
  } else if (mode == "--retarget") {
    print_retargeting(model, clips);
  } else if (mode == "--crowd") {
    run_crowds(model, clips);
  } else {
    run_stages(load_workload(model), mode);
    if (mode == "--check") {
      print_gpu_benchmarks(model, true);
    }
  }
  return 0;
}

}  // namespace
}  // namespace osteon::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv, [] {
    fmt::print("{}\n", osteon::bench::kUsage);
    benchmark::PrintDefaultHelp();
  });
  try {
    return osteon::bench::run(std::span(argv, argc).subspan(1));
  } catch (const std::exception& error) {
    fmt::print(stderr, "osteon-bench: {}\n", error.what());
    return 1;
  }
}
