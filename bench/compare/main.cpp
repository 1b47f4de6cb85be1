// Times osteon beside ozz-animation. task.hpp lists the rows, and with_osteon/ and with_ozz/ do
// them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "compare/distance.hpp"
#include "harness/harness.hpp"

namespace osteon::bench {
namespace {

constexpr std::string_view kUsage =
    R"(usage: osteon-compare MODEL --clips A,B [--only KEY[,KEY]] [--simd NAME] [--json | --check]

Times osteon beside ozz-animation on one thread, and checks that their outputs agree.
Times are for one character, and a ratio is ozz's time over osteon's.

  --clips A,B  The two clips to blend. The sampling tasks play A.
  --only KEYS  Only these tasks. --benchmark_list_tests gives their keys.
  --simd NAME  osteon's kernels: scalar, SSE4, AVX2, AVX512 or NEON. By default, the best.
  --json       Print the ratios, the times and the clips' sizes as JSON, instead of a table.
  --check      Only check the outputs.
)";

/// A task, and its least times over every repetition.
struct Timing {
  Task task;
  bool has_run = false;
  double osteon_ns = std::numeric_limits<double>::infinity();
  double ozz_ns = osteon_ns;
  double apart_mm = 0;
};

struct ClipCost {
  std::size_t osteon_bytes;
  double osteon_error_mm;
  std::size_t ozz_bytes;
  double ozz_error_mm;
};

std::vector<Timing> select_tasks(const std::vector<std::string>& keys) {
  for (const std::string& key : keys) {
    if (std::ranges::count(kTasks, key, &Task::key) == 0) {
      throw UsageError("no task '" + key + "'");
    }
  }
  std::vector<Timing> timings;
  for (const Task& task : kTasks) {
    if (keys.empty() || std::ranges::count(keys, task.key) > 0) {
      timings.push_back({task});
    }
  }
  return timings;
}

void time_task(const Scene& scene, const Side& osteon, const Side& ozz, Timing& timing,
               Case& bench) {
  Task task = timing.task;
  if (bench.check_only()) {
    task.characters = std::min<std::size_t>(task.characters, 75);
  }
  if (task.needs_body() && !scene.has_body()) {
    bench.skip(scene.why_no_body);
    return;
  }
  const std::unique_ptr<Work> ours = osteon.start(task);
  const std::unique_ptr<Work> theirs = ozz.start(task);
  const std::size_t items = task.frames * task.characters;
  const std::vector<double> least =
      bench.time(task.rounds, {{"osteon", [&] { ours->run(task.frames); }, items},
                               {"ozz", [&] { theirs->run(task.frames); }, items}});
  timing.has_run = true;
  timing.osteon_ns = std::min(timing.osteon_ns, least[0]);
  timing.ozz_ns = std::min(timing.ozz_ns, least[1]);
  timing.apart_mm = 1e3 * checked_distance(scene, task, *ours, *theirs);
  bench.report("apart_mm", timing.apart_mm);
}

void print_json(const std::vector<Timing>& timings, const std::vector<ClipCost>& costs) {
  std::vector<std::string> ratios;
  std::vector<std::string> tasks;
  for (const auto& [task, has_run, osteon_ns, ozz_ns, apart_mm] : timings) {
    if (!has_run) {
      continue;
    }
    ratios.push_back(fmt::format(R"("{}": {:.3f})", task.key, ozz_ns / osteon_ns));
    tasks.push_back(
        fmt::format(R"("{}": {{"osteon_ns": {:.1f}, "ozz_ns": {:.1f}, "apart_mm": {:.3f}}})",
                    task.key, osteon_ns, ozz_ns, apart_mm));
  }
  std::vector<std::string> clips;
  clips.reserve(costs.size());
  for (const ClipCost& cost : costs) {
    clips.push_back(fmt::format(R"({{"osteon_bytes": {}, "osteon_error_mm": {:.3f}, )"
                                R"("ozz_bytes": {}, "ozz_error_mm": {:.3f}}})",
                                cost.osteon_bytes, cost.osteon_error_mm, cost.ozz_bytes,
                                cost.ozz_error_mm));
  }
  constexpr std::string_view kNext = ",\n    ";
  fmt::print("{{\n  \"ratios\": {{\n    {}\n  }},\n", fmt::join(ratios, kNext));
  fmt::print("  \"tasks\": {{\n    {}\n  }},\n", fmt::join(tasks, kNext));
  fmt::print("  \"clips\": [\n    {}\n  ]\n}}\n", fmt::join(clips, kNext));
}

void compare(Arguments& arguments, Suite& suite) {
  const bool json = arguments.take_flag("--json");
  const std::vector<std::string> clips = arguments.take_list("--clips");
  std::vector<Timing> timings = select_tasks(arguments.take_list("--only"));
  const Simd simd = arguments.take_simd();
  const std::vector<std::string> paths = arguments.take_paths();
  if (paths.size() != 1 || clips.size() != 2) {
    throw UsageError("give a model and two clips");
  }
  if (json && suite.check_only()) {
    throw UsageError("--check measures nothing for --json to print");
  }

  const Scene scene(paths[0], {clips[0], clips[1]});
  const std::unique_ptr<Side> osteon = make_osteon_side(scene, simd);
  const std::unique_ptr<Side> ozz = make_ozz_side(scene);
  Suite::describe("simd", to_string(simd));
  Suite::describe(
      "model", fmt::format("{} joints, {} bones, {} vertices in {} meshes", scene.raw.joints.size(),
                           scene.asset.bone_count(), scene.vertex_count, scene.asset.mesh_count()));
  for (Timing& timing : timings) {
    suite.add(std::string(timing.task.key),
              [&](Case& bench) { time_task(scene, *osteon, *ozz, timing, bench); });
  }
  std::vector<ClipCost> costs;
  for (std::size_t clip = 0; clip < clips.size(); ++clip) {
    const ClipCost cost{osteon->clip_bytes(clip), 1e3 * clip_error(scene, clip, *osteon),
                        ozz->clip_bytes(clip), 1e3 * clip_error(scene, clip, *ozz)};
    Suite::describe(
        clip == 0 ? "clip_a" : "clip_b",
        fmt::format("'{}': osteon {} bytes within {:.3f} mm, ozz {} bytes within {:.3f} mm",
                    clips[clip], cost.osteon_bytes, cost.osteon_error_mm, cost.ozz_bytes,
                    cost.ozz_error_mm));
    costs.push_back(cost);
  }
  suite.run(/*quiet=*/json);
  if (json) {
    if (!scene.has_body()) {
      fmt::print(stderr, "the tasks with layers or IK are left out: {}\n", scene.why_no_body);
    }
    print_json(timings, costs);
  }
}

}  // namespace
}  // namespace osteon::bench

int main(int argc, char** argv) {
  return osteon::bench::run_program(argc, argv, osteon::bench::kUsage, osteon::bench::compare);
}
