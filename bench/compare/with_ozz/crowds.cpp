#include <cmath>

#include "compare/with_ozz/jobs.hpp"

namespace osteon::bench::with_ozz {
namespace {

/// Each character has its own sampling contexts and palette. They share the poses and matrices in
/// between, which therefore stay in cache.
struct Characters {
  Characters(const Rig& from, const Task& task)
      : rig(from),
        playheads(scattered_playheads(task.characters, rig.scene.durations)),
        contexts{rig.new_contexts(task.characters), rig.new_contexts(task.characters)},
        palettes(task.characters * rig.offsets.size()) {}

  ozz::span<Float4x4> palette(std::size_t character) {
    return {&palettes[character * rig.offsets.size()], rig.offsets.size()};
  }

  void blend_clips(float weight) {
    const Layer layers[] = {{1 - weight, make_span(a), {}}, {weight, make_span(b), {}}};
    rig.blend(layers, {}, pose);
  }

  const Rig& rig;
  std::vector<Playhead> playheads;
  std::array<std::unique_ptr<Context[]>, 2> contexts;
  Matrices palettes;
  LocalPose a = rig.new_pose(), b = a, pose = a;
  Matrices model = rig.new_model();
};

struct CrowdFrame : Characters {
  CrowdFrame(const Rig& from, const Task& task)
      : Characters(from, task), has_ik(task.ik != Ik::kNone) {
    if (task.upper_body) {
      upper_contexts = rig.new_contexts(task.characters);
      lower_mask = rig.body_weights(1, 0);
      upper_mask = rig.body_weights(0, 1);
    }
    if (task.vertices != Vertices::kNone) {
      skinned.emplace(rig.scene, task);
    }
  }

  void frame() {
    for (std::size_t character = 0; character < playheads.size(); ++character) {
      mix(character);
      rig.fill_model(pose, model);
      if (has_ik) {
        const Goals& goals = rig.scene.body().goals[character];
        solve_leg(rig, goals, 0, pose, model);
        solve_leg(rig, goals, 1, pose, model);
        solve_gaze(rig, goals, pose, model);
      }
      rig.fill_palette(model, palette(character).data());
      if (skinned) {
        skinned->skin(palette(character), character);
      }
    }
  }

  void mix(std::size_t character) {
    const float weight = playheads[character].weight;
    rig.play(0, playheads[character], contexts[0][character], a);
    rig.play(1, playheads[character], contexts[1][character], b);
    if (!upper_contexts) {
      blend_clips(weight);
      return;
    }
    rig.play(1, upper_playheads[character], upper_contexts[character], upper);
    const Layer layers[] = {{1 - weight, make_span(a), make_span(lower_mask)},
                            {weight, make_span(b), make_span(lower_mask)},
                            {1, make_span(upper), make_span(upper_mask)}};
    rig.blend(layers, {}, pose);
  }

  Outputs outputs(std::size_t character) {
    return skinned ? Outputs{.vertices = skinned->vertices(character)}
                   : Outputs{.palette = from_ozz(palette(character))};
  }

  bool has_ik;
  std::vector<Playhead> upper_playheads{playheads.rbegin(), playheads.rend()};
  std::unique_ptr<Context[]> upper_contexts;
  LocalPose upper = a;
  JointWeights lower_mask, upper_mask;
  std::optional<Skinned> skinned;
};

/// ozz has no animator. This is the least that keeps two clips in step: one phase a character.
struct Animators : Characters {
  Animators(const Rig& from, const Task& task) : Characters(from, task), phases(task.characters) {
    for (std::size_t character = 0; character < phases.size(); ++character) {
      advance(character, playheads[character].seconds[0]);
    }
  }

  float advance(std::size_t character, float seconds) {
    const auto [first, second] = rig.scene.durations;
    const double phase =
        phases[character] + seconds / (first + (second - first) * playheads[character].weight);
    phases[character] = phase - std::floor(phase);
    return static_cast<float>(phases[character]);
  }

  void frame() {
    for (std::size_t character = 0; character < phases.size(); ++character) {
      const float phase = advance(character, kFrameSeconds);
      sample(*rig.clips[0], phase, contexts[0][character], a);
      sample(*rig.clips[1], phase, contexts[1][character], b);
      blend_clips(playheads[character].weight);
      rig.fill_model(pose, model);
      rig.fill_palette(model, palette(character).data());
    }
  }

  Outputs outputs(std::size_t character) { return {.palette = from_ozz(palette(character))}; }

  std::vector<double> phases;
};

}  // namespace

std::unique_ptr<Work> start_animators(const Rig& rig, const Task& task) {
  return std::make_unique<Frames<Animators>>(rig, task);
}

std::unique_ptr<Work> start_crowd(const Rig& rig, const Task& task) {
  return std::make_unique<Frames<CrowdFrame>>(rig, task);
}

}  // namespace osteon::bench::with_ozz
