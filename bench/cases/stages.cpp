#include <algorithm>
#include <cmath>
#include <utility>

#include "cases/cases.hpp"
#include "harness/playhead.hpp"
#include "harness/textbook.hpp"
#include "osteon/bake.hpp"
#include "osteon/dual_quaternion.hpp"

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

/// The input of most stages: the model, posed in the middle of its largest clip.
Character posed_character(const Asset& asset) {
  Character character = value_or_throw(Character::create(asset));
  if (asset.clip_count() > 0) {
    const Clip clip = asset.clip(largest_clip(asset));
    throw_if_failed(character.sample(clip, clip.duration_seconds() / 2));
  }
  return character;
}

/// Each call handles `items` of `unit`. Some stages have no textbook version.
void time_stage(Case& bench, std::size_t items, const std::string& unit, std::function<void()> ours,
                std::function<void()> theirs = {}) {
  std::vector<Contender> sides{{"osteon", std::move(ours), 1, kAutomaticCalls}};
  if (theirs) {
    sides.push_back({"textbook", std::move(theirs), 1, kAutomaticCalls});
  }
  bench.report("ns_per_item", bench.time(60, sides)[0] / static_cast<double>(items));
  bench.label(std::to_string(items) + " " + unit);
}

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
  const Pose pose = value_or_throw(Pose::create(skeleton));
  for (std::size_t joint = 0; joint < source.joints.size(); ++joint) {
    const auto& [t, r, s] = source.joints[joint];
    pose.set(static_cast<JointIndex>(joint),
             {{t.x, t.y, t.z}, {r.x, r.y, r.z, r.w}, {s.x, s.y, s.z}});
  }
  std::vector<Mat3x4> model(skeleton.joint_count());
  throw_if_failed(local_to_model(skeleton, pose, model));
  std::vector<float> positions;
  for (const Mat3x4& matrix : model) {
    positions.insert(positions.end(), {matrix.rows[0][3], matrix.rows[1][3], matrix.rows[2][3]});
  }
  return positions;
}

/// Each side plays the largest clip forwards at 60 Hz, in a loop.
void sample_stage(const Model& model, Case& bench) {
  const Skeleton skeleton = model.asset.skeleton();
  const std::uint32_t index = largest_clip(model.asset);
  const Clip clip = model.asset.clip(index);
  const float duration = clip.duration_seconds();
  const Pose ours = value_or_throw(Pose::create(skeleton));
  const textbook::Pose rest = textbook::to_glm(ours);
  textbook::Pose theirs = rest;
  Playhead playhead;
  const auto play_ours = [&] {
    throw_if_failed(sample(clip, playhead.advance(0, duration), ours));
  };
  const auto play_theirs = [&] {
    textbook::sample(model.raw.clips[index], rest, playhead.advance(1, duration), theirs);
  };
  time_stage(bench, skeleton.joint_count(), "joints", play_ours, play_theirs);

  playhead.seconds.fill(duration / 3);
  play_ours();
  play_theirs();
  // Compression may use the whole error bound, and rounding a little more.
  const double tolerance =
      2 * std::max<double>(default_max_error(model.raw), clip.measured_error());
  require_agreement(
      std::ranges::equal(joint_positions(skeleton, textbook::to_glm(ours)),
                         joint_positions(skeleton, theirs),
                         [&](float a, float b) { return std::abs(a - b) <= tolerance; }),
      "a joint");
}

/// Mixes a pose with the rest pose.
void blend_stage(const Model& model, Case& bench) {
  constexpr float kWeight = 0.3F;
  const Skeleton skeleton = model.asset.skeleton();
  const Character character = posed_character(model.asset);
  const Pose rest = value_or_throw(Pose::create(skeleton));
  const Pose ours = value_or_throw(Pose::create(skeleton));
  const textbook::Pose from = textbook::to_glm(character.pose());
  const textbook::Pose to = textbook::to_glm(rest);
  textbook::Pose theirs = to;
  time_stage(
      bench, skeleton.joint_count(), "joints",
      [&] {
        const WeightedPose layers[] = {{character.pose(), 1 - kWeight}, {rest, kWeight}};
        throw_if_failed(blend(layers, ours));
      },
      [&] { textbook::blend(from, to, kWeight, theirs); });
  require_agreement(
      close(joint_positions(skeleton, textbook::to_glm(ours)), joint_positions(skeleton, theirs)),
      "a joint");
  require_agreement(close(ours.channels(), theirs.channels), "a channel");
}

void matrices_stage(const Model& model, Case& bench) {
  const Skeleton skeleton = model.asset.skeleton();
  const Character character = posed_character(model.asset);
  std::vector<Mat3x4> ours(skeleton.joint_count());
  const auto run_ours = [&] { throw_if_failed(local_to_model(skeleton, character.pose(), ours)); };
  if (std::ranges::count(skeleton.inherit_modes(), Inherit::kNormal) != skeleton.joint_count()) {
    time_stage(bench, ours.size(), "joints", run_ours);
    return;
  }
  const textbook::Pose pose = textbook::to_glm(character.pose());
  std::vector<glm::mat4> theirs(ours.size());
  time_stage(bench, ours.size(), "joints", run_ours,
             [&] { textbook::local_to_model(skeleton.parents(), pose, theirs); });
  require_agreement(close(ours, theirs), "a matrix");
}

void palette_stage(const Model& model, Case& bench) {
  const Skin skin = model.asset.skin();
  const Character character = posed_character(model.asset);
  const std::vector<glm::mat4> offsets = textbook::to_glm(skin.offsets);
  const std::vector<glm::mat4> matrices = textbook::to_glm(character.model_matrices());
  std::vector<Mat3x4> ours(skin.joints.size());
  std::vector<glm::mat4> theirs(ours.size());
  time_stage(
      bench, ours.size(), "bones",
      [&] { throw_if_failed(build_palette(skin, character.model_matrices(), ours)); },
      [&] { textbook::build_palette(skin.joints, offsets, matrices, theirs); });
  require_agreement(close(ours, theirs), "a matrix");
}

void dual_quaternion_stage(const Model& model, Case& bench) {
  const Character character = posed_character(model.asset);
  std::vector<DualQuaternionBone> bones(character.palette().size());
  time_stage(bench, bones.size(), "bones",
             [&] { throw_if_failed(build_dual_quaternions(character.palette(), bones)); });
}

struct SkinJob {
  const char* name;
  Attributes attributes;
  NormalMode mode = NormalMode::kFast;
  bool morphs = false;  ///< Takes only the meshes that have targets, with each at half weight.
  bool dual_quaternions = false;  ///< Has no textbook version.

  [[nodiscard]] bool takes(const Mesh& mesh) const {
    return mesh.vertex_count() > 0 && (attributes == Attributes::kP || mesh.has_normals()) &&
           (attributes != Attributes::kPNT || mesh.has_tangents()) &&
           (!morphs || mesh.morph_target_count() > 0);
  }

  [[nodiscard]] std::size_t vertices_in(const Asset& asset) const {
    std::size_t count = 0;
    for (std::uint32_t index = 0; index < asset.mesh_count(); ++index) {
      count += takes(asset.mesh(index)) ? asset.mesh(index).vertex_count() : 0;
    }
    return count;
  }
};

constexpr SkinJob kSkinJobs[] = {
    {"skin_p", Attributes::kP},
    {"skin_pn_fast", Attributes::kPN},
    {"skin_pn_exact", Attributes::kPN, NormalMode::kExact},
    {"skin_pnt_fast", Attributes::kPNT},
    {"skin_pnt_exact", Attributes::kPNT, NormalMode::kExact},
    {.name = "morph_skin_pn_fast", .attributes = Attributes::kPN, .morphs = true},
    {.name = "dual_skin_pn_fast", .attributes = Attributes::kPN, .dual_quaternions = true}};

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

void skin_stage(const Asset& asset, const SkinJob& job, Case& bench) {
  std::vector<SkinnedMesh> meshes;
  meshes.reserve(asset.mesh_count());
  for (std::uint32_t index = 0; index < asset.mesh_count(); ++index) {
    if (job.takes(asset.mesh(index))) {
      meshes.emplace_back(asset.mesh(index), job);
    }
  }
  const Character character = posed_character(asset);
  const std::vector<float> channels(job.morphs ? asset.skeleton().channel_count() : 0, 0.5F);
  const auto skin_ours = [&](const auto& palette) {
    for (const SkinnedMesh& each : meshes) {
      throw_if_failed(skin(each.mesh, palette, channels, each.output));
    }
  };
  if (job.dual_quaternions) {
    std::vector<DualQuaternionBone> bones(character.palette().size());
    throw_if_failed(build_dual_quaternions(character.palette(), bones));
    time_stage(bench, job.vertices_in(asset), "vertices", [&] { skin_ours(bones); });
    return;
  }
  const std::vector<glm::mat4> palette = textbook::to_glm(character.palette());
  time_stage(
      bench, job.vertices_in(asset), "vertices", [&] { skin_ours(character.palette()); },
      [&] {
        for (SkinnedMesh& each : meshes) {
          if (job.morphs) {
            textbook::morph(each.plain, channels, each.morphed);
          }
          textbook::skin(each.morphed, palette, job.attributes, job.mode, each.theirs);
        }
      });
  for (const SkinnedMesh& each : meshes) {
    require_agreement(close(each.ours, each.theirs), "a vertex");
  }
}

/// The textbook scans vertices that are already skinned; osteon's box must hold that one.
void bounds_stage(const Model& model, Case& bench) {
  const Character character = posed_character(model.asset);
  std::vector<float> positions;
  for (std::uint32_t index = 0; index < model.asset.mesh_count(); ++index) {
    std::vector<Vec3> skinned(model.asset.mesh(index).vertex_count());
    throw_if_failed(character.skin(index, {skinned}));
    for (const Vec3& p : skinned) {
      positions.insert(positions.end(), {p.x, p.y, p.z});
    }
  }
  Box ours;
  Box theirs;
  time_stage(
      bench, positions.size() / 3, "vertices", [&] { ours = character.bounds(); },
      [&] { theirs = textbook::bounds(positions); });
  const auto below = [](const Vec3& a, const Vec3& b) {
    return a.x <= b.x && a.y <= b.y && a.z <= b.z;
  };
  require_agreement(below(ours.min, theirs.min) && below(theirs.max, ours.max), "the box");
}

void open_stage(const Model& model, Case& bench) {
  time_stage(bench, model.file.bytes().size(), "bytes",
             [&] { throw_if_failed(Asset::open(model.file.bytes()).status()); });
}

}  // namespace

void add_stage_cases(const Model& model, Suite& suite) {
  const Asset& asset = model.asset;
  const auto add = [&](const std::string& name, const auto& stage) {
    suite.add("stage/" + name, [&model, stage](Case& bench) { stage(model, bench); });
  };
  if (asset.clip_count() > 0) {
    Suite::describe("sampled_clip", std::string(asset.clip(largest_clip(asset)).name()));
    add("sample", &sample_stage);
  }
  add("blend", &blend_stage);
  add("model_matrices", &matrices_stage);
  if (asset.bone_count() > 0) {
    add("palette", &palette_stage);
    add("dual_quaternions", &dual_quaternion_stage);
  }
  for (const SkinJob& job : kSkinJobs) {
    if (job.vertices_in(asset) > 0) {
      add(job.name, [job](const Model& each, Case& bench) { skin_stage(each.asset, job, bench); });
    }
  }
  if (asset.mesh_count() > 0) {
    add("bounds", &bounds_stage);
  }
  add("open", &open_stage);
}

}  // namespace osteon::bench
