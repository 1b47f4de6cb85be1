#include "osteon/asset.hpp"

#include "runtime/core/access.hpp"
#include "runtime/format/clip_format.hpp"
#include "runtime/format/graph_v1.hpp"
#include "runtime/format/match_format.hpp"
#include "runtime/format/material_format.hpp"
#include "runtime/format/mesh_format.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/format/scene_format.hpp"
#include "runtime/format/spring_format.hpp"

namespace osteon {
namespace {

// What an index past the count gives. Both are safe to read, and `sample` and `skin` refuse them:
// the clip does not even match a view of no pose, whose id is 0, and the mesh has no positions.
constexpr format::Clip kEmptyClip = [] {
  format::Clip clip{};
  clip.skeleton_id = ~std::uint64_t{0};
  return clip;
}();
constexpr format::Mesh kEmptyMesh = [] {
  format::Mesh mesh{};
  mesh.material = kNoMaterial;
  return mesh;
}();

}  // namespace

/// Finds and checks the sections of a file whose container is sound.
class AssetReader {
 public:
  explicit AssetReader(std::span<const std::byte> bytes) noexcept : bytes_(bytes) {
    asset_.bytes_ = bytes.data();
  }

  Result<Asset> read() noexcept {
    if (const Status status = find_sections(); !status.ok()) {
      return status;
    }
    if (asset_.skeleton_.count == 0 && maps_.count > 0) {
      return Status{Code::kNotAnAsset, "the file holds a retargeting map and no character"};
    }
    if (asset_.skeleton_.count != 1 || asset_.skin_.count != 1 ||
        graphs_.count + old_graphs_.count > 1) {
      return format::corrupt("the file needs one skeleton, one skin and at most one graph");
    }
    if (const Status status = check_sections(); !status.ok()) {
      return status;
    }
    if (const Status status = check_scene(); !status.ok()) {
      return status;
    }
    if (const Status status = check_matches(); !status.ok()) {
      return status;
    }
    asset_.graph_ = only<format::Graph>(graphs_);
    asset_.graph_v1_ = only<format::GraphV1>(old_graphs_);
    asset_.scene_ = only<format::Scene>(scenes_);
    asset_.avatar_ = only<format::Avatar>(avatars_);
    return asset_;
  }

 private:
  Asset::Sections* sections_of(const format::Section& entry) noexcept {
    switch (entry.type) {
      case format::SectionType::kSkeleton:
        return &asset_.skeleton_;
      case format::SectionType::kSkin:
        return &asset_.skin_;
      case format::SectionType::kScene:
        return &scenes_;
      case format::SectionType::kVisibility:
        return &visibilities_;
      case format::SectionType::kAvatar:
        return &avatars_;
      case format::SectionType::kSprings:
        return &springs_;
      case format::SectionType::kClip:
        return &asset_.clips_;
      case format::SectionType::kMesh:
        return &asset_.meshes_;
      case format::SectionType::kSkinMethods:
        return &asset_.skin_methods_;
      case format::SectionType::kMaterial:
        return &asset_.materials_;
      case format::SectionType::kImage:
        return &asset_.images_;
      case format::SectionType::kGraph:
        return entry.version == 1 ? &old_graphs_ : &graphs_;
      case format::SectionType::kWindows:
        return &asset_.windows_;
      case format::SectionType::kContacts:
        return &contacts_;
      case format::SectionType::kMatch:
        return &matches_;
      case format::SectionType::kRetargetFit:
        return &fits_;
      case format::SectionType::kRetargetMap:
        return &maps_;
    }
    return nullptr;
  }

  Status find_sections() noexcept {
    const std::span<const format::Section> table = format::section_table(bytes_.data());
    for (std::uint32_t index = 0; index < table.size(); ++index) {
      if (!format::is_known(table[index].type, table[index].version)) {
        continue;
      }
      Asset::Sections* sections = sections_of(table[index]);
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
      const format::Section& entry = format::section_table(bytes_.data())[sections.first + index];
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
      status = check_each<format::Clip>(asset_.clips_, only<format::Skeleton>(asset_.skeleton_));
    }
    if (status.ok()) {
      status = check_each<format::Mesh>(asset_.meshes_, asset_.bone_count(),
                                        asset_.skeleton().channel_count(), asset_.material_count());
    }
    if (status.ok()) {
      status = check_each<format::SkinMethods>(asset_.skin_methods_, asset_.mesh_count());
    }
    if (status.ok()) {
      status = check_each<format::Material>(asset_.materials_, asset_.image_count());
    }
    if (status.ok()) {
      const Skeleton skeleton = asset_.skeleton();
      const format::GraphLimits limits{asset_.clip_count(), skeleton.joint_count(),
                                       skeleton.channel_count()};
      status = graphs_.count > 0 ? check_each<format::Graph>(graphs_, limits)
                                 : check_each<format::GraphV1>(old_graphs_, limits);
    }
    return status.ok() ? check_each<format::Image>(asset_.images_) : status;
  }

  /// Each `match` state has a database, in their order.
  Status check_matches() const noexcept {
    const Status status = check_each<format::MatchDatabase>(matches_, asset_.clip_count());
    const auto* graph = only<format::Graph>(graphs_);
    std::uint32_t count = 0;
    bool are_paired = true;
    for (std::uint32_t node = 0; status.ok() && graph != nullptr && node < graph->nodes.count;
         ++node) {
      if (graph->nodes[node].kind == format::NodeKind::kMatch) {
        are_paired = are_paired && count < matches_.count &&
                     asset_.section<format::MatchDatabase>(matches_, count).node == node;
        ++count;
      }
    }
    return !status.ok() || (are_paired && count == matches_.count)
               ? status
               : format::corrupt("the match states and their databases do not pair up");
  }

  Status check_scene() const noexcept {
    // A clip finds these by a search of the table that ends at the first clip.
    for (const Asset::Sections& own :
         {scenes_, visibilities_, avatars_, asset_.windows_, contacts_}) {
      if (own.count > 1 ||
          (own.count == 1 && asset_.clip_count() > 0 && own.first > asset_.clips_.first)) {
        return format::corrupt("the section table is out of order");
      }
    }
    const Skeleton skeleton = asset_.skeleton();
    const std::uint32_t joints = skeleton.joint_count();
    Status status = check_each<format::Scene>(scenes_, joints, asset_.skeleton().channel_count(),
                                              asset_.mesh_count());
    if (status.ok()) {
      status = check_each<format::Visibility>(visibilities_, joints, asset_.clip_count());
    }
    if (status.ok()) {
      status = check_each<format::Windows>(asset_.windows_, &asset_);
    }
    if (status.ok()) {
      status = check_each<format::Contacts>(contacts_, asset_.clip_count());
    }
    if (status.ok()) {
      status = check_each<format::Springs>(springs_, joints);
    }
    return status.ok() ? check_each<format::Avatar>(avatars_, joints, skeleton.channel_count())
                       : status;
  }

  template <class T>
  [[nodiscard]] const T* only(Asset::Sections sections) const noexcept {
    return sections.count > 0 ? &asset_.section<T>(sections, 0) : nullptr;
  }

  std::span<const std::byte> bytes_;
  Asset asset_;
  Asset::Sections contacts_, springs_;
  Asset::Sections graphs_, matches_, old_graphs_, maps_, fits_, scenes_, visibilities_, avatars_;
};

template <class T>
const T& Asset::section(Sections sections, std::uint32_t index) const noexcept {
  return *reinterpret_cast<const T*>(bytes_ +
                                     format::section_table(bytes_)[sections.first + index].offset);
}

Result<Asset> Asset::open(std::span<const std::byte> bytes) noexcept {
  if (const Status status = format::check_container(bytes); !status.ok()) {
    return status;
  }
  return AssetReader(bytes).read();
}

Skeleton Asset::skeleton() const noexcept {
  return Access::make<Skeleton>(section<format::Skeleton>(skeleton_, 0), scene_);
}

Skin Asset::skin() const noexcept {
  const auto& data = section<format::Skin>(skin_, 0);
  return {data.joints.span(), data.offsets.span()};
}

std::uint32_t Asset::bone_count() const noexcept {
  return section<format::Skin>(skin_, 0).joints.count;
}

Clip Asset::clip(std::uint32_t index) const noexcept {
  if (index >= clip_count()) {
    return Access::make<Clip>(kEmptyClip);
  }
  const auto offset =
      static_cast<std::size_t>(format::section_table(bytes_)[clips_.first + index].offset);
  return Access::make<Clip>(section<format::Clip>(clips_, index), offset);
}

Mesh Asset::mesh(std::uint32_t index) const noexcept {
  return Access::make<Mesh>(index < mesh_count() ? section<format::Mesh>(meshes_, index)
                                                 : kEmptyMesh);
}

SkinMethod Asset::skin_method(std::uint32_t mesh_index) const noexcept {
  return skin_methods_.count > 0 && mesh_index < mesh_count()
             ? section<format::SkinMethods>(skin_methods_, 0).methods[mesh_index]
             : SkinMethod::kLinear;
}

MeshDetail Asset::mesh_detail(std::uint32_t mesh_index) const noexcept {
  return scene_ != nullptr && mesh_index < mesh_count() ? scene_->meshes[mesh_index].detail
                                                        : MeshDetail{};
}

std::uint32_t Asset::expression_count() const noexcept {
  return avatar_ != nullptr ? avatar_->expressions.count : 0;
}

Expression Asset::expression(std::uint32_t index) const noexcept {
  if (index >= expression_count()) {
    return {};
  }
  const auto [first, count, is_binary] = avatar_->expressions[index];
  return {avatar_->expression_names[index], avatar_->parts.span().subspan(first, count),
          is_binary != 0};
}

Result<Expression> Asset::find_expression(std::string_view name) const noexcept {
  const std::uint32_t index = avatar_ != nullptr ? avatar_->expression_names.find(name) : 0;
  if (index == expression_count()) {
    return Status{Code::kNotFound, "no expression has that name"};
  }
  return expression(index);
}

Material Asset::material(std::uint32_t index) const noexcept {
  if (index >= material_count()) {
    return {};
  }
  const auto& data = section<format::Material>(materials_, index);
  return {view(data.name),
          {data.base_color, data.emissive, data.metallic, data.roughness, data.normal_scale,
           data.occlusion_strength, data.alpha_cutoff, data.textures[0], data.textures[1],
           data.textures[2], data.textures[3], data.textures[4],
           static_cast<AlphaMode>(data.alpha_mode), data.double_sided != 0}};
}

Image Asset::image(std::uint32_t index) const noexcept {
  if (index >= image_count()) {
    return {};
  }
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
