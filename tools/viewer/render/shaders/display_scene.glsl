// Pass: rolls highlights off, and leaves all darker colours as they are.

#ifdef VERTEX
void main() { gl_Position = vec4(square_corner(), 0, 1); }

#else
uniform sampler2D radiance_map;

void main() {
  const float kKnee = 0.7;
  vec3 radiance = texelFetch(radiance_map, ivec2(gl_FragCoord.xy), 0).rgb;
  vec3 excess = max(radiance - kKnee, 0.0) / (1.0 - kKnee);
  show(min(radiance, kKnee) + (1.0 - kKnee) * (1.0 - exp(-excess)));
}
#endif
