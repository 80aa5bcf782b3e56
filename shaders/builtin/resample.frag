// Fits a canvas into the target. Each pixel is the mean of the premultiplied texels under it, by area.
void main() {
  vec2 source = vec2(textureSize(u_texture, 0)), ratios = source / u_resolution.xy;
  float side = max(ratios.x, ratios.y);
  if (abs(side - round(side)) < 1e-5) side = round(side); // a driver's division need not be exact
  vec2 low = floor(gl_FragCoord.xy) * side + 0.5 * (source - u_resolution.xy * side), high = low + side;
  ivec2 first = ivec2(max(floor(low), 0.0)), end = ivec2(min(ceil(high), source));
  vec4 sum = vec4(0.0);
  for (int y = first.y; y < end.y; y++)
    for (int x = first.x; x < end.x; x++) {
      vec2 overlap = min(vec2(x, y) + 1.0, high) - max(vec2(x, y), low);
      sum += overlap.x * overlap.y * texelFetch(u_texture, ivec2(x, y), 0);
    }
  gl_FragColor = sum / (side * side);
}
