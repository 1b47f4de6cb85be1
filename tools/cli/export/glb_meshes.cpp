#include <algorithm>
#include <map>

#include "cli/export/glb_writer.hpp"
#include "common/text.hpp"

namespace osteon::cli {
namespace {

/// For each bone of the palette that a mesh follows, its place in that mesh's skin.
using Bones = std::map<std::uint32_t, std::uint16_t>;

Bones find_bones(const Mesh& mesh) {
  Bones bones;
  std::vector<Influence> influences(mesh.max_influences());
  for (std::uint32_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    mesh.influences(vertex, influences);
    for (const Influence& influence : influences) {
      if (influence.weight > 0) {
        bones.try_emplace(influence.bone, static_cast<std::uint16_t>(bones.size()));
      }
    }
  }
  if (bones.size() > 0xffff) {
    throw Error("mesh '" + display_name(mesh.name()) + "' has more bones than glTF can hold");
  }
  return bones;
}

float determinant(const Mat3x4& matrix) {
  const auto& [a, b, c] = matrix.rows;
  return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
         a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/// Importing reverses the triangles that are mostly mirrored at rest; this undoes it.
std::vector<std::uint32_t> gltf_indices(const Mesh& mesh, const Asset& asset) {
  const Skeleton skeleton = asset.skeleton();
  std::vector<Mat3x4> model(skeleton.joint_count());
  if (const Status status = local_to_model(skeleton, make_pose(skeleton), model); !status.ok()) {
    throw Error(status.message);
  }
  const Skin skin = asset.skin();
  std::vector<std::uint32_t> indices(mesh.indices().begin(), mesh.indices().end());
  std::vector<Influence> influences(mesh.max_influences());
  for (std::size_t first = 0; first + 2 < indices.size(); first += 3) {
    float handedness = 0;
    for (const std::uint32_t vertex : std::span(indices).subspan(first, 3)) {
      mesh.influences(vertex, influences);
      for (const auto& [bone, weight] : influences) {
        const float volume =
            determinant(model[skin.joints[bone]]) * determinant(skin.offsets[bone]);
        handedness += volume < 0 ? -weight : weight;
      }
    }
    if (handedness < 0) {
      std::swap(indices[first + 1], indices[first + 2]);
    }
  }
  return indices;
}

/// The numbers that `get` gives for each vertex, end to end.
std::vector<float> gather(const Mesh& mesh, const auto& get) {
  std::vector<float> all;
  for (std::uint32_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    const std::vector<float> numbers = get(vertex);
    all.insert(all.end(), numbers.begin(), numbers.end());
  }
  return all;
}

std::vector<float> xyz(const auto& vector) { return {vector.x, vector.y, vector.z}; }

void write_attribute(const std::string& name, const std::vector<float>& numbers, std::size_t width,
                     GlbExport& glb) {
  glb.json.key(name).value(glb.file.add_floats(numbers, width, GlbTarget::kVertices));
}

void write_geometry(const Mesh& mesh, GlbExport& glb) {
  const auto position = [&](std::uint32_t index) { return xyz(mesh.vertex(index).position); };
  const auto normal = [&](std::uint32_t index) {
    return unit_length(xyz(mesh.vertex(index).normal));
  };
  const auto tangent = [&](std::uint32_t index) {
    const Vec4 stored = mesh.vertex(index).tangent;
    std::vector<float> numbers = unit_length(xyz(stored));
    numbers.push_back(stored.w < 0 ? -1.0F : 1.0F);
    return numbers;
  };
  write_attribute("POSITION", gather(mesh, position), 3, glb);
  if (mesh.has_normals()) {
    write_attribute("NORMAL", gather(mesh, normal), 3, glb);
  }
  if (mesh.has_tangents()) {
    write_attribute("TANGENT", gather(mesh, tangent), 4, glb);
  }
}

/// glTF wants every set that the material names, even if the mesh has none.
std::uint32_t needed_uv_sets(const Mesh& mesh, const Asset& asset) {
  std::uint32_t count = mesh.uv_set_count();
  if (mesh.material() != kNoMaterial) {
    const Surface surface = asset.material(mesh.material()).surface;
    for (const Texture& texture :
         {surface.base_color_texture, surface.metallic_roughness_texture, surface.normal_texture,
          surface.occlusion_texture, surface.emissive_texture}) {
      count = std::max(count, texture.image == kNoImage ? 0U : texture.uv_set + 1U);
    }
  }
  return count;
}

void write_uvs_and_colors(const Mesh& mesh, GlbExport& glb) {
  for (std::uint32_t set = 0; set < needed_uv_sets(mesh, glb.asset); ++set) {
    const auto uv = [uvs = mesh.uvs(set)](std::uint32_t index) {
      const Vec2 value = uvs.empty() ? Vec2{} : uvs[index];
      return std::vector{value.x, value.y};
    };
    write_attribute("TEXCOORD_" + std::to_string(set), gather(mesh, uv), 2, glb);
  }
  for (std::uint32_t set = 0; set < mesh.color_set_count(); ++set) {
    std::vector<float> colors = gather(mesh, [&](std::uint32_t index) {
      const auto [r, g, b, a] = mesh.colors(set)[index];
      return std::vector{r, g, b, a};
    });
    if (set == 0 && std::ranges::any_of(colors, [](float part) { return part < 0 || part > 1; })) {
      glb.warn("the colours of mesh '" + display_name(mesh.name()) + "' are clamped to [0, 1]");
      std::ranges::transform(colors, colors.begin(),
                             [](float part) { return std::clamp(part, 0.0F, 1.0F); });
    }
    write_attribute("COLOR_" + std::to_string(set), colors, 4, glb);
  }
}

void write_influences(const Mesh& mesh, const Bones& bones, GlbExport& glb) {
  const std::size_t sets = (mesh.max_influences() + 3) / 4;
  const std::size_t size = std::size_t{mesh.vertex_count()} * 4;
  std::vector joints(sets, std::vector<std::uint16_t>(size));
  std::vector weights(sets, std::vector<float>(size));
  std::vector<Influence> influences(mesh.max_influences());
  for (std::uint32_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    mesh.influences(vertex, influences);
    double sum = 0;
    for (const Influence& influence : influences) {
      sum += influence.weight;
    }
    for (std::size_t i = 0; i < influences.size() && influences[i].weight > 0; ++i) {
      const std::size_t slot = std::size_t{vertex} * 4 + i % 4;
      joints[i / 4][slot] = bones.at(influences[i].bone);
      weights[i / 4][slot] = static_cast<float>(influences[i].weight / sum);
    }
  }
  for (std::size_t set = 0; set < sets; ++set) {
    glb.json.key("JOINTS_" + std::to_string(set)).value(glb.file.add_joints(joints[set]));
    write_attribute("WEIGHTS_" + std::to_string(set), weights[set], 4, glb);
  }
}

void write_target(const Mesh& mesh, std::uint32_t target, GlbExport& glb) {
  const auto write = [&](std::string_view name, auto member) {
    glb.json.key(name).value(glb.file.add_deltas(gather(
        mesh, [&](std::uint32_t index) { return xyz(mesh.morph_delta(target, index).*member); })));
  };
  write("POSITION", &Vertex::position);
  if (mesh.has_normals()) {
    write("NORMAL", &Vertex::normal);
  }
  if (mesh.has_tangents()) {
    write("TANGENT", &Vertex::tangent);
  }
}

void write_mesh(const Mesh& mesh, const Bones& bones, GlbExport& glb) {
  JsonWriter& json = glb.json;
  json.key("name").value(mesh.name());
  write_objects("primitives", 1, json, [&](std::uint32_t /*primitive*/) {
    json.key("attributes").object([&] {
      write_geometry(mesh, glb);
      write_uvs_and_colors(mesh, glb);
      write_influences(mesh, bones, glb);
    });
    json.key("indices").value(glb.file.add_indices(gltf_indices(mesh, glb.asset)));
    if (mesh.material() != kNoMaterial) {
      json.key("material").value(mesh.material());
    }
    write_objects("targets", mesh.morph_target_count(), json,
                  [&](std::uint32_t target) { write_target(mesh, target, glb); });
  });
  if (mesh.morph_target_count() > 0) {
    json.key("extras").object([&] {
      json.key("targetNames").array([&] {
        for (std::uint32_t target = 0; target < mesh.morph_target_count(); ++target) {
          json.value(mesh.morph_target(target).name);
        }
      });
    });
  }
}

/// The joints of a skin must share a root.
void join_roots(const std::vector<std::uint32_t>& joints, GlbExport& glb) {
  std::set<std::uint32_t> roots;
  for (std::uint32_t node : joints) {
    while (glb.nodes[node].parent) {
      node = *glb.nodes[node].parent;
    }
    roots.insert(node);
  }
  if (roots.size() > 1) {
    const std::uint32_t common = glb.add_node({.name = "skin.root"});
    for (const std::uint32_t root : roots) {
      glb.nodes[root].parent = common;
    }
  }
}

void write_skin(const Bones& bones, GlbExport& glb) {
  const Skin skin = glb.asset.skin();
  std::vector<std::uint32_t> joints(bones.size());
  std::vector<float> offsets(bones.size() * 16);
  std::set<JointIndex> listed;
  for (const auto& [bone, place] : bones) {
    // A skin lists a node once, so a joint's second offset goes to a child in the same place.
    const JointIndex joint = skin.joints[bone];
    joints[place] = listed.insert(joint).second
                        ? joint
                        : glb.add_node({.name = glb.nodes[joint].name + ".bone", .parent = joint});
    for (std::size_t i = 0; i < 12; ++i) {
      offsets[place * 16 + i / 3 * 4 + i % 3] = skin.offsets[bone].rows[i % 3][i / 3];
    }
    offsets[place * 16 + 15] = 1;
  }
  join_roots(joints, glb);
  write_list(joints, glb.json.key("joints"));
  glb.json.key("inverseBindMatrices").value(glb.file.add_floats(offsets, 16));
}

}  // namespace

void write_meshes(GlbExport& glb) {
  std::vector<Mesh> meshes;
  std::vector<Bones> bones;
  for (std::uint32_t index = 0; index < glb.asset.mesh_count(); ++index) {
    const Mesh mesh = glb.asset.mesh(index);
    if (mesh.indices().empty()) {
      glb.warn("mesh '" + display_name(mesh.name()) + "' has no triangles and is left out");
      continue;
    }
    GlbNode node{.mesh = static_cast<std::uint32_t>(meshes.size())};
    for (std::uint32_t target = 0; target < mesh.morph_target_count(); ++target) {
      node.morph_channels.push_back(mesh.morph_target(target).channel);
    }
    glb.add_node(std::move(node));
    meshes.push_back(mesh);
    bones.push_back(find_bones(mesh));
  }
  write_objects("meshes", meshes.size(), glb.json,
                [&](std::uint32_t index) { write_mesh(meshes[index], bones[index], glb); });
  write_objects("skins", meshes.size(), glb.json,
                [&](std::uint32_t index) { write_skin(bones[index], glb); });
}

}  // namespace osteon::cli
