#include "osteon/bake.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "offline/bake/clips.hpp"
#include "offline/bake/graph/graph_baker.hpp"
#include "offline/bake/matching/match_baker.hpp"
#include "offline/bake/mesh/mesh_baker.hpp"
#include "offline/bake/parallel.hpp"
#include "offline/bake/scene.hpp"
#include "offline/edit/influences.hpp"
#include "offline/rig/size.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/rig_format.hpp"

namespace osteon {
namespace {

using format::SectionType;

constexpr double kShellMetres = 0.03;
/// The share of the bound that dropping light influences may take from the clips.
constexpr double kSkinShare = 0.25;

double max_error_for_size(double size_in_units, double units_per_metre) {
  constexpr double kHumanError = 1e-4;
  constexpr double kShortHuman = 1.5;
  constexpr double kTallHuman = 2.2;
  const double size = size_in_units / units_per_metre;
  const bool has_size = std::isfinite(size) && size > 1e-6;
  const double proportion = has_size ? size / std::clamp(size, kShortHuman, kTallHuman) : 1;
  return kHumanError * proportion * units_per_metre;
}

double choose_unit(const RawCharacter& character, double units_per_metre) {
  if (!std::isfinite(units_per_metre) || units_per_metre < 0) {
    throw Error(fmt::format("the units per metre must be positive, not {}", units_per_metre));
  }
  return units_per_metre > 0 ? units_per_metre : character.space.units_per_metre;
}

void check_options(const BakeOptions& options) {
  if (!std::isfinite(options.max_error) || options.max_error < 0) {
    throw Error(fmt::format("the largest error must be positive, not {}", options.max_error));
  }
  if (!std::isfinite(options.sample_rate_hz) || options.sample_rate_hz < 0) {
    throw Error(fmt::format("the sample rate must be positive, not {}", options.sample_rate_hz));
  }
  if (options.encoding > Encoding::kCompact) {
    throw Error(fmt::format("there is no encoding {}", static_cast<int>(options.encoding)));
  }
}

void add_clip_sections(const RawCharacter& character, const Bytes& skeleton, double max_error,
                       const BakeOptions& options, std::vector<BakedSection>& sections) {
  const double unit = choose_unit(character, options.units_per_metre);
  const Rig rig{character,
                Access::make<Skeleton>(*reinterpret_cast<const format::Skeleton*>(skeleton.data())),
                find_probes(character, kShellMetres * unit)};
  for (BakedClip& baked : bake_clips(rig, max_error, unit, options)) {
    const std::uint16_t version = clip_version(baked.section);
    sections.push_back({SectionType::kClip, std::move(baked.section), true, version});
  }
}

}  // namespace

double default_max_error(const RawCharacter& character, double units_per_metre) {
  return max_error_for_size(rest_size(character), choose_unit(character, units_per_metre));
}

Buffer bake(const RawCharacter& character, const BakeOptions& options) {
  check_options(options);
  validate(character);
  const Bytes skeleton = bake_skeleton(character);
  double max_error = options.max_error > 0 ? options.max_error
                                           : default_max_error(character, options.units_per_metre);
  std::vector<RawMesh> lightened;
  const auto is_wide = [](const RawMesh& mesh) {
    return mesh.influences_per_vertex > kFastInfluences;
  };
  if (!options.keep_all_influences && std::ranges::any_of(character.meshes, is_wide)) {
    lightened = character.meshes;
    max_error -= drop_light_influences(kSkinShare * max_error, character, lightened);
  }
  const std::span<const RawMesh> meshes = lightened.empty() ? character.meshes : lightened;
  const bool clips_only = options.clips_only || character.clips_only;
  const std::span<const RawMesh> kept = meshes.first(clips_only ? 0 : meshes.size());
  BakedSkin skin = bake_skin(kept);
  std::vector<BakedSection> sections = {{SectionType::kSkeleton, skeleton},
                                        {SectionType::kSkin, std::move(skin.section)}};
  bake_scene(character, kept, choose_unit(character, options.units_per_metre), sections);
  if (!character.clips.empty()) {
    add_clip_sections(character, skeleton, max_error, options, sections);
  }
  if (!character.graph.layers.empty()) {
    sections.push_back({.type = SectionType::kGraph,
                        .bytes = bake_graph(character, options.on_warning),
                        .required = false,
                        .version = format::kGraphVersion});
    matching::bake_databases(character, options, sections);
  }
  if (clips_only) {
    return write_container(sections);
  }
  const std::size_t first_mesh = sections.size();
  sections.resize(first_mesh + meshes.size());
  for_each_index(options.executor, meshes.size(), [&](std::size_t mesh) {
    sections[first_mesh + mesh] = {
        SectionType::kMesh,
        bake_mesh(meshes[mesh], skin.palette_indices[mesh], options.keep_vertex_order)};
  });
  if (std::ranges::count(meshes, SkinMethod::kDualQuaternion, &RawMesh::method) > 0) {
    sections.push_back(
        {.type = SectionType::kSkinMethods, .bytes = bake_skin_methods(meshes), .required = false});
  }
  for (const RawMaterial& material : character.materials) {
    sections.push_back({SectionType::kMaterial, bake_material(material)});
  }
  for (const RawImage& image : character.images) {
    sections.push_back({SectionType::kImage, bake_image(image)});
  }
  return write_container(sections);
}

}  // namespace osteon
