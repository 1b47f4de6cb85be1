// Times osteon beside ozz-animation. To add a task, add a Job, a case for it in each side's `run`,
// and a row in kTasks.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "compare/distance.hpp"
#include "harness/harness.hpp"

namespace osteon::bench {
namespace {

constexpr std::string_view kUsage =
    R"(usage: osteon-compare MODEL --clips A,B [--only KEY[,KEY]] [--json | --check]

Times osteon beside ozz-animation on one thread, and checks that their outputs agree.
Times are for one character, and a ratio is ozz's time over osteon's.

  --clips A,B  The two clips to blend. The sampling tasks play A.
  --only KEYS  Only these tasks. --benchmark_list_tests gives their keys.
  --json       Print the ratios, the times and the clips' sizes as JSON, instead of a table.
  --check      Only check the outputs.
)";

struct Task {
  std::string_view key;
  Job job;
  Output output;
  double target;  ///< The ratio that osteon aims for. A task with 0 is left out of `ratios`.
  std::size_t characters;
  int frames;  ///< In one turn, which lasts hundreds of times longer than reading the clock.
  int rounds;
};

constexpr Task kTasks[] = {
    {"sample", Job::kSample, Output::kPose, 4, 1, 4000, 100},
    {"sample_crowd", Job::kSampleCrowd, Output::kPose, 5.5, kCrowdSize, 6, 60},
    {"blend", Job::kBlend, Output::kPose, 3, 1, 8000, 100},
    {"palette", Job::kPalette, Output::kPalette, 1.8, 1, 2000, 100},
    {"crowd_pose", Job::kCrowdPose, Output::kPalette, 6, kCrowdSize, 4, 60},
    {"skin", Job::kSkin, Output::kVertices, 2.9, 1, 50, 100},
    // Exact normals differ from ozz's wherever the blended matrix is no rotation.
    {"skin_exact", Job::kSkinExact, Output::kPositions, 0, 1, 50, 60},
    {"crowd_frame", Job::kCrowdFrame, Output::kVertices, 2.8, kCrowdSize, 1, 20}};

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

void time_task(const Scene& scene, Side& osteon, Side& ozz, Timing& timing, Case& bench) {
  const Task& task = timing.task;
  osteon.prepare(task.job);
  ozz.prepare(task.job);
  // Each side loops over the frames itself, so that no indirect call adds to the shortest times.
  const std::size_t items = task.frames * task.characters;
  const std::vector<double> least =
      bench.time(task.rounds, {{"osteon", [&] { osteon.run(task.job, task.frames); }, items},
                               {"ozz", [&] { ozz.run(task.job, task.frames); }, items}});
  timing.has_run = true;
  timing.osteon_ns = std::min(timing.osteon_ns, least[0]);
  timing.ozz_ns = std::min(timing.ozz_ns, least[1]);
  timing.apart_mm = 1e3 * checked_distance(scene, task.output, task.characters, osteon, ozz);
  bench.report("apart_mm", timing.apart_mm);
}

void print_json(const std::vector<Timing>& timings, const std::vector<ClipCost>& costs) {
  std::vector<std::string> ratios;
  std::vector<std::string> tasks;
  for (const auto& [task, has_run, osteon_ns, ozz_ns, apart_mm] : timings) {
    if (!has_run) {
      continue;
    }
    if (task.target > 0) {
      ratios.push_back(fmt::format(R"("{}": {:.3f})", task.key, ozz_ns / osteon_ns));
    }
    tasks.push_back(fmt::format(
        R"("{}": {{"osteon_ns": {:.1f}, "ozz_ns": {:.1f}, "target": {}, "apart_mm": {:.3f}}})",
        task.key, osteon_ns, ozz_ns, task.target > 0 ? fmt::to_string(task.target) : "null",
        apart_mm));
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
  const std::vector<std::string> paths = arguments.take_paths();
  if (paths.size() != 1 || clips.size() != 2) {
    throw UsageError("give a model and two clips");
  }
  if (json && suite.check_only()) {
    throw UsageError("--check measures nothing for --json to print");
  }

  const Scene scene(paths[0], {clips[0], clips[1]});
  const std::unique_ptr<Side> osteon = make_osteon_side(scene);
  const std::unique_ptr<Side> ozz = make_ozz_side(scene);
  Suite::describe("simd", to_string(best_simd()));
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
    print_json(timings, costs);
  }
}

}  // namespace
}  // namespace osteon::bench

int main(int argc, char** argv) {
  return osteon::bench::run_program(argc, argv, osteon::bench::kUsage, osteon::bench::compare);
}
