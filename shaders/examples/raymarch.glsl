// A ray-marched scene in Shadertoy's dialect: molten drops in a gold ring, at sunset. Drag to look round.

const vec3 SUN = vec3(-0.62, 0.42, -0.663);
const float FAR = 12.0;

mat2 turn(float angle) {
  return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

float melt(float a, float b, float reach) {
  float overlap = max(reach - abs(a - b), 0.0);
  return min(a, b) - overlap * overlap / (4.0 * reach);
}

float drops(vec3 p) {
  p.y -= 1.25;
  float nearest = length(p) - 0.5;
  for (float i = 1.0; i < 4.5; i++) {
    vec3 centre = 0.56 * sin(iTime * vec3(0.5, 0.7, 0.6) + i * vec3(1.7, 2.6, 4.1));
    nearest = melt(nearest, length(p - centre) - 0.15 - 0.03 * i, 0.3);
  }
  return nearest;
}

float ring(vec3 p) {
  p.y -= 1.25;
  p.xz *= turn(0.25 * iTime);
  p.xy *= turn(0.5);
  return length(vec2(length(p.xz) - 1.35, p.y)) - 0.08;
}

float scene(vec3 p) {
  return min(drops(p), ring(p));
}

vec3 normalAt(vec3 p) {
  const vec2 e = vec2(0.002, 0.0);
  return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

// The distance along the ray to the sculpture, or FAR.
float march(vec3 from, vec3 ray) {
  float travelled = 0.02;
  for (int i = 0; i < 64 && travelled < FAR; i++) {
    float gap = scene(from + ray * travelled);
    if (gap < 0.002) return travelled;
    travelled += gap;
  }
  return FAR;
}

float sunlight(vec3 p) {
  float light = 1.0, travelled = 0.1;
  for (int i = 0; i < 20 && travelled < 7.0; i++) {
    float gap = scene(p + SUN * travelled);
    light = min(light, 14.0 * gap / travelled);
    travelled += max(gap, 0.06);
  }
  return smoothstep(0.0, 1.0, light);
}

vec3 sky(vec3 ray) {
  float sunward = max(dot(ray, SUN), 0.0);
  vec3 color = mix(vec3(1.0, 0.45, 0.25), vec3(0.03, 0.13, 0.4), sqrt(clamp(ray.y * 2.2, 0.0, 1.0)));
  return color + vec3(1.0, 0.6, 0.3) * (0.5 * pow(sunward, 8.0) + 20.0 * pow(sunward, 300.0));
}

// The sky, or a floor of rings that fades into it.
vec3 surroundings(vec3 from, vec3 ray) {
  if (ray.y >= 0.0) return sky(ray);
  float travelled = -from.y / ray.y;
  vec3 p = from + ray * travelled;
  float rings = smoothstep(-0.2, 0.2, sin(7.0 * length(p.xz)) * exp(-0.12 * travelled));
  vec3 light = vec3(0.2, 0.3, 0.55) + vec3(1.4, 0.9, 0.55) * sunlight(p);
  vec3 color = mix(vec3(0.012, 0.025, 0.05), vec3(0.04, 0.06, 0.1), rings) * light;
  return mix(sky(reflect(ray, vec3(0.0, 1.0, 0.0))), color, exp(-0.002 * travelled * travelled));
}

vec3 shade(vec3 p, vec3 ray) {
  vec3 normal = normalAt(p);
  vec3 mirrored = surroundings(p, reflect(ray, normal));
  float facing = max(-dot(ray, normal), 0.0);
  float diffuse = max(dot(normal, SUN), 0.0);
  if (ring(p) < drops(p)) return vec3(1.0, 0.55, 0.14) * (1.4 * mirrored + 0.04 + 0.3 * diffuse);
  vec3 pearl = 0.45 + 0.4 * cos(4.5 * facing + vec3(0.0, 1.3, 2.2));
  return pearl * (0.25 + 0.15 * normal.y + diffuse) + mirrored * (0.2 + 0.8 * pow(1.0 - facing, 3.0));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 screen = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
  vec3 eye = vec3(0.0, 1.6, -4.6);
  vec3 ray = normalize(vec3(screen, 2.4));
  ray.yz *= turn(-0.11);
  mat2 orbit = turn(0.1 * iTime + 6.28 * iMouse.x / iResolution.x);
  eye.xz *= orbit;
  ray.xz *= orbit;

  float travelled = march(eye, ray);
  vec3 color = travelled < FAR ? shade(eye + ray * travelled, ray) : surroundings(eye, ray);
  color = 1.0 - exp(-1.6 * color);
  fragColor = vec4(pow(color, vec3(1.0 / 2.2)) * (1.0 - 0.05 * dot(screen, screen)), 1.0);
}
