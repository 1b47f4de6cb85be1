// What both libraries are given.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "compare/body.hpp"
#include "compare/task.hpp"
#include "harness/playhead.hpp"
#include "osteon/osteon.hpp"
#include "osteon/raw.hpp"

namespace osteon::bench {

/// A model with two clips and no morph targets, which ozz lacks.
struct Scene {
  /// Throws an Error if a clip is missing or ozz cannot do the same work on this model.
  Scene(const std::string& path, const std::array<std::string, 2>& clip_names);

  /// A source clip as ozz takes it: linear keys on every track, at increasing times in the clip.
  [[nodiscard]] RawClip linear_clip(std::size_t clip) const;
  /// The model matrices of a source clip, uncompressed.
  [[nodiscard]] std::vector<Mat3x4> exact_model(std::size_t clip, float time_seconds) const;
  [[nodiscard]] const Asset& asset_for(const Task& task) const {
    return task.has_game_vertices() ? game_asset : asset;
  }
  [[nodiscard]] bool has_body() const { return body_.has_value(); }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): `value` checks.
  [[nodiscard]] const Body& body() const { return body_.value(); }

  RawCharacter raw;
  Buffer file;
  Asset asset;
  /// The same, but every mesh has tangents and one set of UVs, and a graph blends the two clips by
  /// the parameter "mix".
  Buffer game_file;
  Asset game_asset;
  std::array<float, 2> durations;
  /// The model's size beside a human's, as osteon's default error bound takes it.
  float scale;
  std::size_t vertex_count = 0;
  Playhead still;  ///< For the tasks that play nothing.
  std::string why_no_body;

 private:
  std::optional<Body> body_;
};

}  // namespace osteon::bench
