// Pass: lines as thin rectangles, since a core context need not draw wide ones.

flat VARYING vec3 color;

#ifdef VERTEX
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec3 line_color;

// `end` or, if that is behind the near plane, where the line crosses the plane.
vec4 clipped(vec4 end, vec4 other) {
  float a = end.z + end.w, b = other.z + other.w;
  return a < 0.0 && b > 0.0 ? mix(end, other, a / (a - b)) : end;
}

void main() {
  vec4 a = world_to_clip * vec4(from, 1), b = world_to_clip * vec4(to, 1);
  vec4 start = clipped(a, b), end = clipped(b, a);
  vec2 along = unit(vec3((end.xy / end.w - start.xy / start.w) / line_extent, 0)).xy;
  vec2 corner = square_corner();
  gl_Position = corner.x < 0.0 ? start : end;
  gl_Position.xy += mat2(along, -along.y, along.x) * corner * line_extent * gl_Position.w;
  gl_Position.z = min(gl_Position.z, 0.999 * abs(gl_Position.w));
  color = line_color;
}
#else
void main() { show(color); }
#endif
