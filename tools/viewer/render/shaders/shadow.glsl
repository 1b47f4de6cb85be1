// Pass: depth as the sun sees it.

#ifdef VERTEX
void main() { gl_Position = world_to_sun * vec4(place_vertex(), 1); }
#else
void main() {}
#endif
