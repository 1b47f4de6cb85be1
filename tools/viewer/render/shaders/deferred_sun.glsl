// Pass: adds the sun and the sky to the whole G-buffer.

#ifdef VERTEX
void main() { gl_Position = vec4(square_corner(), 1, 1); }
#else
void main() { radiance = vec4(daylight(surface()), 0); }
#endif
