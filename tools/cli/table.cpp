#include "cli/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/text.hpp"
#include "osteon/playback.hpp"
#include "osteon/skinning.hpp"
#include "osteon/visibility.hpp"

namespace osteon::cli {
namespace {

/// Of the root motion, from its start straight to its end.
std::string travel_speed(const Clip& clip, double units_per_metre) {
  const double seconds = clip.duration_seconds();
  if (!clip.has_root_motion() || seconds == 0) {
    return "-";
  }
  const Vec3 end = root_motion(clip, {.to_seconds = seconds}).translation;
  return fmt::format("{:.2f} m/s", std::hypot(end.x, end.y, end.z) / seconds / units_per_metre);
}

/// The joint of a mesh that has only one bone.
std::string carrying_joint(const Asset& asset, const Mesh& mesh) {
  if (mesh.max_influences() != 1 || mesh.vertex_count() == 0) {
    return "-";
  }
  const auto bone_of = [&mesh](std::uint32_t vertex) {
    Influence heaviest[1];
    mesh.influences(vertex, heaviest);
    return heaviest[0].bone;
  };
  for (std::uint32_t vertex = 1; vertex < mesh.vertex_count(); ++vertex) {
    if (bone_of(vertex) != bone_of(vertex - 1)) {
      return "-";
    }
  }
  return display_name(asset.skeleton().joint_name(asset.skin().joints[bone_of(0)]));
}

std::string when_shown(const Asset& asset, std::uint32_t mesh) {
  const auto [group, level] = asset.mesh_detail(mesh);
  if (!is_visible(asset, mesh, {}, level)) {
    return "no";
  }
  return group == kNoDetailGroup ? "yes" : fmt::format("LOD {}", level);
}

/// The terminal columns that `cell` takes. fmt knows which characters are wide, and pads by that.
std::size_t display_width(const std::string& cell) {
  const std::size_t field = 2 * cell.size();
  const std::size_t padding = fmt::formatted_size("{:{}}", cell, field) - cell.size();
  return field - padding;
}

}  // namespace

std::string format_table(const Table& table, std::size_t left_columns) {
  std::vector<std::size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      widths[column] = std::max(widths[column], display_width(row[column]));
    }
  }
  std::string text;
  for (const auto& row : table) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t column = 1; column < widths.size(); ++column) {
      text += column < left_columns ? fmt::format("  {:<{}}", row[column], widths[column])
                                    : fmt::format("  {:>{}}", row[column], widths[column]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

const char* encoding_name(const Clip& clip) {
  return clip.encoding() == Encoding::kCompact ? "compact" : "fast";
}

Table clip_table(const Asset& asset) {
  const double units_per_metre = asset.skeleton().space().units_per_metre;
  Table table{{"Clip", "Index", "Duration", "Encoding", "Keys", "Size", "Measured error", "Speed"}};
  for (std::uint32_t index = 0; index < asset.clip_count(); ++index) {
    const Clip clip = asset.clip(index);
    table.push_back({display_name(clip.name()), std::to_string(index),
                     fmt::format("{:.3f} s", clip.duration_seconds()), encoding_name(clip),
                     std::to_string(clip.key_count()), format_size(clip.size_bytes()),
                     format_millimetres(clip.measured_error() / units_per_metre),
                     travel_speed(clip, units_per_metre)});
  }
  return table;
}

Table mesh_table(const Asset& asset) {
  Table table{{"Mesh", "Vertices", "Triangles", "Influences", "Morph targets", "Material",
               "Rigid on", "Shown"}};
  for (std::uint32_t index = 0; index < asset.mesh_count(); ++index) {
    const Mesh mesh = asset.mesh(index);
    const bool has_material = mesh.material() != kNoMaterial;
    table.push_back({display_name(mesh.name()), std::to_string(mesh.vertex_count()),
                     std::to_string(mesh.indices().size() / 3),
                     std::to_string(mesh.max_influences()),
                     std::to_string(mesh.morph_target_count()),
                     has_material ? display_name(asset.material(mesh.material()).name) : "-",
                     carrying_joint(asset, mesh), when_shown(asset, index)});
  }
  return table;
}

}  // namespace osteon::cli
