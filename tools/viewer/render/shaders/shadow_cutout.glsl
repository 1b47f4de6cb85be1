// Pass: depth as the sun sees it, with the holes that alpha cuts.

#ifdef VERTEX
void main() { gl_Position = world_to_sun * vec4(place_vertex(), 1); }
#else
void main() { surface(); }  // It may discard.
#endif
