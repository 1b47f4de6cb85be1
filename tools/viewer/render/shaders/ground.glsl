// Shape: a chequered disc that fades into the background.

VARYING vec2 on_disc;

vec3 ground_position(vec2 at) { return ground_center + ground_radius * vec3(at.x, 0, -at.y); }

#ifdef VERTEX
vec3 place_vertex() {
  on_disc = square_corner();
  return ground_position(on_disc);
}

#else
// From -1 to 1, and 0 where the cells are too small to see.
float chequer(vec2 cell) {
  vec2 wave = abs(fract(cell / 2.0 + 0.25) - 0.5) * 2.0 - 0.5;
  vec2 pixel = fwidth(cell) + 1e-6;
  vec2 stripes = clamp(2.0 * wave / pixel, -1.0, 1.0) * max(1.0 - pixel, 0.0);
  return stripes.x * stripes.y;
}

Point surface() {
  vec3 position = ground_position(on_disc);
  float shade = cell_size > 0.0 ? chequer(position.xz / cell_size) : 0.0;
  Point p = matt_point(position, vec3(0, 1, 0), vec3(0.17, 0.175, 0.19) * (1.0 + 0.09 * shade));
  p.presence = 1.0 - smoothstep(0.35, 1.0, length(on_disc));
  p.emissive = background * (1.0 - p.presence);
  if (p.presence == 0.0) discard;
  return p;
}
#endif
