// The sections that store their source as it is, and the file that holds all sections.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "offline/bake/blob.hpp"
#include "osteon/memory.hpp"
#include "osteon/raw.hpp"

namespace osteon {

struct BakedSection {
  format::SectionType type;
  Bytes bytes;
  /// Whether a release that does not know the section must refuse the file.
  bool required = true;
  std::uint16_t version = 1;
};

struct BakedSkin {
  Bytes section;
  /// For each mesh and each of its bones, the palette entry, or 0xffffffff if it weights nothing.
  std::vector<std::vector<std::uint32_t>> palette_indices;
};

Bytes bake_skeleton(const RawCharacter& character);
/// One palette for all meshes, in joint order. Equal bones share an entry.
BakedSkin bake_skin(std::span<const RawMesh> meshes);
Bytes bake_skin_methods(std::span<const RawMesh> meshes);
Bytes bake_material(const RawMaterial& material);
Bytes bake_image(const RawImage& image);

/// Tells a clip's section that the skeleton's starts `distance` bytes before it, if it needs to
/// know.
void link_clip(std::size_t distance, std::span<std::byte> section);
/// The version of the CLIP section that holds this clip.
std::uint16_t clip_version(const Bytes& section);

/// Sections of one type must be consecutive, and a skeleton comes before its clips.
Buffer write_container(std::span<const BakedSection> sections);

}  // namespace osteon
