#include "osteon/asset.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "runtime/access.hpp"
#include "runtime/clip_format.hpp"
#include "runtime/graph_format.hpp"
#include "runtime/material_format.hpp"
#include "runtime/mesh_format.hpp"
#include "runtime/retarget_format.hpp"
#include "runtime/rig_format.hpp"

namespace osteon {
namespace {

const format::Section* section_table(const std::byte* file) noexcept {
  return reinterpret_cast<const format::Section*>(file + sizeof(format::Header));
}

Status check_header(std::span<const std::byte> bytes) noexcept {
  constexpr Status kCut = {Code::kTruncated, "the file is cut short"};
  if (bytes.empty()) {
    return {Code::kTruncated, "the file is empty"};
  }
  if (std::memcmp(bytes.data(), format::kMagic, std::min(bytes.size(), sizeof(format::kMagic))) !=
      0) {
    return {Code::kNotAnAsset, "it is not an .osteon file"};
  }
  if (bytes.size() < sizeof(format::Header)) {
    return kCut;
  }
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % format::kAlignment != 0) {
    return {Code::kInvalidArgument, "the file's bytes must be aligned to 16 bytes in memory"};
  }
  const auto& header = *reinterpret_cast<const format::Header*>(bytes.data());
  if (header.version > format::kVersion) {
    return {Code::kNewerVersion, "the file was written by a later release of osteon"};
  }
  if (header.size > bytes.size()) {
    return kCut;
  }
  const std::uint64_t table_end =
      sizeof(format::Header) + std::uint64_t{header.section_count} * sizeof(format::Section);
  if (header.version == 0 || header.size != bytes.size() || table_end > header.size) {
    return format::corrupt("the file is damaged: its header does not describe it");
  }
  if (format::hash(bytes.subspan(sizeof(format::Header))) != header.checksum) {
    return format::corrupt("the file is damaged: its checksum is wrong");
  }
  return {};
}

constexpr Status kMisplaced = format::corrupt("a section lies outside its place in the file");

bool lies_inside(const format::Section& entry, std::size_t file_size) noexcept {
  return entry.offset % format::kAlignment == 0 && entry.offset <= file_size &&
         entry.size <= file_size - entry.offset;
}

}  // namespace

Result<std::span<const std::byte>> format::find_section(std::span<const std::byte> file,
                                                        SectionType type) noexcept {
  if (const Status status = check_header(file); !status.ok()) {
    return status;
  }
  const std::uint32_t count = reinterpret_cast<const Header*>(file.data())->section_count;
  for (const Section& entry : std::span(section_table(file.data()), count)) {
    if (entry.type != type) {
      continue;
    }
    if (entry.version != 1) {
      return Status{Code::kNewerVersion, "the file has a section that needs a later osteon"};
    }
    if (!lies_inside(entry, file.size())) {
      return kMisplaced;
    }
    return file.subspan(entry.offset, entry.size);
  }
  return Status{Code::kNotFound, "the file has no such section"};
}

/// Finds and checks the sections of a file whose header is sound.
class AssetReader {
 public:
  explicit AssetReader(std::span<const std::byte> bytes) noexcept : bytes_(bytes) {
    asset_.bytes_ = bytes.data();
  }

  Result<Asset> read() noexcept {
    if (const Status status = find_sections(); !status.ok()) {
      return status;
    }
    if (asset_.skeleton_.count != 1 || asset_.skin_.count != 1) {
      return format::corrupt("the file needs one skeleton and one skin");
    }
    if (const Status status = check_sections(); !status.ok()) {
      return status;
    }
    if (graphs_.count > 0) {
      asset_.graph_ = &asset_.section<format::Graph>(graphs_, 0);
    }
    return asset_;
  }

 private:
  Asset::Sections* sections_of(format::SectionType type) noexcept {
    switch (type) {
      case format::SectionType::kSkeleton:
        return &asset_.skeleton_;
      case format::SectionType::kSkin:
        return &asset_.skin_;
      case format::SectionType::kClip:
        return &asset_.clips_;
      case format::SectionType::kMesh:
        return &asset_.meshes_;
      case format::SectionType::kMaterial:
        return &asset_.materials_;
      case format::SectionType::kImage:
        return &asset_.images_;
      case format::SectionType::kGraph:
        return &graphs_;
    }
    return nullptr;
  }

  Status find_sections() noexcept {
    const std::uint32_t count =
        reinterpret_cast<const format::Header*>(bytes_.data())->section_count;
    // Sections may not overlap, so checking them all takes time in proportion to the file.
    std::uint64_t end = sizeof(format::Header) + count * sizeof(format::Section);
    for (std::uint32_t index = 0; index < count; ++index) {
      const format::Section& entry = section_table(bytes_.data())[index];
      if (entry.offset < end || !lies_inside(entry, bytes_.size())) {
        return kMisplaced;
      }
      end = entry.offset + entry.size;
      Asset::Sections* sections = sections_of(entry.type);
      if (sections == nullptr || entry.version != 1) {
        if (entry.required != 0) {
          return {Code::kNewerVersion, "the file has a section that needs a later osteon"};
        }
        continue;
      }
      if (sections->count == 0) {
        sections->first = index;
      }
      if (index != sections->first + sections->count++) {
        return format::corrupt("the section table is out of order");
      }
    }
    return {};
  }

  template <class T, class... Counts>
  Status check_each(Asset::Sections sections, Counts... counts) const noexcept {
    for (std::uint32_t index = 0; index < sections.count; ++index) {
      const format::Section& entry = section_table(bytes_.data())[sections.first + index];
      if (entry.size < sizeof(T)) {
        return format::corrupt("a section is too small");
      }
      const format::Bounds bounds(bytes_.subspan(entry.offset, entry.size));
      const Status status = format::check(asset_.section<T>(sections, index), bounds, counts...);
      if (!status.ok()) {
        return status;
      }
    }
    return {};
  }

  Status check_sections() const noexcept {
    Status status = check_each<format::Skeleton>(asset_.skeleton_);
    if (status.ok()) {
      status = check_each<format::Skin>(asset_.skin_, asset_.skeleton().joint_count());
    }
    if (status.ok()) {
      status = check_each<format::Clip>(asset_.clips_);
    }
    if (status.ok()) {
      status = check_each<format::Mesh>(asset_.meshes_, asset_.bone_count(),
                                        asset_.skeleton().channel_count(), asset_.material_count());
    }
    if (status.ok()) {
      status = check_each<format::Material>(asset_.materials_, asset_.image_count());
    }
    if (status.ok()) {
      const Skeleton skeleton = asset_.skeleton();
      status = check_each<format::Graph>(graphs_, asset_.clip_count(),
                                         skeleton.joint_count() + skeleton.channel_count());
    }
    return status.ok() ? check_each<format::Image>(asset_.images_) : status;
  }

  std::span<const std::byte> bytes_;
  Asset asset_;
  Asset::Sections graphs_;
};

template <class T>
const T& Asset::section(Sections sections, std::uint32_t index) const noexcept {
  if (index >= sections.count) {
    std::abort();
  }
  return *reinterpret_cast<const T*>(bytes_ + section_table(bytes_)[sections.first + index].offset);
}

Result<Asset> Asset::open(std::span<const std::byte> bytes) noexcept {
  if (const Status status = check_header(bytes); !status.ok()) {
    return status;
  }
  return AssetReader(bytes).read();
}

Skeleton Asset::skeleton() const noexcept {
  return Access::make<Skeleton>(section<format::Skeleton>(skeleton_, 0));
}

Skin Asset::skin() const noexcept {
  const auto& data = section<format::Skin>(skin_, 0);
  return {data.joints.span(), data.offsets.span()};
}

std::uint32_t Asset::bone_count() const noexcept {
  return section<format::Skin>(skin_, 0).joints.count;
}

Clip Asset::clip(std::uint32_t index) const noexcept {
  return Access::make<Clip>(section<format::Clip>(clips_, index));
}

Mesh Asset::mesh(std::uint32_t index) const noexcept {
  return Access::make<Mesh>(section<format::Mesh>(meshes_, index));
}

Material Asset::material(std::uint32_t index) const noexcept {
  const auto& data = section<format::Material>(materials_, index);
  return {view(data.name),
          {data.base_color, data.emissive, data.metallic, data.roughness, data.normal_scale,
           data.occlusion_strength, data.alpha_cutoff, data.textures[0], data.textures[1],
           data.textures[2], data.textures[3], data.textures[4],
           static_cast<AlphaMode>(data.alpha_mode), data.double_sided != 0}};
}

Image Asset::image(std::uint32_t index) const noexcept {
  const auto& data = section<format::Image>(images_, index);
  return {view(data.name), view(data.mime_type), data.bytes.span()};
}

Result<Clip> Asset::find_clip(std::string_view name) const noexcept {
  for (std::uint32_t index = 0; index < clip_count(); ++index) {
    if (clip(index).name() == name) {
      return clip(index);
    }
  }
  return Status{Code::kNotFound, "no clip has that name"};
}

}  // namespace osteon
