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

/// Sections of one type must be consecutive.
Buffer write_container(std::span<const BakedSection> sections);

}  // namespace osteon
