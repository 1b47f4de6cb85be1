#include <fmt/core.h>

#include <chrono>
#include <cmath>

#include "command.hpp"
#include "console.hpp"
#include "embedded_character.hpp"
#include "model.hpp"
#include "obj_writer.hpp"
#include "osteon/file.hpp"
#include "posed_model.hpp"
#include "table.hpp"
#include "text.hpp"

namespace osteon::cli {
namespace {

constexpr double kFramesPerSecond = 60;
constexpr int kFrames = 1000;

class Stopwatch {
 public:
  /// The seconds since the last lap, or since construction.
  double lap() {
    const Clock::time_point start = std::exchange(last_, Clock::now());
    return std::chrono::duration<double>(last_ - start).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

std::string format_duration(double seconds) {
  return seconds < 1e-3 ? fmt::format("{:.2f} us", seconds * 1e6)
                        : fmt::format("{:.2f} ms", seconds * 1e3);
}

/// Loops `clip` for kFrames, and returns each stage's mean time.
Table play(const Clip& clip, PosedModel& posed) {
  double sampling = 0;
  double matrices = 0;
  double skinning = 0;
  Stopwatch stopwatch;
  for (int frame = 0; frame < kFrames; ++frame) {
    const double time_seconds = std::fmod(frame / kFramesPerSecond, clip.duration_seconds());
    stopwatch.lap();
    posed.sample(clip, static_cast<float>(time_seconds));
    sampling += stopwatch.lap();
    posed.update_matrices();
    matrices += stopwatch.lap();
    posed.skin();
    skinning += stopwatch.lap();
  }
  return {{"Each frame", "Mean time"},
          {"Sample the clip", format_duration(sampling / kFrames)},
          {"Model matrices and palette", format_duration(matrices / kFrames)},
          {"Skin positions and normals", format_duration(skinning / kFrames)}};
}

std::string describe(const Asset& asset, const Clip& clip) {
  std::size_t vertices = 0;
  for (std::uint32_t mesh = 0; mesh < asset.mesh_count(); ++mesh) {
    vertices += asset.mesh(mesh).vertex_count();
  }
  return fmt::format(
      "The sample character: {} joints, {} vertices, {} clips\n"
      "Played '{}' for {} frames. Instruction set: {}\n",
      asset.skeleton().joint_count(), vertices, asset.clip_count(), clip.name(), kFrames,
      to_string(best_simd()));
}

class DemoCommand final : public Command {
 public:
  std::vector<Option> options() override {
    return {{"-o,--output", "FOLDER", "Where to write the files (default: osteon-demo)",
             store(folder_, parse_path)}};
  }

  void run() override {
    const std::filesystem::path source = folder_ / "character.glb";
    const std::filesystem::path baked = folder_ / "character.osteon";
    const std::filesystem::path mesh = folder_ / "character.obj";
    create_folder();
    write_file(source, embedded_character());

    Table once{{"Once", "Time"}};
    Stopwatch stopwatch;
    const RawCharacter character = import_source(source, {});
    once.push_back({"Import", format_duration(stopwatch.lap())});
    write_file(baked, bake_source(character, source, {}).buffer.bytes());
    once.push_back({"Bake and write", format_duration(stopwatch.lap())});
    const Model model = load_model(baked, {});
    once.push_back({"Read and open", format_duration(stopwatch.lap())});

    const Clip clip = model.asset.find_clip("walk").value();
    PosedModel posed(model.asset, Simd::kBest);
    const Table each_frame = play(clip, posed);
    write_obj(mesh, posed);

    Table files{{"Wrote", "Size"}};
    for (const std::filesystem::path& path : {source, baked, mesh}) {
      files.push_back({printable(path.string()), format_size(std::filesystem::file_size(path))});
    }
    print_result(fmt::format("{}\n{}\n{}\n{}", describe(model.asset, clip), format_table(once),
                             format_table(each_frame), format_table(files)));
  }

 private:
  void create_folder() const {
    std::error_code error;
    std::filesystem::create_directories(folder_, error);
    if (error) {
      throw Error(folder_.string() + ": cannot create the folder: " + error.message());
    }
  }

  std::filesystem::path folder_ = "osteon-demo";
};

}  // namespace

std::unique_ptr<Command> make_demo_command() { return std::make_unique<DemoCommand>(); }

}  // namespace osteon::cli
