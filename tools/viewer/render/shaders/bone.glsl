// Shape: a spindle between two points.

VARYING vec3 position;
flat VARYING vec3 color;

#ifdef VERTEX
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in float radius;
layout(location = 3) in vec3 bone_color;

vec3 place_vertex() {
  vec3 along = unit(to - from);
  vec3 across = unit(cross(along, abs(along.x) < 0.9 ? vec3(1, 0, 0) : vec3(0, 0, 1)));
  vec3 corner = octahedron_corner();
  position = mix(from, to, corner.z == 0.0 ? 0.2 : max(corner.z, 0.0)) +
             radius * (corner.x * across + corner.y * cross(along, across));
  color = bone_color;
  return position;
}

#else
Point surface() { return matt_point(position, face_normal(position), color); }
#endif
