#include <algorithm>
#include <map>

#include "offline/export/glb_writer.hpp"

namespace osteon::glb {
namespace {

/// For each bone of the palette that a mesh follows, its slot in that mesh's skin.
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
    throw Error("mesh '" + std::string(mesh.name()) + "' has more bones than glTF can hold");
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
  throw_if_failed(local_to_model(skeleton, value_or_throw(Pose::create(skeleton)), model));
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

/// Adds a primitive's attributes to the file, and lists them.
struct Attributes {
  File& file;
  Json accessors{};

  void add(const std::string& name, const std::vector<float>& numbers, std::size_t width) {
    accessors[name] = file.add_floats(numbers, width, Target::kVertices);
  }
};

void write_geometry(const Mesh& mesh, Attributes& attributes) {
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
  attributes.add("POSITION", gather(mesh, position), 3);
  if (mesh.has_normals()) {
    attributes.add("NORMAL", gather(mesh, normal), 3);
  }
  if (mesh.has_tangents()) {
    attributes.add("TANGENT", gather(mesh, tangent), 4);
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

void write_uvs_and_colors(const Mesh& mesh, const Export& glb, Attributes& attributes) {
  for (std::uint32_t set = 0; set < needed_uv_sets(mesh, glb.asset); ++set) {
    const auto uv = [uvs = mesh.uvs(set)](std::uint32_t index) {
      const Vec2 value = uvs.empty() ? Vec2{} : uvs[index];
      return std::vector{value.x, value.y};
    };
    attributes.add("TEXCOORD_" + std::to_string(set), gather(mesh, uv), 2);
  }
  for (std::uint32_t set = 0; set < mesh.color_set_count(); ++set) {
    std::vector<float> colors = gather(mesh, [&](std::uint32_t index) {
      const auto [r, g, b, a] = mesh.colors(set)[index];
      return std::vector{r, g, b, a};
    });
    if (set == 0 && std::ranges::any_of(colors, [](float part) { return part < 0 || part > 1; })) {
      glb.warn("the colours of mesh '" + std::string(mesh.name()) + "' are clamped to [0, 1]");
      std::ranges::transform(colors, colors.begin(),
                             [](float part) { return std::clamp(part, 0.0F, 1.0F); });
    }
    attributes.add("COLOR_" + std::to_string(set), colors, 4);
  }
}

void write_influences(const Mesh& mesh, const Bones& bones, Attributes& attributes) {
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
    attributes.accessors["JOINTS_" + std::to_string(set)] = attributes.file.add_joints(joints[set]);
    attributes.add("WEIGHTS_" + std::to_string(set), weights[set], 4);
  }
}

Json describe_target(const Mesh& mesh, std::uint32_t target, File& file) {
  Json json;
  const auto write = [&](const char* name, auto member) {
    json[name] = file.add_deltas(gather(
        mesh, [&](std::uint32_t index) { return xyz(mesh.morph_delta(target, index).*member); }));
  };
  write("POSITION", &Vertex::position);
  if (mesh.has_normals()) {
    write("NORMAL", &Vertex::normal);
  }
  if (mesh.has_tangents()) {
    write("TANGENT", &Vertex::tangent);
  }
  return json;
}

Json describe_mesh(const Mesh& mesh, const Bones& bones, Export& glb) {
  Attributes attributes{glb.file};
  write_geometry(mesh, attributes);
  write_uvs_and_colors(mesh, glb, attributes);
  write_influences(mesh, bones, attributes);
  Json primitive = {{"attributes", attributes.accessors},
                    {"indices", glb.file.add_indices(gltf_indices(mesh, glb.asset))}};
  if (mesh.material() != kNoMaterial) {
    primitive["material"] = mesh.material();
  }
  Json json = {{"name", mesh.name()}};
  for (std::uint32_t target = 0; target < mesh.morph_target_count(); ++target) {
    primitive["targets"].push_back(describe_target(mesh, target, glb.file));
    json["extras"]["targetNames"].push_back(mesh.morph_target(target).name);
  }
  json["primitives"].push_back(std::move(primitive));
  return json;
}

/// The joints of a skin must share a root.
void join_roots(const std::vector<std::uint32_t>& joints, Export& glb) {
  std::set<std::uint32_t> roots;
  for (std::uint32_t node : joints) {
    while (const std::optional<std::uint32_t> parent = glb.nodes[node].parent) {
      node = *parent;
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

Json describe_skin(const Bones& bones, Export& glb) {
  const Skin skin = glb.asset.skin();
  std::vector<std::uint32_t> joints(bones.size());
  std::vector<float> offsets(bones.size() * 16);
  std::set<JointIndex> listed;
  for (const auto& [bone, slot] : bones) {
    // A skin lists a node once, so a joint's second offset goes to a child in the same place.
    const JointIndex joint = skin.joints[bone];
    joints[slot] = listed.insert(joint).second
                       ? joint
                       : glb.add_node({.name = glb.nodes[joint].name + ".bone", .parent = joint});
    for (std::size_t i = 0; i < 12; ++i) {
      offsets[slot * 16 + i / 3 * 4 + i % 3] = skin.offsets[bone].rows[i % 3][i / 3];
    }
    offsets[slot * 16 + 15] = 1;
  }
  join_roots(joints, glb);
  return {{"joints", joints}, {"inverseBindMatrices", glb.file.add_floats(offsets, 16)}};
}

}  // namespace

void write_meshes(Export& glb) {
  for (std::uint32_t index = 0; index < glb.asset.mesh_count(); ++index) {
    const Mesh mesh = glb.asset.mesh(index);
    if (mesh.indices().empty()) {
      glb.warn("mesh '" + std::string(mesh.name()) + "' has no triangles and is left out");
      continue;
    }
    const Bones bones = find_bones(mesh);
    Node node{.mesh = glb.file.add("meshes", describe_mesh(mesh, bones, glb)),
              .asset_mesh = index,
              .has_visibility = !shows(glb.asset, index)};
    for (std::uint32_t target = 0; target < mesh.morph_target_count(); ++target) {
      node.morph_channels.push_back(mesh.morph_target(target).channel);
    }
    glb.add_node(std::move(node));
    glb.file.add("skins", describe_skin(bones, glb));
  }
}

}  // namespace osteon::glb
