// The scene in an installed ozz-animation's types, and its public jobs. This folder is built with
// native flags.
#pragma once

#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/maths/soa_transform.h>
#include <ozz/base/memory/unique_ptr.h>

#include "compare/side.hpp"
#include "harness/playhead.hpp"

namespace osteon::bench::with_ozz {

namespace animation = ozz::animation;
using ozz::make_span;
using ozz::math::Float4x4;
using Context = animation::SamplingJob::Context;
using Layer = animation::BlendingJob::Layer;
using LocalPose = std::vector<ozz::math::SoaTransform>;
using JointWeights = std::vector<ozz::math::SimdFloat4>;
using Matrices = std::vector<Float4x4>;

inline void require(bool ok, const char* what) {
  if (!ok) {
    throw Error(std::string("ozz cannot ") + what);
  }
}

std::vector<Mat3x4> from_ozz(std::span<const Float4x4> matrices);

inline void sample(const animation::Animation& clip, float ratio, Context& context,
                   LocalPose& pose) {
  const animation::SamplingJob job{
      .ratio = ratio, .animation = &clip, .context = &context, .output = make_span(pose)};
  require(job.Run(), "sample");
}

struct Rig {
  explicit Rig(const Scene& from);

  [[nodiscard]] LocalPose new_pose() const { return LocalPose(skeleton->num_soa_joints()); }
  [[nodiscard]] Matrices new_model() const { return Matrices(places.size()); }
  [[nodiscard]] std::unique_ptr<Context[]> new_contexts(std::size_t count) const;
  [[nodiscard]] LocalPose sampled(std::size_t clip, float time_seconds) const;
  [[nodiscard]] JointWeights body_weights(float lower, float upper) const;
  [[nodiscard]] std::vector<Mat3x4> in_asset_order(const Matrices& model) const;
  [[nodiscard]] Outputs outputs(const LocalPose& pose) const;

  void play(std::size_t clip, Playhead& playhead, Context& context, LocalPose& pose) const {
    const float duration = scene.durations[clip];
    sample(*clips[clip], playhead.advance(clip, duration) / duration, context, pose);
  }

  void blend(ozz::span<const Layer> layers, ozz::span<const Layer> additive,
             LocalPose& pose) const {
    const animation::BlendingJob job{.layers = layers,
                                     .additive_layers = additive,
                                     .rest_pose = skeleton->joint_rest_poses(),
                                     .output = make_span(pose)};
    require(job.Run(), "blend");
  }

  /// Of `from` and the joints below it, as far as `to`.
  void fill_model(const LocalPose& pose, Matrices& model, int from = animation::Skeleton::kNoParent,
                  int to = animation::Skeleton::kMaxJoints) const {
    const animation::LocalToModelJob job{.skeleton = skeleton.get(),
                                         .from = from,
                                         .to = to,
                                         .input = make_span(pose),
                                         .output = make_span(model)};
    require(job.Run(), "compute model matrices");
  }

  void fill_palette(const Matrices& model, Float4x4* palette) const {
    // Locals, so that the compiler need not read the vectors again after each store.
    const std::span<const JointIndex> joints = bone_joints;
    const Float4x4* matrices = model.data();
    const Float4x4* binds = offsets.data();
    for (std::size_t bone = 0; bone < joints.size(); ++bone) {
      palette[bone] = matrices[joints[bone]] * binds[bone];
    }
  }

  const Scene& scene;
  ozz::unique_ptr<animation::Skeleton> skeleton;
  std::vector<JointIndex> places;  ///< For each of the asset's joints, its index in ozz.
  std::array<ozz::unique_ptr<animation::Animation>, 2> clips;
  std::vector<JointIndex> bone_joints;
  Matrices offsets;
};

}  // namespace osteon::bench::with_ozz
