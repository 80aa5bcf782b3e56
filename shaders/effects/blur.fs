/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A Gaussian blur whose standard deviation is radius, in logical units.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "radius", "TYPE": "float", "DEFAULT": 6, "MIN": 0, "MAX": 100}
  ],
  "PASSES": [
    {"TARGET": "small", "FLOAT": true,
     "WIDTH": "ceil($WIDTH / pow(2, floor(log2(max($radius * $u_density / 1.5, 1)))))",
     "HEIGHT": "ceil($HEIGHT / pow(2, floor(log2(max($radius * $u_density / 1.5, 1)))))"},
    {"TARGET": "streaked", "FLOAT": true,
     "WIDTH": "ceil($WIDTH / pow(2, floor(log2(max($radius * $u_density / 1.5, 1)))))",
     "HEIGHT": "ceil($HEIGHT / pow(2, floor(log2(max($radius * $u_density / 1.5, 1)))))"},
    {"TARGET": "blurred", "FLOAT": true,
     "WIDTH": "ceil($WIDTH / pow(2, floor(log2(max($radius * $u_density / 1.5, 1)))))",
     "HEIGHT": "ceil($HEIGHT / pow(2, floor(log2(max($radius * $u_density / 1.5, 1)))))"},
    {}
  ]
}*/

// The picture is halved until the radius is under three of its pixels, so a wide blur costs no more.

vec4 shrink(vec2 scale) {
  ivec2 taps = ivec2(clamp(ceil(scale / 2.0), 1.0, 32.0));
  vec4 sum = vec4(0.0);
  for (int y = 0; y < taps.y; y++)
    for (int x = 0; x < taps.x; x++)
      sum += IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + ((vec2(x, y) + 0.5) / vec2(taps) - 0.5) / RENDERSIZE);
  return sum / float(taps.x * taps.y);
}

vec4 blurAlong(sampler2D image, vec2 axis, float scale) {
  float deviation = radius * u_density / scale;
  // Shrinking and enlarging add a variance of a quarter.
  float variance = max(deviation * deviation - (scale > 1.5 ? 0.25 : 0.0), 0.01);
  float reach = min(3.0 * sqrt(variance), 12.0), total = 1.0;
  vec4 sum = IMG_THIS_PIXEL(image);
  // One filtered tap reads two pixels.
  for (float near = 1.0; near <= reach + 0.5; near += 2.0) {
    vec2 pair = vec2(near, near + 1.0), weights = exp(-0.5 * pair * pair / variance);
    float weight = weights.x + weights.y;
    vec2 offset = axis * (near + weights.y / weight) / RENDERSIZE;
    sum += weight * IMG_NORM_PIXEL(image, isf_FragNormCoord + offset);
    sum += weight * IMG_NORM_PIXEL(image, isf_FragNormCoord - offset);
    total += 2.0 * weight;
  }
  return sum / total;
}

void main() {
  vec2 scale = IMG_SIZE(inputImage) / RENDERSIZE;
  if (PASSINDEX == 0) gl_FragColor = shrink(scale);
  else if (PASSINDEX == 1) gl_FragColor = blurAlong(small, vec2(1.0, 0.0), scale.x);
  else if (PASSINDEX == 2) gl_FragColor = blurAlong(streaked, vec2(0.0, 1.0), scale.y);
  else gl_FragColor = IMG_THIS_PIXEL(blurred);
}
