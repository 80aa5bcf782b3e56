// Hexagonal tiles turn over in a wave to show the next picture. A gl-transitions transition.
uniform float rows;   // = 7.0 [2, 30]
uniform vec2 origin;  // = vec2(0.2, 0.3)
uniform vec3 glint;   // = vec3(1.0, 0.75, 0.35)

const vec2 GRID = vec2(1.0, 1.7320508);

vec2 fromTileCentre(vec2 at) {
  vec2 even = mod(at, GRID) - 0.5 * GRID, odd = mod(at - 0.5 * GRID, GRID) - 0.5 * GRID;
  return dot(even, even) < dot(odd, odd) ? even : odd;
}

vec4 transition(vec2 uv) {
  vec2 scale = vec2(ratio, 1.0) * rows, offset = fromTileCentre(uv * scale), centre = uv - offset / scale;
  float delay = min(length((centre - origin) * scale) / length(scale), 1.0);
  float turn = smoothstep(0.0, 0.45, progress - 0.55 * delay);
  float facing = cos(3.1415927 * turn), lifted = 4.0 * turn * (1.0 - turn);

  // Where this pixel falls on the turning tile, with a little perspective.
  vec2 onTile = offset / vec2(max(abs(facing), 1e-3), 1.0);
  onTile *= 1.0 + lifted * (0.12 + 0.3 * onTile.x * sign(facing));
  float rim = max(abs(onTile.x), dot(abs(onTile), 0.5 * GRID));
  vec4 face = facing > 0.0 ? getFromColor(centre + onTile / scale) : getToColor(centre + onTile / scale);
  face.rgb = face.rgb * (1.0 - 0.4 * lifted) + glint * lifted * smoothstep(0.4, 0.5, rim);

  float gap = abs(offset.x) > 0.6 * abs(facing) ? 1.0 : smoothstep(0.5, 0.52, rim);
  return mix(face, vec4(0.06 * glint, 1.0), gap);
}
