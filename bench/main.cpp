#include <utility>

#include "cases/cases.hpp"
#include "osteon/bake.hpp"
#include "osteon/import.hpp"
#include "osteon/osteon.hpp"

namespace osteon::bench {
namespace {

constexpr std::string_view kUsage = R"(usage: osteon-bench [MODEL] [GROUP...] [--check]

Times osteon on MODEL, which by default is the sample character. The groups of cases are:

  --summary              Each stage of a frame, beside a textbook GLM version. The default.
  --crowd [--clips A,B]  Two threads, 100,000 characters, a clip library larger than the cache, and
                         levels of detail. Blends A and B, or the first and last clips. Needs OpenMP.
  --bake                 Baking MODEL in each encoding, on all threads and on one. Needs OpenMP.
  --retarget SOURCE      Carrying the poses of SOURCE to MODEL at run time.
  --gpu                  Skinning with OpenGL and Vulkan, beside the device's copy bandwidth.
  --animators            1,000 animators of the sample character, beside their pose work.
  --matching FILE        The search of a baked file's match state, and 1,000 characters that play it.
  --ik                   Each IK solver and a spring chain, on the sample character.
  --face                 A generated face with 252 active morphs, beside only reading their deltas.
  --machine              The processor's arithmetic rate and the memory's write rate. Needs AVX2.

With no group, --benchmark_filter picks among them all. --check only checks that outputs agree,
by default for the stages, the GPU, the animators and IK.
)";

Model load_model(const std::string& path) {
  RawCharacter raw = import_model(path, {.max_influences = 4});  // As the textbook version has.
  Buffer file = bake(raw);
  const Asset asset = value_or_throw(Asset::open(file.bytes()));
  return {path, std::move(raw), std::move(file), asset};
}

void run_groups(Arguments& arguments, Suite& suite) {
  const std::vector<std::string> clips = arguments.take_list("--clips");
  const std::string source = arguments.take_value("--retarget");
  const std::string matched = arguments.take_value("--matching");
  bool stages = arguments.take_flag("--summary");
  bool crowds = arguments.take_flag("--crowd");
  bool baking = arguments.take_flag("--bake");
  bool gpu = arguments.take_flag("--gpu");
  bool animators = arguments.take_flag("--animators");
  bool solvers = arguments.take_flag("--ik");
  bool face = arguments.take_flag("--face");
  bool machine = arguments.take_flag("--machine");
  if (!(stages || crowds || baking || gpu || animators || solvers || face || machine) &&
      source.empty() && matched.empty()) {
    stages = true;
    gpu = animators = solvers = Suite::has_filter() || suite.check_only();
    crowds = baking = face = machine = Suite::has_filter();
  }
  const std::vector<std::string> paths = arguments.take_paths();
  if (paths.size() > 1) {
    throw UsageError("give at most one model");
  }
  if (!clips.empty() && (!crowds || clips.size() != 2)) {
    throw UsageError("--clips goes with --crowd, and needs two names with a comma between them");
  }

  const Model model = load_model(paths.empty() ? OSTEON_DATA_DIR "/character.glb" : paths[0]);
  Suite::describe("model", model.path);
  Suite::describe("simd", to_string(best_simd()));
  if (stages) {
    add_stage_cases(model, suite);
    add_pack_case(model, suite);
  }
#ifdef OSTEON_BENCH_OPENMP
  if (crowds) {
    add_crowd_cases(model, clips, suite);
  }
  if (baking) {
    add_baking_cases(model, suite);
  }
#endif
  if (!source.empty()) {
    add_retargeting_case(model, source, suite);
  }
#if defined(OSTEON_BENCH_GL) || defined(OSTEON_BENCH_VULKAN)
  if (gpu) {
    add_gpu_cases(model, suite);
  }
#endif
  if (animators) {
    add_animator_cases(suite);
  }
  if (!matched.empty()) {
    add_matching_cases(matched, suite);
  }
  if (solvers) {
    add_solver_cases(suite);
  }
  if (face) {
    add_face_cases(suite);
  }
  if (machine) {
    add_machine_cases(suite);
  }
  suite.run();
}

}  // namespace
}  // namespace osteon::bench

int main(int argc, char** argv) {
  return osteon::bench::run_program(argc, argv, osteon::bench::kUsage, osteon::bench::run_groups);
}
