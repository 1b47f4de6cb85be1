#include "offline/edit/combine/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "offline/raw/inheritance.hpp"
#include "offline/rig/names.hpp"

namespace osteon {
namespace {

/// Two exports of one bone may differ by the first share of its length, plus the second of the
/// rig's size. A Biped's collar bones shift by 2 mm with its stance.
constexpr double kOffsetTolerance = 0.005;
constexpr double kSizeTolerance = 0.002;
/// Up to this share of the bones may be held elsewhere by a pose. More make another body.
constexpr double kFewBones = 0.25;
constexpr double kRounding = 1e-4;
/// A root may rest this share of the rig's size from the origin.
constexpr double kRootSlack = 0.02;

bool is_same_turn(const glm::dquat& a, const glm::dquat& b) {
  return std::abs(glm::dot(a, b)) > 1 - kRounding;
}

bool is_even(const Vec3& scale) {
  return std::abs(scale.x - scale.y) + std::abs(scale.x - scale.z) < 10 * kRounding * scale.x;
}

/// The 24 rotations that take axes to axes, the identity first.
std::vector<glm::dquat> axis_swaps() {
  const glm::dmat3 axes(1);
  std::vector<glm::dquat> swaps;
  for (int first = 0; first < 6; ++first) {
    for (int second = 1; second < 7; ++second) {
      if (first % 3 != second % 3) {
        const glm::dvec3 x = axes[first % 3] * (first < 3 ? 1.0 : -1.0);
        const glm::dvec3 y = axes[second % 3] * (second < 4 ? 1.0 : -1.0);
        swaps.push_back(glm::quat_cast(glm::dmat3(x, y, glm::cross(x, y))));
      }
    }
  }
  return swaps;
}

struct RestRig {
  explicit RestRig(const RawCharacter& character)
      : joints(character.joints), pose(rest_pose(character)), is_stage(joints.size(), true) {
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
      model.push_back(frame(joints[joint].parent) * to_similarity(pose.joints[joint]));
      size = std::max(size, glm::length(model.back().translation));
    }
    for (const RawMesh& mesh : character.meshes) {
      for (const Influence& influence : mesh.influences) {
        if (influence.weight > 0) {
          is_stage[mesh.bones[influence.bone].joint] = false;
        }
      }
    }
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
      is_stage[joint] = is_stage[joint] && on_stage(joints[joint].parent) &&
                        glm::length(model[joint].translation) <= kRootSlack * size;
    }
  }

  [[nodiscard]] Similarity frame(JointIndex joint) const {
    return joint == kNoJoint ? Similarity{} : model[joint];
  }
  [[nodiscard]] bool on_stage(JointIndex joint) const {
    return joint == kNoJoint || is_stage[joint];
  }
  [[nodiscard]] std::string parent_name(JointIndex joint) const {
    const JointIndex parent = joints[joint].parent;
    return parent == kNoJoint ? "nothing" : "'" + joints[parent].name + "'";
  }

  std::span<const RawJoint> joints;
  SourcePose pose;
  std::vector<Similarity> model{};
  /// The stage is the scene, armature and root nodes: at the origin, above the body, without skin.
  std::vector<bool> is_stage;
  double size = 0;
};

/// A source joint, its twin, and how both hang from the pair above.
struct Pair {
  JointIndex joint = kNoJoint;
  JointIndex twin = kNoJoint;
  JointIndex above = kNoJoint;  // In the source.
  Similarity target_skipped{};
  bool is_bone = false;  // It hangs from a joint of the body, so its offset is the rig's.
};

class Binder {
 public:
  Binder(const RawCharacter& source, const std::vector<bool>& needed, const RawCharacter& target)
      : source_(source),
        target_(target),
        travel_(source.joints.size()),
        scales_(source.joints.size()) {
    binding_.joints.resize(source.joints.size());
    for (const RawClip& clip : source.clips) {
      for (const RawJointTracks& tracks : clip.joints) {
        measure(tracks);
      }
    }
    const std::vector<JointIndex> twins = match_joints(source.joints, target.joints);
    choose_twins(twins, needed);
    choose_inherit_modes(twins, target);
  }

  Binding bind() && {
    binding_.disagreement = pair_up();
    if (binding_.disagreement.empty() && !pairs_.empty()) {
      binding_.world.scale = unit_ratio();
      binding_.world.rotation = world_turn();
      binding_.disagreement = fit_axes();
    }
    return std::move(binding_);
  }

 private:
  void measure(const RawJointTracks& tracks) {
    for (const Vec3& key : tracks.translation.values) {
      const double distance = glm::distance(to_glm(key), to_glm(tracks.translation.values[0]));
      travel_[tracks.joint] = std::max(travel_[tracks.joint], distance);
    }
    scales_[tracks.joint].insert(scales_[tracks.joint].end(), tracks.scale.values.begin(),
                                 tracks.scale.values.end());
  }

  /// Leaves out what merely shares the scene with the needed joints: cameras, lights, mesh nodes.
  void choose_twins(std::span<const JointIndex> twins, std::vector<bool> used) {
    for (std::size_t joint = used.size(); joint-- > 0;) {
      if (const JointIndex parent = source_.joints[joint].parent;
          used[joint] && parent != kNoJoint) {
        used[parent] = true;
      }
    }
    const std::vector<bool> is_moved = moved_props(source_.joints, target_.joints);
    std::vector<bool> in_body(used.size());
    for (std::size_t joint = 0; joint < used.size(); ++joint) {
      const JointIndex parent = source_.joints[joint].parent;
      in_body[joint] = (parent != kNoJoint && in_body[parent]) ||
                       (used[joint] && twins[joint] != kNoJoint && !target_.is_stage[twins[joint]]);
      used[joint] = used[joint] || (in_body[joint] && !is_moved[joint]);
      binding_.joints[joint].twin = used[joint] ? twins[joint] : kNoJoint;
    }
  }

  [[nodiscard]] JointIndex twin_of(JointIndex joint) const {
    return joint == kNoJoint ? kNoJoint : binding_.joints[joint].twin;
  }

  /// A file that never scales a parent shows no inherit mode, so the target takes the source's
  /// modes, provided that they change none of its own poses.
  void choose_inherit_modes(std::span<const JointIndex> twins, const RawCharacter& target) {
    const auto modes_of = [](std::span<const RawJoint> joints) {
      std::vector<Inherit> modes(joints.size());
      std::ranges::transform(joints, modes.begin(), &RawJoint::inherit);
      return modes;
    };
    const auto effect_of = [&](std::vector<RawJoint> joints) {
      simplify_inheritance(target.clips, joints);
      return modes_of(joints);
    };
    std::vector<RawJoint> changed = target.joints;
    for (std::size_t joint = 0; joint < source_.joints.size(); ++joint) {
      const RawJoint& own = source_.joints[joint];
      const JointIndex twin = twins[joint];
      if (twin != kNoJoint && own.parent != kNoJoint && changed[twin].inherit == Inherit::kNormal &&
          changed[twin].parent == twins[own.parent]) {
        changed[twin].inherit = own.inherit;
      }
    }
    const bool is_harmless = effect_of(changed) == effect_of(target.joints);
    binding_.inherit_modes = modes_of(is_harmless ? changed : target.joints);
  }

  /// Finds each pair's pair above. Inside the body, only helpers of no length may lie between.
  std::string pair_up() {
    std::vector<bool> is_twin(target_.joints.size());
    for (const BoundJoint& bound : binding_.joints) {
      if (bound.twin != kNoJoint) {
        is_twin[bound.twin] = true;
      }
    }
    for (JointIndex joint = 0; joint < static_cast<JointIndex>(source_.joints.size()); ++joint) {
      if (twin_of(joint) == kNoJoint) {
        continue;
      }
      Pair pair{joint, twin_of(joint), source_.joints[joint].parent};
      bool has_length = false;
      bool all_even = true;
      const auto skip = [&](const RestRig& rig, JointIndex skipped) {
        const JointIndex parent = rig.joints[skipped].parent;
        has_length |= glm::distance(rig.model[skipped].translation, rig.frame(parent).translation) >
                      kRounding * rig.size;
        all_even &= is_even(rig.joints[skipped].rest.scale);
        return parent;
      };
      std::vector<JointIndex>& skipped = binding_.joints[joint].skipped;
      while (pair.above != kNoJoint && twin_of(pair.above) == kNoJoint) {
        skipped.insert(skipped.begin(), pair.above);
        all_even &= std::ranges::all_of(scales_[pair.above], is_even);
        pair.above = skip(source_, pair.above);
      }
      JointIndex above = target_.joints[pair.twin].parent;
      while (above != kNoJoint && !is_twin[above]) {
        pair.target_skipped = to_similarity(target_.pose.joints[above]) * pair.target_skipped;
        above = skip(target_, above);
      }
      pair.is_bone = !target_.on_stage(above);
      if (above != twin_of(pair.above) || (pair.is_bone && has_length) || !all_even) {
        return fmt::format("joint '{}' hangs from {} here, and from {} in the model",
                           source_.joints[joint].name, source_.parent_name(joint),
                           target_.parent_name(pair.twin));
      }
      if (!inherits_alike(pair)) {
        return fmt::format("joint '{}' inherits scale in another way than in the model",
                           source_.joints[joint].name);
      }
      binding_.reaches_body |= !target_.is_stage[pair.twin];
      pairs_.push_back(pair);
    }
    return {};
  }

  /// Two inherit modes are alike for as long as the parent's scale does not tell them apart.
  [[nodiscard]] bool inherits_alike(const Pair& pair) const {
    const Inherit own = source_.joints[pair.joint].inherit;
    const Inherit other = binding_.inherit_modes[pair.twin];
    const bool ignores = own == Inherit::kIgnoreParentScale || other == Inherit::kIgnoreParentScale;
    return own == other || pair.above == kNoJoint ||
           std::ranges::all_of(scales_[pair.above], [&](const Vec3& scale) {
             const float rest = source_.joints[pair.above].rest.scale.x;
             return is_even(scale) &&
                    (!ignores || std::abs(scale.x - rest) < 10 * kRounding * rest);
           });
  }

  /// The median ratio of the bones' lengths. A joint that slides as far as the two differ may rest
  /// anywhere on its way, so it speaks for one size.
  [[nodiscard]] double unit_ratio() const {
    std::vector<double> ratios;
    for (const Pair& pair : pairs_) {
      const double own = glm::distance(source_.model[pair.joint].translation,
                                       source_.frame(pair.above).translation);
      const double other = glm::distance(target_.model[pair.twin].translation,
                                         target_.frame(twin_of(pair.above)).translation);
      if (pair.is_bone && own > kRounding * source_.size && other > kRounding * target_.size) {
        const double slide =
            travel_[pair.joint] * source_.frame(source_.joints[pair.joint].parent).scale;
        ratios.push_back(std::abs(other - own) <= slide ? 1 : other / own);
      }
    }
    std::ranges::sort(ratios);
    const double ratio = ratios.empty() ? 1 : ratios[ratios.size() / 2];
    return std::abs(ratio - 1) < kRounding ? 1 : ratio;
  }

  /// No turn, unless one file has lost the turn of the node above the body: then the body's top
  /// joint rests alike only relative to that node.
  [[nodiscard]] glm::dquat world_turn() const {
    const auto top = std::ranges::find_if(
        pairs_, [&](const Pair& pair) { return !target_.is_stage[pair.twin]; });
    if (top == pairs_.end()) {
      return Similarity{}.rotation;
    }
    const glm::dquat turn =
        target_.frame(target_.joints[top->twin].parent).rotation *
        glm::conjugate(source_.frame(source_.joints[top->joint].parent).rotation);
    const Similarity& own = source_.model[top->joint];
    const Similarity& other = target_.model[top->twin];
    const auto gap = [&](const glm::dvec3& position) {
      return glm::distance(position * binding_.world.scale, other.translation);
    };
    const double slack = kOffsetTolerance * target_.size;
    const bool is_lost = gap(turn * own.translation) < slack && gap(own.translation) > slack;
    return is_lost ? turn : Similarity{}.rotation;
  }

  /// The axes that make a pair's rest poses one.
  [[nodiscard]] Similarity axes_at_rest(const Pair& pair) const {
    Similarity axes =
        (binding_.world * source_.model[pair.joint]).inverse() * target_.model[pair.twin];
    axes.translation = glm::dvec3(0);
    return axes;
  }

  /// First supposes that all joints' axes differ by one swap, which allows any rest pose; then
  /// that the rest poses are one, which allows any axes.
  std::string fit_axes() {
    std::vector<std::pair<std::ptrdiff_t, std::size_t>> ranking;
    const std::vector<glm::dquat> swaps = axis_swaps();
    ranking.reserve(swaps.size());
    for (const glm::dquat& swap : swaps) {
      const auto misfits = std::ranges::count_if(pairs_, [&](const Pair& pair) {
        return !target_.is_stage[pair.twin] && !is_same_turn(axes_at_rest(pair).rotation, swap);
      });
      ranking.emplace_back(misfits, ranking.size());
    }
    std::ranges::sort(ranking);
    const auto swap_of = [&](std::size_t attempt) {
      return attempt < ranking.size() ? &swaps[ranking[attempt].second] : nullptr;
    };
    Misfit least;
    std::size_t best = 0;
    for (std::size_t attempt = 0; attempt <= ranking.size(); ++attempt) {
      set_axes(swap_of(attempt));
      Misfit misfit = compare_offsets();
      if (misfit.joints.empty()) {
        return "";
      }
      if (attempt == 0 || misfit.joints.size() < least.joints.size()) {
        least = std::move(misfit);
        best = attempt;
      }
    }
    set_axes(swap_of(best));
    if (static_cast<double>(least.joints.size()) <=
        kFewBones * static_cast<double>(std::ranges::count_if(pairs_, &Pair::is_bone))) {
      binding_.displaced = least.joints;
    }
    return fmt::format("{} bone offsets disagree with the model's; joint '{}' is off by {:.3g} mm",
                       least.joints.size(), source_.joints[least.worst].name,
                       least.distance * 1000);
  }

  void set_axes(const glm::dquat* swap) {
    for (const Pair& pair : pairs_) {
      BoundJoint& bound = binding_.joints[pair.joint];
      const bool is_top = pair.above == kNoJoint;
      bound.axes = axes_at_rest(pair);
      if (swap != nullptr && !target_.is_stage[pair.twin]) {
        bound.axes.rotation = *swap;
        // A leaf's scale may be its pose; a parent's shows in the offsets below it.
        if (pair.is_bone && bound.skipped.empty() && pair.target_skipped.scale == 1) {
          bound.axes.scale = binding_.joints[pair.above].axes.scale;
        }
      }
      bound.into_parent = pair.target_skipped.inverse() *
                          (is_top ? binding_.world : binding_.joints[pair.above].axes.inverse());
    }
  }

  struct Misfit {
    std::vector<Displaced> joints{};
    JointIndex worst = kNoJoint;
    double distance = 0;
  };

  [[nodiscard]] Misfit compare_offsets() const {
    Misfit misfit;
    for (const Pair& pair : pairs_) {
      if (!pair.is_bone) {
        continue;
      }
      const Similarity before = binding_.joints[pair.joint].reframing(source_.pose).before;
      const glm::dvec3 offset = target_.pose.joints[pair.twin].translation;
      const double to_model = target_.frame(target_.joints[pair.twin].parent).scale;
      const double distance =
          to_model *
          glm::distance(before.point(source_.pose.joints[pair.joint].translation), offset);
      // A joint that the clips slide may rest anywhere on its way.
      const double allowed = kOffsetTolerance * to_model * glm::length(offset) +
                             kSizeTolerance * target_.size +
                             2 * travel_[pair.joint] * before.scale * to_model;
      if (distance > allowed) {
        misfit.joints.push_back({pair.joint, distance / target_.size});
        if (distance > misfit.distance) {
          misfit.worst = pair.joint;
          misfit.distance = distance;
        }
      }
    }
    return misfit;
  }

  RestRig source_;
  RestRig target_;
  std::vector<double> travel_;             // How far the clips slide each source joint.
  std::vector<std::vector<Vec3>> scales_;  // Each source joint's scale keys.
  std::vector<Pair> pairs_;
  Binding binding_;
};

}  // namespace

Similarity to_similarity(const SourceTransform& transform) {
  const double scale =
      std::cbrt(std::abs(transform.scale.x * transform.scale.y * transform.scale.z));
  return {transform.translation, transform.rotation, scale > 0 ? scale : 1};
}

glm::dvec3 Reframing::scale(const glm::dvec3& local) const {
  const glm::dmat3 axes = glm::mat3_cast(after.rotation);
  return local * glm::matrixCompMult(axes, axes) * (before.scale * after.scale);
}

Reframing BoundJoint::reframing(const SourcePose& pose) const {
  Similarity before = into_parent;
  for (const JointIndex joint : skipped) {
    before = before * to_similarity(pose.joints[joint]);
  }
  return {before, axes};
}

std::vector<bool> moved_props(std::span<const RawJoint> source, std::span<const RawJoint> target) {
  const std::vector<JointIndex> twins = match_joints(source, target);
  std::vector<bool> is_held(source.size());
  std::vector<bool> is_moved(source.size());
  for (std::size_t joint = 0; joint < source.size(); ++joint) {
    const RawJoint& own = source[joint];
    is_held[joint] = own.is_mesh_node && own.parent != kNoJoint &&
                     (is_held[own.parent] || !source[own.parent].is_mesh_node);
    if (is_held[joint] && twins[joint] != kNoJoint) {
      const RawJoint& other = target[twins[joint]];
      const glm::dvec3 offset = to_glm(other.rest.translation);
      is_moved[joint] = is_moved[own.parent] || other.parent != twins[own.parent] ||
                        glm::distance(to_glm(own.rest.translation), offset) >
                            kOffsetTolerance * glm::length(offset) + kRounding;
    }
  }
  return is_moved;
}

Binding bind_rig(const RawCharacter& source, const std::vector<bool>& needed,
                 const RawCharacter& target) {
  return Binder(source, needed, target).bind();
}

void report_unit(const Binding& binding, const WarningHandler& on_warning) {
  if (on_warning && std::abs(binding.world.scale - 1) > kOffsetTolerance) {
    on_warning(
        fmt::format("its lengths are multiplied by {:.4g} to fit the model", binding.world.scale));
  }
}

}  // namespace osteon
