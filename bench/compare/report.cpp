#include "compare/report.hpp"

#include <fmt/format.h>

namespace osteon::bench {
namespace {

void append_item(const std::string& item, std::string& list) {
  list += (list.empty() ? "\n    " : ",\n    ") + item;
}

}  // namespace

void print_table(const Scene& scene, const Report& report) {
  fmt::print("{} joints, {} bones, {} vertices in {} meshes; osteon on {}\n\n",
             scene.raw.joints.size(), scene.asset.skin().joints.size(), scene.vertex_count,
             scene.asset.mesh_count(), to_string(best_simd()));
  fmt::print("{:14}{:>11}{:>11}{:>8}{:>8}{:>10}\n", "Task", "osteon ns", "ozz ns", "Ratio",
             "Target", "Apart mm");
  for (const Timing& timing : report.timings) {
    const Task& task = timing.task;
    fmt::print("{:14}{:11.1f}{:11.1f}{:8.2f}{:>8}{:10.2f}{}\n", task.key, timing.osteon_ns,
               timing.ozz_ns, timing.ratio(),
               task.target > 0 ? fmt::format("{}", task.target) : "-", timing.difference * 1e3,
               timing.ratio() < task.target ? "  below target" : "");
  }
  fmt::print("\n{:20}{:>14}{:>10}{:>14}{:>10}\n", "Clip", "osteon bytes", "Error mm", "ozz bytes",
             "Error mm");
  for (std::size_t clip = 0; clip < 2; ++clip) {
    const ClipCost& ours = report.osteon_clips[clip];
    const ClipCost& theirs = report.ozz_clips[clip];
    fmt::print("{:20}{:14}{:10.3f}{:14}{:10.3f}\n", scene.raw.clips[clip].name, ours.bytes,
               ours.error * 1e3, theirs.bytes, theirs.error * 1e3);
  }
  fmt::print(
      "\nTimes are for one character: the least thread CPU time of interleaved rounds.\n"
      "skin_exact sets osteon's exact normals against the same ozz job, which does not normalise.\n"
      "In crowd_frame osteon uses streaming stores, which leave the vertices out of the cache.\n");
}

void print_json(const Report& report) {
  std::string ratios;
  std::string tasks;
  for (const Timing& timing : report.timings) {
    const Task& task = timing.task;
    if (task.target > 0) {
      append_item(fmt::format(R"("{}": {:.3f})", task.key, timing.ratio()), ratios);
    }
    append_item(fmt::format(R"("{}": {{"osteon_ns": {:.1f}, "ozz_ns": {:.1f}, "target": {}, )"
                            R"("apart_mm": {:.3f}}})",
                            task.key, timing.osteon_ns, timing.ozz_ns,
                            task.target > 0 ? fmt::format("{}", task.target) : "null",
                            timing.difference * 1e3),
                tasks);
  }
  std::string clips;
  for (std::size_t clip = 0; clip < 2; ++clip) {
    const ClipCost& ours = report.osteon_clips[clip];
    const ClipCost& theirs = report.ozz_clips[clip];
    append_item(fmt::format(R"({{"osteon_bytes": {}, "osteon_error_mm": {:.3f}, )"
                            R"("ozz_bytes": {}, "ozz_error_mm": {:.3f}}})",
                            ours.bytes, ours.error * 1e3, theirs.bytes, theirs.error * 1e3),
                clips);
  }
  fmt::print("{{\n  \"ratios\": {{{}\n  }},\n  \"tasks\": {{{}\n  }},\n  \"clips\": [{}\n  ]\n}}\n",
             ratios, tasks, clips);
}

}  // namespace osteon::bench
