// Moves one particle on the GPU, round the user's rule. A macro gives the location of each field that the rule
// has a use for. Places hold the share of a life in w, and motions the share that passes in a second.
uniform sampler2D luster_places, luster_motions, luster_seeds, luster_colors, luster_sizes, luster_data;
uniform int luster_count;
uniform float luster_dt;
uniform vec4 luster_forces;     // gravity, and drag
uniform vec4 luster_turbulence; // strength, size, time and the system's dimensions
uniform vec3 luster_floor;      // its height, the sign of up or 0 for no floor, and the bounce

layout(location = 0) out vec4 luster_place;
layout(location = 1) out vec4 luster_motion;
#ifdef luster_colors_at
layout(location = luster_colors_at) out vec4 luster_color_change;
#endif
#ifdef luster_sizes_at
layout(location = luster_sizes_at) out vec4 luster_size_change;
#endif
#ifdef luster_data_at
layout(location = luster_data_at) out vec4 luster_new_data;
#endif

vec3 position, velocity;
vec4 color, data;
float size, age, life, seed, dt;
int id, count;

// The dead are far from everything, so that a rule which looks for neighbours finds none there.
vec4 luster_place_of(int other) { return texelFetch(luster_places, luster_texel_of(clamp(other, 0, luster_count - 1)), 0); }
bool is_alive(int other) { return other >= 0 && other < luster_count && luster_place_of(other).w < 1.0; }
vec3 position_of(int other) { return is_alive(other) ? luster_place_of(other).xyz : vec3(1e18); }
vec3 velocity_of(int other) { return texelFetch(luster_motions, luster_texel_of(clamp(other, 0, luster_count - 1)), 0).xyz; }

void luster_rule();

// It is a loop so that a software driver skips it too.
vec3 luster_swirl() {
  vec3 swirl = vec3(0.0), at = position / luster_turbulence.y;
  float time = 0.25 * luster_turbulence.z;
  for (int i = 0; i < int(luster_turbulence.x != 0.0) * (luster_turbulence.w == 2.0 ? 1 : 3); i++) {
    vec3 slope = luster_noise_layer(luster_turbulence.w == 2.0 ? vec3(at.xy, time) : at + time, i, 0.0).xyz;
    swirl += luster_turbulence.w == 2.0 ? vec3(1.5 * slope.y, -1.5 * slope.x, 0.0)
                                        : cross(slope, vec3(equal(ivec3(i), ivec3(0, 1, 2))));
  }
  return swirl * luster_turbulence.x;
}

// The exact motion under a steady force and drag, with series where the closed forms lose their digits.
void luster_fly(vec3 force, float seconds) {
  float slowing = luster_forces.w * seconds, keep = exp(-slowing);
  float fall = slowing < 0.1 ? 0.5 - slowing * (1.0 / 6.0 - slowing * (1.0 / 24.0 - slowing / 120.0))
                             : (slowing + keep - 1.0) / (slowing * slowing);
  float travel = seconds * (slowing < 0.1 ? 1.0 - slowing * fall : (1.0 - keep) / slowing);
  position += velocity * travel + force * fall * seconds * seconds;
  velocity = velocity * keep + force * travel;
}

// It works back to the moment of impact, so that a bounce is as high at any frame rate.
void luster_land(float seconds) {
  float up = luster_floor.y, depth = (luster_floor.x - position.y) * up;
  if (!(depth > 0.0)) return;
  float falling = -velocity.y * up, pull = -luster_forces.y * up;
  float impact = sqrt(max(falling * falling - 2.0 * pull * depth, 0.0));
  float since = min(2.0 * depth / max(falling + impact, 1e-20), seconds);
  float rising = falling > 0.0 ? luster_floor.z * impact : -falling, height = (rising - 0.5 * pull * since) * since;
  position.y = luster_floor.x + up * max(height, 0.0);
  velocity.y = height > 0.0 ? up * (rising - pull * since) : 0.0;
}

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  vec4 place = texelFetch(luster_places, texel, 0), motion = texelFetch(luster_motions, texel, 0);
  id = texel.x + (texel.y << 10);
  if (id >= luster_count || !(place.w < 1.0)) discard;
  float share = place.w + motion.w * luster_dt, seconds = max(luster_dt + min(place.w, 0.0) / motion.w, 0.0);
  position = place.xyz;
  velocity = motion.xyz;
  count = luster_count;
  dt = seconds;
  age = max(place.w, 0.0) / motion.w;
  life = 1.0 / motion.w;
  seed = texelFetch(luster_seeds, texel, 0).x;
  color = luster_ramp_color(share) + texelFetch(luster_colors, texel, 0);
  size = luster_ramp_size(share) + texelFetch(luster_sizes, texel, 0).x;
  data = texelFetch(luster_data, texel, 0);
  luster_rule();
  luster_fly(luster_forces.xyz + luster_swirl(), seconds);
  luster_land(seconds);
  luster_place = vec4(position, max(share, 1e-30)); // so that age is 0 only once
  luster_motion = vec4(velocity, motion.w);
#ifdef luster_colors_at
  luster_color_change = color - luster_ramp_color(share);
#endif
#ifdef luster_sizes_at
  luster_size_change = vec4(size - luster_ramp_size(share));
#endif
#ifdef luster_data_at
  luster_new_data = data;
#endif
}
