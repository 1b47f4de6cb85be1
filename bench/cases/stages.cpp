#include "cases/stages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "harness/require_ok.hpp"
#include "harness/textbook.hpp"
#include "osteon/bake.hpp"
#include "osteon/dual_quaternion.hpp"
#include "osteon/import.hpp"

namespace osteon::bench {
namespace {

using textbook::Attributes;

std::uint32_t largest_clip(const Asset& asset) {
  std::uint32_t largest = 0;
  for (std::uint32_t index = 1; index < asset.clip_count(); ++index) {
    if (asset.clip(index).size_bytes() > asset.clip(largest).size_bytes()) {
      largest = index;
    }
  }
  return largest;
}

/// The inputs of every stage: a model, posed in the middle of its largest clip.
struct Scene {
  explicit Scene(const std::filesystem::path& path)
      : raw(import_model(path)),
        file(bake(raw)),
        asset(Asset::open(file.bytes()).value()),
        clip(largest_clip(asset)),
        character(Character::create(asset).value()) {
    if (asset.clip_count() > 0) {
      require_ok(character.sample(asset.clip(clip), asset.clip(clip).duration_seconds() / 2));
    }
  }

  RawCharacter raw;
  Buffer file;
  Asset asset;
  std::uint32_t clip;
  Character character;
};

using ScenePointer = std::shared_ptr<const Scene>;

/// Whether two lists of floats agree to a share of the largest. A NaN in `theirs` is passed over:
/// the textbook gives one for the normal of a vertex that is scaled to nothing.
bool close(std::span<const float> ours, std::span<const float> theirs, float share = 1e-4F) {
  float largest = 0;
  for (const float value : theirs) {
    largest = std::max(largest, std::abs(value));
  }
  return std::ranges::equal(ours, theirs, [&](float a, float b) {
    return std::isnan(b) ? std::isfinite(a) : std::abs(a - b) <= share * largest;
  });
}

bool close(std::span<const Mat3x4> ours, const std::vector<glm::mat4>& theirs) {
  const auto floats = [](const std::vector<glm::mat4>& matrices) {
    return std::span(reinterpret_cast<const float*>(matrices.data()), matrices.size() * 16);
  };
  return close(floats(textbook::to_glm(ours)), floats(theirs));
}

std::vector<float> joint_positions(const Skeleton& skeleton, const textbook::Pose& source) {
  const Pose pose = Pose::create(skeleton).value();
  for (std::size_t joint = 0; joint < source.joints.size(); ++joint) {
    const auto& [t, r, s] = source.joints[joint];
    pose.set(static_cast<JointIndex>(joint),
             {{t.x, t.y, t.z}, {r.x, r.y, r.z, r.w}, {s.x, s.y, s.z}});
  }
  std::vector<Mat3x4> model(skeleton.joint_count());
  require_ok(local_to_model(skeleton, pose, model));
  std::vector<float> positions;
  for (const Mat3x4& matrix : model) {
    positions.insert(positions.end(), {matrix.rows[0][3], matrix.rows[1][3], matrix.rows[2][3]});
  }
  return positions;
}

/// Each side plays the clip forwards at 60 Hz, in a loop.
Stage sample_stage(const ScenePointer& scene) {
  struct State {
    Pose ours;
    textbook::Pose rest = textbook::to_glm(ours);
    textbook::Pose theirs = rest;
    float our_time = 0;
    float their_time = 0;
  };
  const Skeleton skeleton = scene->asset.skeleton();
  const Clip clip = scene->asset.clip(scene->clip);
  const auto state = std::make_shared<State>(State{Pose::create(skeleton).value()});
  state->our_time = state->their_time = clip.duration_seconds() / 3;
  const auto advance = [duration = clip.duration_seconds()](float& time) {
    time = time + 1 / 60.0F <= duration ? time + 1 / 60.0F : 0;
    return time;
  };
  return {"sample",
          skeleton.joint_count(),
          "joint",
          [=] { require_ok(sample(clip, advance(state->our_time), state->ours)); },
          [=] {
            textbook::sample(scene->raw.clips[scene->clip], state->rest, advance(state->their_time),
                             state->theirs);
          },
          [=] {
            // Compression may use the whole error bound, and rounding a little more.
            const double tolerance =
                2 * std::max<double>(default_max_error(scene->raw), clip.measured_error());
            return std::ranges::equal(
                joint_positions(skeleton, textbook::to_glm(state->ours)),
                joint_positions(skeleton, state->theirs),
                [&](float a, float b) { return std::abs(a - b) <= tolerance; });
          }};
}

/// Mixes the scene's pose with the rest pose.
Stage blend_stage(const ScenePointer& scene) {
  struct State {
    Pose rest;
    Pose ours;
    textbook::Pose theirs = textbook::to_glm(rest);
  };
  constexpr float kWeight = 0.3F;
  const Skeleton skeleton = scene->asset.skeleton();
  const auto state = std::make_shared<State>(
      State{Pose::create(skeleton).value(), Pose::create(skeleton).value()});
  return {"blend",
          skeleton.joint_count(),
          "joint",
          [=] {
            const WeightedPose layers[] = {{scene->character.pose(), 1 - kWeight},
                                           {state->rest, kWeight}};
            require_ok(blend(layers, state->ours));
          },
          [=, from = textbook::to_glm(scene->character.pose()), to = state->theirs] {
            textbook::blend(from, to, kWeight, state->theirs);
          },
          [=] {
            return close(joint_positions(skeleton, textbook::to_glm(state->ours)),
                         joint_positions(skeleton, state->theirs)) &&
                   close(state->ours.channels(), state->theirs.channels);
          }};
}

struct Matrices {
  explicit Matrices(std::size_t count) : ours(count), theirs(count) {}
  std::vector<Mat3x4> ours;
  std::vector<glm::mat4> theirs;
};

Stage model_stage(const ScenePointer& scene) {
  const Skeleton skeleton = scene->asset.skeleton();
  const auto model = std::make_shared<Matrices>(skeleton.joint_count());
  Stage stage{"model matrices", skeleton.joint_count(), "joint",
              [=] { require_ok(local_to_model(skeleton, scene->character.pose(), model->ours)); }};
  if (std::ranges::count(skeleton.inherit_modes(), Inherit::kNormal) == skeleton.joint_count()) {
    stage.textbook = [=, pose = textbook::to_glm(scene->character.pose())] {
      textbook::local_to_model(skeleton.parents(), pose, model->theirs);
    };
    stage.agree = [=] { return close(model->ours, model->theirs); };
  }
  return stage;
}

Stage palette_stage(const ScenePointer& scene) {
  const Skin skin = scene->asset.skin();
  const auto palette = std::make_shared<Matrices>(skin.joints.size());
  return {
      "palette",
      skin.joints.size(),
      "bone",
      [=] { require_ok(build_palette(skin, scene->character.model_matrices(), palette->ours)); },
      [=, offsets = textbook::to_glm(skin.offsets),
       model = textbook::to_glm(scene->character.model_matrices())] {
        textbook::build_palette(skin.joints, offsets, model, palette->theirs);
      },
      [=] { return close(palette->ours, palette->theirs); }};
}

Stage dual_quaternion_stage(const ScenePointer& scene) {
  const std::span<const Mat3x4> palette = scene->character.palette();
  const auto bones = std::make_shared<std::vector<DualQuaternionBone>>(palette.size());
  return {"dual quaternions", palette.size(), "bone",
          [=] { require_ok(build_dual_quaternions(scene->character.palette(), *bones)); }};
}

struct SkinJob {
  Attributes attributes;
  NormalMode mode = NormalMode::kFast;
  bool morphs = false;  ///< Takes only the meshes that have targets, with each at half weight.
  bool dual_quaternions = false;  ///< Has no textbook version.

  [[nodiscard]] bool takes(const Mesh& mesh) const {
    return mesh.vertex_count() > 0 && (attributes == Attributes::kP || mesh.has_normals()) &&
           (attributes != Attributes::kPNT || mesh.has_tangents()) &&
           (!morphs || mesh.morph_target_count() > 0);
  }
};

/// One mesh, and an interleaved vertex buffer for each side.
struct SkinnedMesh {
  SkinnedMesh(const Mesh& source, const SkinJob& job)
      : mesh(source),
        plain(source),
        morphed(plain),
        ours(source.vertex_count() * static_cast<std::size_t>(job.attributes)),
        theirs(ours.size()) {
    const std::size_t count = source.vertex_count();
    const std::size_t stride = static_cast<std::size_t>(job.attributes) * sizeof(float);
    output = {.positions = {ours.data(), count, stride}, .normal_mode = job.mode};
    if (job.attributes != Attributes::kP) {
      output.normals = {&ours[3], count, stride};
    }
    if (job.attributes == Attributes::kPNT) {
      output.tangents = {&ours[6], count, stride};
    }
  }

  Mesh mesh;
  textbook::Mesh plain, morphed;
  std::vector<float> ours, theirs;
  SkinOutput output;
};

Stage skin_stage(const ScenePointer& scene, std::string name, const SkinJob& job) {
  const auto meshes = std::make_shared<std::vector<SkinnedMesh>>();
  meshes->reserve(scene->asset.mesh_count());
  std::size_t vertices = 0;
  for (std::uint32_t index = 0; index < scene->asset.mesh_count(); ++index) {
    if (const Mesh mesh = scene->asset.mesh(index); job.takes(mesh)) {
      meshes->emplace_back(mesh, job);
      vertices += mesh.vertex_count();
    }
  }
  const std::vector<float> channels(job.morphs ? scene->asset.skeleton().channel_count() : 0, 0.5F);
  if (job.dual_quaternions) {
    std::vector<DualQuaternionBone> bones(scene->character.palette().size());
    require_ok(build_dual_quaternions(scene->character.palette(), bones));
    // The meshes are views of the scene's file, so the stage must own the scene.
    return {std::move(name), vertices, "vertex", [scene, meshes, bones, channels] {
              for (const SkinnedMesh& each : *meshes) {
                require_ok(skin(each.mesh, bones, channels, each.output));
              }
            }};
  }
  return {std::move(name),
          vertices,
          "vertex",
          [=] {
            for (const SkinnedMesh& each : *meshes) {
              require_ok(skin(each.mesh, scene->character.palette(), channels, each.output));
            }
          },
          [=, palette = textbook::to_glm(scene->character.palette())] {
            for (SkinnedMesh& each : *meshes) {
              if (job.morphs) {
                textbook::morph(each.plain, channels, each.morphed);
              }
              textbook::skin(each.morphed, palette, job.attributes, job.mode, each.theirs);
            }
          },
          [=] {
            return std::ranges::all_of(
                *meshes, [](const SkinnedMesh& each) { return close(each.ours, each.theirs); });
          }};
}

/// The textbook scans vertices that are already skinned; osteon's box must hold that one.
Stage bounds_stage(const ScenePointer& scene) {
  std::vector<float> positions;
  for (std::uint32_t index = 0; index < scene->asset.mesh_count(); ++index) {
    std::vector<Vec3> skinned(scene->asset.mesh(index).vertex_count());
    require_ok(scene->character.skin(index, {skinned}));
    for (const Vec3& p : skinned) {
      positions.insert(positions.end(), {p.x, p.y, p.z});
    }
  }
  const auto boxes = std::make_shared<std::pair<Box, Box>>();
  return {"bounds",
          positions.size() / 3,
          "vertex",
          [=] { boxes->first = scene->character.bounds(); },
          [=] { boxes->second = textbook::bounds(positions); },
          [=] {
            const auto below = [](const Vec3& a, const Vec3& b) {
              return a.x <= b.x && a.y <= b.y && a.z <= b.z;
            };
            const auto& [ours, theirs] = *boxes;
            return below(ours.min, theirs.min) && below(theirs.max, ours.max);
          }};
}

Stage open_stage(const ScenePointer& scene) {
  return {"open", scene->file.bytes().size(), "byte",
          [=] { require_ok(Asset::open(scene->file.bytes()).status()); }};
}

void check_outputs(const Stage& stage) {
  stage.osteon();
  if (stage.textbook) {
    stage.textbook();
    if (!stage.agree()) {
      throw Error(fmt::format("osteon and the textbook version disagree on '{}'", stage.name));
    }
  }
}

}  // namespace

Workload load_workload(const std::filesystem::path& model) {
  const auto scene = std::make_shared<const Scene>(model);
  Workload workload{
      fmt::format("{} on {}", model.filename().string(), to_string(best_simd())),
      {blend_stage(scene), model_stage(scene), palette_stage(scene),
       skin_stage(scene, "skin P", {Attributes::kP}),
       skin_stage(scene, "skin PN fast", {Attributes::kPN}),
       skin_stage(scene, "skin PN exact", {Attributes::kPN, NormalMode::kExact}),
       skin_stage(scene, "skin PNT fast", {Attributes::kPNT}),
       skin_stage(scene, "skin PNT exact", {Attributes::kPNT, NormalMode::kExact}),
       skin_stage(scene, "morph and skin PN fast", {.attributes = Attributes::kPN, .morphs = true}),
       dual_quaternion_stage(scene),
       skin_stage(scene, "skin PN fast, dual",
                  {.attributes = Attributes::kPN, .dual_quaternions = true}),
       bounds_stage(scene), open_stage(scene)}};
  if (scene->asset.clip_count() > 0) {
    workload.description += fmt::format(", clip '{}'", scene->asset.clip(scene->clip).name());
    workload.stages.insert(workload.stages.begin(), sample_stage(scene));
  }
  std::erase_if(workload.stages, [](const Stage& stage) { return stage.items == 0; });
  std::ranges::for_each(workload.stages, check_outputs);
  return workload;
}

}  // namespace osteon::bench
