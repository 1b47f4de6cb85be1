// Drives an installed ozz-animation through its public jobs. Built with native flags.
#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/maths/soa_transform.h>
#include <ozz/geometry/runtime/skinning_job.h>

#include <algorithm>
#include <cstring>

#include "compare/side.hpp"
#include "harness/playhead.hpp"

namespace osteon::bench {
namespace {

namespace animation = ozz::animation;
namespace offline = ozz::animation::offline;
using ozz::make_span;
using ozz::math::Float4x4;
using LocalPose = std::vector<ozz::math::SoaTransform>;

void require(bool ok, const char* what) {
  if (!ok) {
    throw Error(std::string("ozz cannot ") + what);
  }
}

ozz::math::Float3 to_ozz(const Vec3& v) { return {v.x, v.y, v.z}; }
ozz::math::Quaternion to_ozz(const Quat& q) { return {q.x, q.y, q.z, q.w}; }

Float4x4 to_ozz(const Mat3x4& matrix) {
  Float4x4 result;
  for (int c = 0; c < 4; ++c) {
    result.cols[c] = ozz::math::simd_float4::Load(matrix.rows[0][c], matrix.rows[1][c],
                                                  matrix.rows[2][c], c == 3 ? 1.0F : 0.0F);
  }
  return result;
}

Mat3x4 from_ozz(const Float4x4& matrix) {
  const Float4x4 rows = ozz::math::Transpose(matrix);
  Mat3x4 result;
  std::memcpy(result.rows, rows.cols, sizeof(result.rows));
  return result;
}

/// ozz orders joints its own way, so each is named by its index in the asset.
offline::RawSkeleton::Joint::Children children_of(const Skeleton& skeleton, JointIndex parent) {
  offline::RawSkeleton::Joint::Children children;
  for (std::uint32_t index = 0; index < skeleton.joint_count(); ++index) {
    const auto joint = static_cast<JointIndex>(index);
    if (skeleton.parents()[joint] == parent) {
      const Transform& rest = skeleton.rest_transforms()[joint];
      children.push_back({children_of(skeleton, joint),
                          ozz::string(std::to_string(joint)),
                          {to_ozz(rest.translation), to_ozz(rest.rotation), to_ozz(rest.scale)}});
    }
  }
  return children;
}

template <class T, class Keys>
void copy_keys(const RawTrack<T>& track, Keys& keys) {
  for (std::size_t key = 0; key < track.times.size(); ++key) {
    keys.push_back({track.times[key], to_ozz(track.values[key])});
  }
}

/// The vertices of one mesh that have the same number of bones.
struct Part {
  int influences = 0;
  std::vector<SkinnedVertex> vertices{};
  std::vector<std::uint16_t> bones{};
  std::vector<float> weights{};  ///< ozz derives each vertex's last weight.
  std::size_t first_output = 0;
  std::vector<std::size_t> asset_places{};
};

void append_parts(const Mesh& mesh, std::size_t start, std::vector<Part>& all) {
  std::vector<Part> parts(mesh.max_influences());
  std::vector<Influence> influences(parts.size());
  for (std::uint32_t index = 0; index < mesh.vertex_count(); ++index) {
    mesh.influences(index, influences);
    const auto count = std::count_if(influences.begin(), influences.end(),
                                     [](const Influence& each) { return each.weight != 0; });
    Part& part = parts[count - 1];
    part.influences = static_cast<int>(count);
    part.vertices.push_back({mesh.vertex(index).position, mesh.vertex(index).normal});
    part.asset_places.push_back(start + index);
    for (int slot = 0; slot < count; ++slot) {
      part.bones.push_back(static_cast<std::uint16_t>(influences[slot].bone));
      if (slot + 1 < count) {
        part.weights.push_back(influences[slot].weight);
      }
    }
  }
  for (Part& part : parts) {
    if (!part.vertices.empty()) {
      part.first_output = start;
      start += part.vertices.size();
      all.push_back(std::move(part));
    }
  }
}

void skin_part(const Part& part, ozz::span<const Float4x4> palette, SkinnedVertex* character) {
  const std::size_t floats = part.vertices.size() * 6;
  const auto* in = reinterpret_cast<const float*>(part.vertices.data());
  auto* out = reinterpret_cast<float*>(character + part.first_output);
  ozz::geometry::SkinningJob job;
  job.vertex_count = static_cast<int>(part.vertices.size());
  job.influences_count = part.influences;
  job.joint_matrices = palette;
  job.joint_indices = make_span(part.bones);
  job.joint_indices_stride = part.influences * sizeof(std::uint16_t);
  job.joint_weights = make_span(part.weights);
  job.joint_weights_stride = (part.influences - 1) * sizeof(float);
  job.in_positions = {in, floats};
  job.in_normals = {in + 3, floats - 3};
  job.out_positions = {out, floats};
  job.out_normals = {out + 3, floats - 3};
  job.in_positions_stride = job.in_normals_stride = sizeof(SkinnedVertex);
  job.out_positions_stride = job.out_normals_stride = sizeof(SkinnedVertex);
  require(job.Run(), "skin");
}

class OzzSide final : public Side {
 public:
  explicit OzzSide(const Scene& scene) : scene_(scene) {
    build_skeleton();
    for (std::size_t clip = 0; clip < 2; ++clip) {
      build_clip(clip);
      layers_[clip] = new_pose();
      contexts_[clip] = std::make_unique<animation::SamplingJob::Context[]>(kCrowdSize);
      for (std::size_t character = 0; character < kCrowdSize; ++character) {
        contexts_[clip][character].Resize(skeleton_->num_joints());
      }
    }
    const Skin skin = scene.asset.skin();
    for (std::size_t bone = 0; bone < skin.joints.size(); ++bone) {
      bone_joints_.push_back(places_[skin.joints[bone]]);
      offsets_.push_back(to_ozz(skin.offsets[bone]));
    }
    for (std::uint32_t mesh = 0; mesh < scene.asset.mesh_count(); ++mesh) {
      append_parts(scene.asset.mesh(mesh), scene.mesh_starts[mesh], parts_);
    }
  }

  void prepare(Job job) override {
    playheads_ = scattered_playheads(kCrowdSize, scene_.durations);
    poses_.assign(kCrowdSize, new_pose());
    palettes_.assign(kCrowdSize * offsets_.size(), Float4x4::identity());
    vertices_ = {};
    vertices_.resize((job == Job::kCrowdFrame ? kCrowdSize : 1) * scene_.mesh_starts.back());
    for (std::size_t clip = 0; clip < 2; ++clip) {
      sample_clip(0, clip, playheads_[0].seconds[clip], layers_[clip]);
    }
    if (job == Job::kSkin || job == Job::kSkinExact) {
      fill_palette(layers_[0], 0);
    }
  }

  void run(Job job, int frames) override {
    for (int frame = 0; frame < frames; ++frame) {
      switch (job) {
        case Job::kSample:
          play(0, 0, poses_[0]);
          break;
        case Job::kSampleCrowd:
          for (std::size_t character = 0; character < kCrowdSize; ++character) {
            play(character, 0, poses_[character]);
          }
          break;
        case Job::kBlend:
          blend_layers(playheads_[0].weight);
          break;
        case Job::kPalette:
          fill_palette(layers_[0], 0);
          break;
        case Job::kSkin:
        case Job::kSkinExact:
          skin_character(0);
          break;
        case Job::kCrowdPose:
        case Job::kCrowdFrame:
          update_crowd(job == Job::kCrowdFrame);
          break;
      }
    }
  }

  std::vector<Mat3x4> posed_model(std::size_t character) override {
    return asset_model(poses_[character]);
  }

  std::vector<Mat3x4> palette(std::size_t character) override {
    std::vector<Mat3x4> matrices(offsets_.size());
    for (std::size_t bone = 0; bone < matrices.size(); ++bone) {
      matrices[bone] = from_ozz(palettes_[character * offsets_.size() + bone]);
    }
    return matrices;
  }

  std::vector<SkinnedVertex> vertices(std::size_t character) override {
    std::vector<SkinnedVertex> ordered(scene_.mesh_starts.back());
    const SkinnedVertex* first = vertices_.data() + character * ordered.size();
    for (const Part& part : parts_) {
      for (std::size_t index = 0; index < part.vertices.size(); ++index) {
        ordered[part.asset_places[index]] = first[part.first_output + index];
      }
    }
    return ordered;
  }

  std::vector<Mat3x4> sampled_model(std::size_t clip, float time_seconds) override {
    sample_clip(0, clip, time_seconds, layers_[clip]);
    return asset_model(layers_[clip]);
  }

  [[nodiscard]] std::size_t clip_bytes(std::size_t clip) const override {
    return clips_[clip]->size();
  }

 private:
  void build_skeleton() {
    offline::RawSkeleton raw;
    raw.roots = children_of(scene_.asset.skeleton(), kNoJoint);
    skeleton_ = offline::SkeletonBuilder()(raw);
    require(skeleton_ != nullptr, "build this skeleton");
    model_.resize(skeleton_->num_joints());
    places_.resize(model_.size());
    for (std::size_t place = 0; place < places_.size(); ++place) {
      places_[std::stoul(skeleton_->joint_names()[place])] = static_cast<JointIndex>(place);
    }
  }

  void build_clip(std::size_t clip) {
    offline::RawAnimation raw;
    raw.duration = scene_.durations[clip];
    raw.tracks.resize(places_.size());
    const RawClip source = scene_.linear_clip(clip);
    for (const RawJointTracks& tracks : source.joints) {
      offline::RawAnimation::JointTrack& track = raw.tracks[places_[tracks.joint]];
      copy_keys(tracks.translation, track.translations);
      copy_keys(tracks.rotation, track.rotations);
      copy_keys(tracks.scale, track.scales);
    }
    // Its defaults are for a human in metres. They grow with a larger model, as osteon's bound
    // does.
    offline::AnimationOptimizer optimizer;
    optimizer.setting.tolerance *= std::max(scene_.scale, 1.0F);
    optimizer.setting.distance *= std::max(scene_.scale, 1.0F);
    offline::RawAnimation optimized;
    require(optimizer(raw, *skeleton_, &optimized), "optimise a clip");
    clips_[clip] = offline::AnimationBuilder()(optimized);
    require(clips_[clip] != nullptr, "build a clip");
  }

  [[nodiscard]] LocalPose new_pose() const { return LocalPose(skeleton_->num_soa_joints()); }

  void sample_clip(std::size_t character, std::size_t clip, float time_seconds, LocalPose& pose) {
    const animation::SamplingJob job{.ratio = time_seconds / scene_.durations[clip],
                                     .animation = clips_[clip].get(),
                                     .context = &contexts_[clip][character],
                                     .output = make_span(pose)};
    require(job.Run(), "sample");
  }

  void play(std::size_t character, std::size_t clip, LocalPose& pose) {
    sample_clip(character, clip, playheads_[character].advance(clip, scene_.durations[clip]), pose);
  }

  void blend_layers(float weight) {
    const animation::BlendingJob::Layer layers[] = {{1 - weight, make_span(layers_[0]), {}},
                                                    {weight, make_span(layers_[1]), {}}};
    const animation::BlendingJob job{.layers = layers,
                                     .additive_layers = {},
                                     .rest_pose = skeleton_->joint_rest_poses(),
                                     .output = make_span(poses_[0])};
    require(job.Run(), "blend");
  }

  void fill_model(const LocalPose& pose) {
    const animation::LocalToModelJob job{
        .skeleton = skeleton_.get(), .input = make_span(pose), .output = make_span(model_)};
    require(job.Run(), "compute model matrices");
  }

  void fill_palette(const LocalPose& pose, std::size_t character) {
    fill_model(pose);
    // Locals, so that the compiler need not read the vectors again after each store.
    const std::span<const JointIndex> joints = bone_joints_;
    const Float4x4* model = model_.data();
    const Float4x4* offsets = offsets_.data();
    Float4x4* out = &palettes_[character * joints.size()];
    for (std::size_t bone = 0; bone < joints.size(); ++bone) {
      out[bone] = model[joints[bone]] * offsets[bone];
    }
  }

  void skin_character(std::size_t character) {
    for (const Part& part : parts_) {
      skin_part(part, {&palettes_[character * offsets_.size()], offsets_.size()},
                vertices_.data() + character * scene_.mesh_starts.back());
    }
  }

  /// Characters share the poses in between, which therefore stay in cache.
  void update_crowd(bool skins) {
    for (std::size_t character = 0; character < kCrowdSize; ++character) {
      play(character, 0, layers_[0]);
      play(character, 1, layers_[1]);
      blend_layers(playheads_[character].weight);
      fill_palette(poses_[0], character);
      if (skins) {
        skin_character(character);
      }
    }
  }

  std::vector<Mat3x4> asset_model(const LocalPose& pose) {
    fill_model(pose);
    std::vector<Mat3x4> matrices(places_.size());
    for (std::size_t joint = 0; joint < matrices.size(); ++joint) {
      matrices[joint] = from_ozz(model_[places_[joint]]);
    }
    return matrices;
  }

  const Scene& scene_;
  ozz::unique_ptr<animation::Skeleton> skeleton_;
  std::vector<JointIndex> places_;  // For each of the asset's joints, its index in ozz.
  std::array<ozz::unique_ptr<animation::Animation>, 2> clips_;
  std::array<std::unique_ptr<animation::SamplingJob::Context[]>, 2> contexts_;
  std::vector<JointIndex> bone_joints_;
  std::vector<Float4x4> offsets_;
  std::vector<Part> parts_;
  std::vector<Playhead> playheads_;
  std::array<LocalPose, 2> layers_;
  std::vector<LocalPose> poses_;
  std::vector<Float4x4> model_;
  std::vector<Float4x4> palettes_;
  VertexBuffer vertices_;
};

}  // namespace

std::unique_ptr<Side> make_ozz_side(const Scene& scene) { return std::make_unique<OzzSide>(scene); }

}  // namespace osteon::bench
