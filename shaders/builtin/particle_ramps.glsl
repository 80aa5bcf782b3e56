// A particle's colour and size at a share of its life.
uniform vec4 luster_color_stops[16];
uniform float luster_size_stops[16];
uniform vec2 luster_last_stops; // of the colours, and of the sizes

vec4 luster_ramp_color(float share) {
  float at = clamp(share, 0.0, 1.0) * luster_last_stops.x;
  return mix(luster_color_stops[int(at)], luster_color_stops[int(min(at + 1.0, luster_last_stops.x))], fract(at));
}

float luster_ramp_size(float share) {
  float at = clamp(share, 0.0, 1.0) * luster_last_stops.y;
  return mix(luster_size_stops[int(at)], luster_size_stops[int(min(at + 1.0, luster_last_stops.y))], fract(at));
}

ivec2 luster_texel_of(int slot) { return ivec2(slot & 1023, slot >> 10); }
