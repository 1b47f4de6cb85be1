// Pass: adds each point light to the pixels that an octahedron around its reach covers.

flat VARYING vec4 sphere;
flat VARYING vec3 color;

#ifdef VERTEX
void main() {
  Lamp light = lamp(gl_InstanceID);
  sphere = vec4(light.position, light.radius);
  color = light.color;
  vec3 corner = light.position + octahedron_corner() * light.radius * sqrt(3.0);
  gl_Position = world_to_clip * vec4(corner, 1);
}
#else
void main() { radiance = vec4(lamplight(surface(), Lamp(sphere.xyz, sphere.w, color)), 0); }
#endif
