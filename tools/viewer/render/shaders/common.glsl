// The start of every shader, for both stages. Space is the world's, and colours are linear.

layout(std140) uniform Frame {
  mat4 world_to_clip;
  mat4 world_to_sun;
  vec4 eye;  // A point or, with w = 0, a direction.
  vec3 towards_sun;
  float shadow_texel;
  vec3 sun_color;
  float ambient;
  vec3 background;
  int light_count;
  vec3 ground_center;
  float ground_radius;
  vec2 line_extent;
  float cell_size;
};

uniform samplerBuffer lights;

struct Lamp {
  vec3 position;
  float radius;
  vec3 color;
};

Lamp lamp(int index) {
  float v[7];
  for (int i = 0; i < 7; ++i) v[i] = texelFetch(lights, 7 * index + i).r;
  return Lamp(vec3(v[0], v[1], v[2]), v[3], vec3(v[4], v[5], v[6]));
}

// Safe for vectors of any length, and for zero.
vec3 unit(vec3 v) {
  float longest = max(abs(v.x), max(abs(v.y), abs(v.z)));
  return longest > 0.0 ? normalize(v / longest) : vec3(0, 1, 0);
}

#ifdef VERTEX
#define VARYING out

// Six vertices, from -1 to 1.
vec2 square_corner() {
  const vec2 corners[4] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, 1));
  return corners[(gl_VertexID - gl_VertexID / 3) % 4];
}

// 24 vertices, each 1 from the centre.
vec3 octahedron_corner() {
  ivec3 octant = (ivec3(gl_VertexID / 3) >> ivec3(0, 1, 2)) & 1;
  bool mirrored = (octant.x ^ octant.y ^ octant.z) == 1;
  int axis = mirrored ? 2 - gl_VertexID % 3 : gl_VertexID % 3;
  return vec3(equal(ivec3(0, 1, 2), ivec3(axis))) * vec3(1 - 2 * octant);
}

#else
#define VARYING in

uniform sampler2DShadow shadow_map;

// What a shape shows at one pixel.
struct Point {
  vec3 position;
  vec3 normal;
  vec3 smooth_normal;  // Without the normal map.
  vec4 color;
  vec3 emissive;
  float metallic;
  float roughness;
  float occlusion;
  float presence;  // Scales all reflected light.
};

Point matt_point(vec3 position, vec3 normal, vec3 color) {
  return Point(position, normal, normal, vec4(color, 1), vec3(0), 0.0, 0.9, 1.0, 1.0);
}

// The triangle's own normal, on the side that is seen.
vec3 face_normal(vec3 position) { return unit(cross(unit(dFdx(position)), unit(dFdy(position)))); }

vec3 towards_eye(Point p) { return unit(eye.xyz - p.position * eye.w); }
vec3 diffuse_color(Point p) { return p.color.rgb * (1.0 - p.metallic); }
vec3 specular_color(Point p) { return mix(vec3(0.04), p.color.rgb, p.metallic); }

// The share of a light that reaches the eye: Lambert, and GGX with Smith's and Schlick's terms.
vec3 reflected(Point p, vec3 to_light) {
  vec3 to_eye = towards_eye(p);
  vec3 halfway = unit(to_eye + to_light);
  float nl = max(dot(p.normal, to_light), 0.0);
  float nv = max(dot(p.normal, to_eye), 0.01);
  float nh = clamp(dot(p.normal, halfway), 0.0, 1.0);
  float a = pow(clamp(p.roughness, 0.1, 1.0), 2.0);
  float facets = pow(a / (nh * nh * (a * a - 1.0) + 1.0), 2.0);
  float visible = 0.5 / mix(2.0 * nl * nv, nl + nv, a);
  float grazing = pow(clamp(1.0 - dot(to_eye, halfway), 0.0, 1.0), 5.0);
  vec3 fresnel = mix(specular_color(p), vec3(1), grazing);
  return (diffuse_color(p) * (1.0 - fresnel) + facets * visible * fresnel) * nl * p.presence;
}

// The point is lifted by the filter's width, in texels, so no surface shadows itself at any scale.
float sunlit(Point p) {
  vec3 lifted = p.position + p.smooth_normal * (2.5 * shadow_texel);
  vec3 at = (world_to_sun * vec4(lifted, 1)).xyz * 0.5 + 0.5;
  at.z = min(at.z, 1.0);
  vec2 texel = 1.0 / vec2(textureSize(shadow_map, 0));
  float sum = 0.0;
  for (int tap = 0; tap < 4; ++tap) {
    vec2 offset = (vec2(tap & 1, tap >> 1) - 0.5) * 1.5 * texel;
    sum += textureLod(shadow_map, at + vec3(offset, 0), 0.0);
  }
  return sum / 4.0;
}

// A studio: a dim floor, a cool sky and a glow from behind the camera. `blur` is from 0 to 1.
vec3 sky(vec3 direction, vec3 to_eye, float blur) {
  float width = mix(0.15, 1.3, blur);
  float above = smoothstep(-width, width, direction.y);
  float facing = max(dot(direction, to_eye), 0.0);
  return mix(vec3(0.13, 0.12, 0.11), vec3(0.30, 0.33, 0.39), above) + 0.16 * facing;
}

vec3 daylight(Point p) {
  vec3 to_eye = towards_eye(p);
  float grazing = 0.5 * pow(max(1.0 - abs(dot(p.normal, to_eye)), 0.0), 5.0);
  vec3 fresnel = mix(specular_color(p), vec3(1), grazing * pow(1.0 - min(p.roughness, 1.0), 2.0));
  vec3 from_sky = diffuse_color(p) * sky(p.normal, to_eye, 1.0) +
                  1.5 * fresnel * sky(reflect(-to_eye, p.normal), to_eye, p.roughness);
  return from_sky * (ambient * p.occlusion * p.presence) +
         sun_color * reflected(p, towards_sun) * sunlit(p);
}

vec3 lamplight(Point p, Lamp light) {
  vec3 offset = (light.position - p.position) / light.radius;
  float fade = 1.0 - dot(offset, offset);
  if (fade <= 0.0) return vec3(0);
  return light.color * reflected(p, unit(offset)) * fade * fade;
}
#endif
