/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Threads of light that weave through one another. An ISF generator.",
  "CATEGORIES": ["Generator"],
  "INPUTS": [
    {"NAME": "threads", "TYPE": "float", "DEFAULT": 28, "MIN": 2, "MAX": 64},
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0, "MAX": 2},
    {"NAME": "warm", "TYPE": "color", "DEFAULT": [1.0, 0.3, 0.12, 1.0]},
    {"NAME": "cool", "TYPE": "color", "DEFAULT": [0.1, 0.45, 1.0, 1.0]}
  ]
}*/

// A thread's height and slope at x.
vec2 thread(float x, float place) {
  const vec2 SWING = vec2(0.17, 0.09), WAVES = vec2(2.3, 4.7);
  vec2 phase = WAVES * x + place * vec2(2.6, -3.9) + TIME * speed * vec2(1.0, -1.3);
  return vec2(dot(SWING, sin(phase)) + 0.12 * x, dot(SWING * WAVES, cos(phase)) + 0.12);
}

void main() {
  vec2 at = (isf_FragNormCoord - 0.5) * RENDERSIZE / RENDERSIZE.y;
  float width = max(0.0012, 0.7 / RENDERSIZE.y);
  vec3 light = vec3(0.012, 0.012, 0.035) * (1.5 - length(at));
  for (float index = 0.0; index < threads; index++) {
    float place = index / (threads - 1.0);
    vec2 curve = thread(at.x, place);
    float away = (at.y - curve.x) * inversesqrt(1.0 + curve.y * curve.y);
    float core = 0.0012 * width / (away * away + width * width), halo = 0.00012 / (away * away + 0.004);
    float shimmer = 0.7 + 0.5 * sin(3.0 * at.x + 9.0 * place - 2.0 * TIME * speed);
    light += mix(warm.rgb, cool.rgb, smoothstep(0.1, 0.9, place)) * (core * shimmer + halo) * 40.0 / threads;
  }
  gl_FragColor = vec4(1.0 - exp(-light), 1.0);
}
