// One step of the flock. Each bird keeps its distance from its neighbours, matches their velocity, and follows a route.
#include "luster/hash.glsl"

layout(local_size_x = 64) in;

readonly buffer Before { vec4 before[]; }; // xy is a position, and zw a velocity
writeonly buffer Now { vec4 now[]; };

uniform float u_clock;
uniform float u_step;
uniform vec2 u_hawk;
uniform float u_fear;

const int WATCHED = 24; // birds ahead in the line, and as many behind

// Where a bird would like to be: on a figure of eight, some way behind the leader and to one side.
vec2 route(int bird, float time) {
  float place = float(bird) / float(before.length());
  float turn = 0.36 * time - 5.3 * place + 0.4;
  vec2 chance = hash21(float(bird));
  vec2 aside = sqrt(chance.x) * vec2(cos(6.2832 * chance.y), sin(6.2832 * chance.y));
  float width = (14.0 + 48.0 * sqrt(4.0 * place * (1.0 - place))) * (0.85 + 0.3 * sin(3.0 * turn + 0.6 * time));
  return vec2(345.0 * sin(turn), 125.0 * sin(2.0 * turn + 0.3 * sin(0.2 * time)) - 20.0) + aside * width;
}

void main() {
  int bird = int(gl_GlobalInvocationID.x);
  vec2 goal = route(bird, u_clock);
  vec2 pace = (route(bird, u_clock + 0.1) - goal) / 0.1;
  if (before[bird] == vec4(0.0)) { // a new buffer holds zeros
    now[bird] = vec4(goal, pace);
    return;
  }

  vec2 position = before[bird].xy, velocity = before[bird].zw;
  vec2 force = 2.0 * (goal - position) + 2.0 * (pace - velocity);
  for (int other = max(bird - WATCHED, 0); other < min(bird + WATCHED, before.length()); other++) {
    vec4 neighbour = before[other];
    vec2 away = position - neighbour.xy;
    float closeness = exp(-dot(away, away) / 300.0);
    force += closeness * (1.6 * away + 0.25 * (neighbour.zw - velocity));
  }
  vec2 escape = position - u_hawk;
  force += u_fear * 30.0 * escape * exp(-dot(escape, escape) / 8000.0);

  velocity += force * u_step;
  now[bird] = vec4(position + velocity * u_step, velocity);
}
