#include "compare/side.hpp"
#include "harness/playhead.hpp"
#include "osteon/error.hpp"

namespace osteon::bench {
namespace {

class OsteonSide final : public Side {
 public:
  explicit OsteonSide(const Scene& scene)
      : scene_(scene),
        skeleton_(scene.asset.skeleton()),
        skin_(scene.asset.skin()),
        clips_{scene.asset.clip(0), scene.asset.clip(1)},
        crowd_(value_or_throw(Crowd::create(scene.asset, {.capacity = kCrowdSize}))),
        layers_{new_pose(), new_pose()},
        model_(skeleton_.joint_count()),
        ops_(kCrowdSize),
        members_(kCrowdSize) {
    for (std::size_t character = 0; character < kCrowdSize; ++character) {
      members_[character].ops = ops_[character];
    }
  }

  void prepare(Job job) override {
    playheads_ = scattered_playheads(kCrowdSize, scene_.durations);
    poses_.clear();
    for (std::size_t character = 0; character < kCrowdSize; ++character) {
      poses_.push_back(new_pose());
    }
    palettes_.assign(kCrowdSize * skin_.joints.size(), {});
    for (std::size_t clip = 0; clip < 2; ++clip) {
      throw_if_failed(sample(clips_[clip], playheads_[0].seconds[clip], layers_[clip]));
    }
    if (job == Job::kSkin || job == Job::kSkinExact) {
      build_first_palette();
    }
    prepare_meshes(job);
  }

  void run(Job job, int frames) override {
    for (int frame = 0; frame < frames; ++frame) {
      switch (job) {
        case Job::kSample:
          sample_characters(1);
          break;
        case Job::kSampleCrowd:
          sample_characters(kCrowdSize);
          break;
        case Job::kBlend:
          blend_layers();
          break;
        case Job::kPalette:
          build_first_palette();
          break;
        case Job::kSkin:
        case Job::kSkinExact:
          skin_first_character();
          break;
        case Job::kCrowdPose:
          update_crowd({});
          break;
        case Job::kCrowdFrame:
          update_crowd(meshes_);
          break;
      }
    }
  }

  std::vector<Mat3x4> posed_model(std::size_t character) override {
    throw_if_failed(local_to_model(skeleton_, poses_[character], model_));
    return model_;
  }

  std::vector<Mat3x4> palette(std::size_t character) override {
    const Mat3x4* first = &palettes_[character * skin_.joints.size()];
    return {first, first + skin_.joints.size()};
  }

  std::vector<SkinnedVertex> vertices(std::size_t character) override {
    const SkinnedVertex* first = vertices_.data() + character * scene_.mesh_starts.back();
    return {first, first + scene_.mesh_starts.back()};
  }

  std::vector<Mat3x4> sampled_model(std::size_t clip, float time_seconds) override {
    throw_if_failed(sample(clips_[clip], time_seconds, layers_[clip]));
    throw_if_failed(local_to_model(skeleton_, layers_[clip], model_));
    return model_;
  }

  [[nodiscard]] std::size_t clip_bytes(std::size_t clip) const override {
    return clips_[clip].size_bytes();
  }

 private:
  [[nodiscard]] Pose new_pose() const { return value_or_throw(Pose::create(skeleton_)); }

  void prepare_meshes(Job job) {
    const bool is_crowd = job == Job::kCrowdFrame;
    vertices_ = {};
    vertices_.resize((is_crowd ? kCrowdSize : 1) * scene_.mesh_starts.back());
    meshes_.clear();
    for (std::uint32_t mesh = 0; mesh < scene_.asset.mesh_count(); ++mesh) {
      SkinnedVertex& first = vertices_.data()[scene_.mesh_starts[mesh]];
      const std::size_t count = vertices_.size() - scene_.mesh_starts[mesh];
      const SkinOutput output{
          .positions = {&first.position, count, sizeof(first)},
          .normals = {&first.normal, count, sizeof(first)},
          .normal_mode = job == Job::kSkinExact ? NormalMode::kExact : NormalMode::kFast,
          .streaming = is_crowd};
      meshes_.push_back({mesh, output, scene_.mesh_starts.back()});
    }
  }

  void sample_characters(std::size_t count) {
    for (std::size_t character = 0; character < count; ++character) {
      const float time = playheads_[character].advance(0, scene_.durations[0]);
      throw_if_failed(sample(clips_[0], time, poses_[character]));
    }
  }

  void blend_layers() {
    const float weight = playheads_[0].weight;
    const WeightedPose layers[] = {{layers_[0], 1 - weight}, {layers_[1], weight}};
    throw_if_failed(blend(layers, poses_[0]));
  }

  void build_first_palette() {
    throw_if_failed(local_to_model(skeleton_, layers_[0], model_));
    throw_if_failed(build_palette(skin_, model_, palettes_));
  }

  void skin_first_character() {
    for (const CrowdMesh& mesh : meshes_) {
      throw_if_failed(skin(scene_.asset.mesh(mesh.mesh_index), palettes_, {}, mesh.vertices));
    }
  }

  void update_crowd(std::span<const CrowdMesh> meshes) {
    for (std::size_t character = 0; character < kCrowdSize; ++character) {
      Playhead& playhead = playheads_[character];
      ops_[character][0] = PoseOp::sample(clips_[0], playhead.advance(0, scene_.durations[0]));
      ops_[character][1] = PoseOp::sample(clips_[1], playhead.advance(1, scene_.durations[1]));
      ops_[character][2] = PoseOp::overlay(playhead.weight);
    }
    throw_if_failed(crowd_.update(members_, {.palettes = palettes_, .meshes = meshes}));
  }

  const Scene& scene_;
  Skeleton skeleton_;
  Skin skin_;
  std::array<Clip, 2> clips_;
  Crowd crowd_;
  std::array<Pose, 2> layers_;
  std::vector<Mat3x4> model_;
  std::vector<std::array<PoseOp, 3>> ops_;
  std::vector<CrowdMember> members_;
  std::vector<Playhead> playheads_;
  std::vector<Pose> poses_;
  std::vector<Mat3x4> palettes_;
  std::vector<CrowdMesh> meshes_;
  VertexBuffer vertices_;
};

}  // namespace

std::unique_ptr<Side> make_osteon_side(const Scene& scene) {
  return std::make_unique<OsteonSide>(scene);
}

}  // namespace osteon::bench
