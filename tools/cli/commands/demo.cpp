#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "cli/table.hpp"
#include "common/command.hpp"
#include "common/console.hpp"
#include "common/embedded_character.hpp"
#include "common/model.hpp"
#include "common/text.hpp"
#include "osteon/crowd.hpp"
#include "osteon/exporters.hpp"
#include "osteon/file.hpp"

namespace osteon::cli {
namespace {

constexpr double kFramesPerSecond = 60;
constexpr int kFrames = 1000;
constexpr std::size_t kCrowdSize = 1000;
constexpr int kCrowdFrames = 9;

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
Table play(const Clip& clip, Character& character, std::vector<PosedMesh>& meshes) {
  double sampling = 0;
  double matrices = 0;
  double skinning = 0;
  Stopwatch stopwatch;
  for (int frame = 0; frame < kFrames; ++frame) {
    const double time_seconds = std::fmod(frame / kFramesPerSecond, clip.duration_seconds());
    stopwatch.lap();
    throw_if_failed(sample(clip, static_cast<float>(time_seconds), character.pose()));
    sampling += stopwatch.lap();
    character.update_matrices();
    matrices += stopwatch.lap();
    for (std::uint32_t mesh = 0; mesh < meshes.size(); ++mesh) {
      throw_if_failed(character.skin(mesh, {meshes[mesh].positions, meshes[mesh].normals}));
    }
    skinning += stopwatch.lap();
  }
  return {{"Each frame", "Mean time"},
          {"Sample the clip", format_duration(sampling / kFrames)},
          {"Model matrices and palette", format_duration(matrices / kFrames)},
          {"Skin positions and normals", format_duration(skinning / kFrames)}};
}

/// Each member is somewhere between a walk and a run, at its own point in the stride.
class Joggers {
 public:
  explicit Joggers(const Asset& asset)
      : walk_(asset.find_clip("walk").value()),
        run_(asset.find_clip("run").value()),
        crowd_(Crowd::create(asset, {.capacity = kCrowdSize}).value()) {}

  /// The median time of kCrowdFrames updates, in seconds.
  double frame_seconds(const CrowdOutput& output) {
    std::array<double, kCrowdFrames> seconds{};
    Stopwatch stopwatch;
    for (double& each : seconds) {
      update(output);
      each = stopwatch.lap();
    }
    std::sort(seconds.begin(), seconds.end());
    return seconds[kCrowdFrames / 2];
  }

 private:
  void update(const CrowdOutput& output) {
    strides_ += 1 / kFramesPerSecond;
    for (std::size_t member = 0; member < kCrowdSize; ++member) {
      const float share = (static_cast<float>(member) + 0.5F) / kCrowdSize;
      const auto phase = static_cast<float>(std::fmod(strides_ + 37 * share, 1));
      ops_[member] = {PoseOp::sample(walk_, phase * walk_.duration_seconds()),
                      PoseOp::sample(run_, phase * run_.duration_seconds()),
                      PoseOp::overlay(share)};
      members_[member].ops = ops_[member];
    }
    throw_if_failed(crowd_.update(members_, output));
  }

  Clip walk_;
  Clip run_;
  Crowd crowd_;
  double strides_ = 0;
  std::vector<std::array<PoseOp, 3>> ops_{kCrowdSize};
  std::vector<CrowdMember> members_{kCrowdSize};
};

Table play_crowd(const Asset& asset) {
  std::vector<Mat3x4> palettes(kCrowdSize * asset.skin().joints.size());
  std::vector<std::vector<Vec3>> buffers(asset.mesh_count());
  std::vector<CrowdMesh> meshes(asset.mesh_count());
  for (std::uint32_t mesh = 0; mesh < asset.mesh_count(); ++mesh) {
    // A position, then a normal. An even count starts each member on 16 bytes, as streaming needs.
    const std::size_t per_member = (asset.mesh(mesh).vertex_count() + 1) / 2 * 2;
    const std::size_t count = kCrowdSize * per_member;
    buffers[mesh].resize(2 * count);
    meshes[mesh] = {mesh,
                    {.positions = {buffers[mesh].data(), count, 2 * sizeof(Vec3)},
                     .normals = {buffers[mesh].data() + 1, count, 2 * sizeof(Vec3)},
                     .normal_mode = NormalMode::kFast,
                     .streaming = true},
                    per_member};
  }
  Joggers joggers(asset);
  return {{"1,000 characters, one thread", "Frame time"},
          {"Blend walk and run into palettes", format_duration(joggers.frame_seconds({palettes}))},
          {"The same, and skin them all",
           format_duration(joggers.frame_seconds({.palettes = palettes, .meshes = meshes}))}};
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
    const RawCharacter character = assemble({.model = source});
    once.push_back({"Import", format_duration(stopwatch.lap())});
    write_file(baked, bake(character).bytes());
    once.push_back({"Bake and write", format_duration(stopwatch.lap())});
    const Model model = load_model(baked, {});
    once.push_back({"Read and open", format_duration(stopwatch.lap())});

    const Clip clip = model.asset.find_clip("walk").value();
    Character hero = value_or_throw(Character::create(model.asset));
    std::vector<PosedMesh> meshes = skin_meshes(model.asset, hero);
    const Table each_frame = play(clip, hero, meshes);
    write_file(mesh, export_obj(model.asset, hero, meshes));

    Table files{{"Wrote", "Size"}};
    for (const std::filesystem::path& path : {source, baked, mesh}) {
      files.push_back({printable(path.string()), format_size(std::filesystem::file_size(path))});
    }
    print_result(fmt::format("{}\n{}\n{}\n{}\n{}", describe(model.asset, clip), format_table(once),
                             format_table(each_frame), format_table(play_crowd(model.asset)),
                             format_table(files)));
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
