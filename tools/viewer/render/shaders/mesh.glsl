// Shape: a skinned mesh with a metallic-roughness material.

const int kBaseColorMap = 0, kMetalMap = 1, kNormalMap = 2, kOcclusionMap = 3, kEmissiveMap = 4;

VARYING Vertex {
  vec3 position;
  vec3 normal;
  vec4 tangent;
  vec4 color;
  vec2 uvs[5];
  float weight;
} v;

#ifdef VERTEX
layout(location = 0) in vec3 position;  // These three are skinned already, in model space.
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in float weight;
layout(location = 4) in vec4 color;
layout(location = 5) in vec2 uvs[5];

uniform mat4 world;

vec3 place_vertex() {
  mat3 m = mat3(world);
  mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  float handedness = dot(m[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
  v.position = (world * vec4(position, 1)).xyz;
  v.normal = unit(cofactors * normal) * handedness;
  v.tangent = vec4(unit(m * tangent.xyz), tangent.w * handedness);
  v.color = color;
  v.uvs = uvs;
  v.weight = weight;
  return v.position;
}

#else
uniform sampler2D maps[5];
uniform bool has_map[5];
uniform bool has_normals, sides_by_normals, shows_weights;
uniform vec4 base_color;
uniform vec3 emissive;
uniform float metallic, roughness, normal_scale, occlusion_strength;
uniform vec2 kept_alphas;

#define MAP(index) (has_map[index] ? texture(maps[index], v.uvs[index]) : vec4(1))

vec3 mapped_normal(vec3 normal) {
  vec3 tangent = unit(v.tangent.xyz - normal * dot(normal, v.tangent.xyz));
  vec3 bitangent = cross(normal, tangent) * (v.tangent.w < 0.0 ? -1.0 : 1.0);
  vec3 bump = (MAP(kNormalMap).xyz * 2.0 - 1.0) * vec3(normal_scale, normal_scale, 1);
  return unit(mat3(tangent, bitangent, normal) * bump);
}

Point surface() {
  vec3 seen = face_normal(v.position);
  bool front = sides_by_normals && has_normals ? dot(seen, v.normal) >= 0.0 : gl_FrontFacing;
  float side = front ? 1.0 : -1.0;
  vec3 outwards = has_normals ? unit(v.normal) : seen * side;
  vec4 metal = MAP(kMetalMap);

  Point p;
  p.position = v.position;
  p.smooth_normal = outwards * side;
  p.normal = (has_map[kNormalMap] ? mapped_normal(outwards) : outwards) * side;
  p.color = base_color * v.color * MAP(kBaseColorMap);
  p.emissive = emissive * MAP(kEmissiveMap).rgb;
  p.metallic = metallic * metal.b;
  p.roughness = roughness * metal.g;
  p.occlusion = mix(1.0, MAP(kOcclusionMap).r, occlusion_strength);
  p.presence = 1.0;
  if (shows_weights) {
    // Added with saturation, to a colour that is dimmed so that a white mesh shows it too.
    p.color.rgb = min(0.25 * p.color.rgb + v.weight * vec3(1.5, 0.3, 0), 1.0);
    p.metallic = 0.0;
  }
  if (p.color.a < kept_alphas.x || p.color.a >= kept_alphas.y) discard;
  return p;
}
#endif
