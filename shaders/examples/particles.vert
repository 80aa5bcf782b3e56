// Places each spark from its age alone, so nothing is uploaded after the first frame. OpenGL ES 2.0 style.
uniform mat4 u_mvp;
uniform float u_age;  // seconds since the burst
uniform float u_size; // of a new spark, in pixels

attribute vec2 a_start;
attribute vec2 a_velocity;
attribute float a_lifetime;
attribute float a_trail; // 0 at the head of a streak, 1 at its tail

varying float v_life;

const vec2 GRAVITY = vec2(0.0, 18.0);
const float DRAG = 2.2;

void main() {
  float age = u_age * (1.0 - 0.6 * a_trail * (0.5 + 0.5 * a_trail));
  vec2 position = a_start + a_velocity * (1.0 - exp(-DRAG * age)) / DRAG + 0.5 * GRAVITY * age * age;
  gl_Position = u_mvp * vec4(position, 0.0, 1.0);

  float spent = u_age / a_lifetime;
  v_life = max(1.0 - spent * spent, 0.0) * (a_trail > 0.0 ? 0.5 - 0.4 * a_trail : 1.0);
  gl_PointSize = u_size * (0.25 + 0.75 * v_life);
}
