// Pass: stores each pixel's surface, for deferred.glsl to read.

#ifdef VERTEX
void main() { gl_Position = world_to_clip * vec4(place_vertex(), 1); }

#else
layout(location = 0) out vec4 outputs[5];

void main() {
  Point p = surface();
  outputs[0] = vec4(p.emissive, 1);  // The radiance, which lights then add to.
  outputs[1] = vec4(p.position, p.presence);
  outputs[2] = vec4(p.normal, p.roughness);
  outputs[3] = vec4(p.smooth_normal, p.occlusion);
  outputs[4] = vec4(p.color.rgb, p.metallic);
}
#endif
