// The palette of scripts/lib/style.lua.
const vec3 NIGHT = vec3(0.047, 0.059, 0.125);
const vec3 DUSK = vec3(0.137, 0.165, 0.322);
const vec3 PAPER = vec3(0.965, 0.933, 0.878);
const vec3 CORAL = vec3(0.98, 0.431, 0.416);
const vec3 AMBER = vec3(1.0, 0.757, 0.369);
const vec3 TEAL = vec3(0.235, 0.812, 0.749);
const vec3 SKY = vec3(0.345, 0.651, 1.0);
const vec3 VIOLET = vec3(0.604, 0.482, 1.0);

// From amber at 0, through coral, violet and sky, to teal at 1.
vec3 ramp(float t) {
  vec4 part = clamp(4.0 * t - vec4(0.0, 1.0, 2.0, 3.0), 0.0, 1.0);
  return mix(mix(mix(mix(AMBER, CORAL, part.x), VIOLET, part.y), SKY, part.z), TEAL, part.w);
}
