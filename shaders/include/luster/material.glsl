// The material of what is being drawn, and Luster's physically based lighting. It is for a fragment shader.
#pragma once
#include "luster/color.glsl"

// Colours are linear, and places and directions are in the world.
struct Surface {
  vec3 color;
  float alpha;
  float metallic, roughness, occlusion;
  vec3 emissive;
  vec3 specular; // what a non-metal reflects head on
  vec3 position, normal, tangent;
};

in vec2 luster_surface_uv, luster_surface_uv2;
in vec3 luster_surface_position, luster_surface_normal;
in vec4 luster_surface_color, luster_surface_tangent, luster_vertex_color;

// luster_features is a constant that Luster defines for each kind of draw. Its first bits stand for the maps.
const int luster_lit = 32, luster_has_lamps = 64, luster_has_shadows = 128, luster_may_discard = 256,
          luster_linear_colors = 512;
// These are bits of luster_material_flags, as are two for each map from bit 16 on.
const int luster_masks = 4, luster_ignores_alpha = 8, luster_faceted = 64, luster_glossy = 128,
          luster_may_be_height = 512, luster_premultiplied = 1024;

uniform int luster_material_flags;
uniform vec4 luster_material_factors[3];
uniform mat3x2 luster_map_changes[5];
uniform sampler2D luster_color_map, luster_metal_rough_map, luster_normal_map, luster_occlusion_map, luster_emissive_map;
uniform vec4 luster_paint, luster_eye;
uniform bool luster_target_is_linear;

uniform samplerCube luster_environment; // each level is rougher, and the last is diffuse light
uniform sampler2D luster_reflectances;
uniform float luster_environment_intensity;

uniform int luster_lamp_count;
uniform vec4 luster_lamp_places[8]; // w is 0 for a direction, and otherwise the range
uniform vec4 luster_lamp_aims[8];   // the two w's give the cone
uniform vec4 luster_lamp_colors[8];

uniform sampler2DShadow luster_shadow_atlas;
uniform mat4 luster_shadow_matrices[8];
// The first tile, whether there are six, and the blur's radius in the world and as a share of a tile.
uniform vec4 luster_shadow_tiles[8];
uniform vec4 luster_shadow_zooms[8]; // the scale and shift of a sun's closer tile, and its blur's share
uniform float luster_shadow_grid; // the tiles along a side

bool luster_has(int feature) { return (luster_features & feature) != 0; }
bool luster_is(int flag) { return (luster_material_flags & flag) != 0; }

vec2 luster_uv_of(int map) {
  vec2 uv = luster_is(65536 << 2 * map) ? luster_surface_uv2 : luster_surface_uv;
  return uv + luster_map_changes[map] * vec3(uv, 1.0);
}

vec3 luster_decoded(int map, vec3 color) { return luster_is(131072 << 2 * map) ? color : srgb_to_linear(color); }

vec3 luster_unit(vec3 vector, vec3 otherwise) {
  float largest = max(abs(vector.x), max(abs(vector.y), abs(vector.z)));
  return largest > 1e-30 ? normalize(vector / largest) : otherwise;
}

vec3 luster_to_eye(vec3 position) { return normalize(luster_eye.xyz - position * luster_eye.w); }

vec3 luster_tilt(vec2 uv) {
  vec3 texel = texture(luster_normal_map, uv).rgb, tilt = texel * 2.0 - 1.0;
  vec2 across = 1.0 / vec2(textureSize(luster_normal_map, 0));
  vec2 beside = vec2(texture(luster_normal_map, uv + vec2(across.x, 0.0)).r,
                     texture(luster_normal_map, uv + vec2(0.0, across.y)).r);
  if (luster_is(luster_may_be_height) && distance(texel.rg, texel.bb) < 0.02) tilt = vec3(4.0 * (texel.r - beside), 1.0);
  return vec3(tilt.xy * luster_material_factors[0].z, tilt.z);
}

// The side that is seen is lit, however the model is wound. With no tangents, the coordinates' slopes serve.
void luster_orient(inout Surface surface) {
  vec3 right = dFdx(surface.position), up = dFdy(surface.position), to_eye = luster_to_eye(surface.position);
  vec3 across = luster_unit(cross(right, up), to_eye), facing = dot(across, to_eye) < 0.0 ? -across : across;
  vec3 normal = luster_is(luster_faceted) ? facing : luster_unit(luster_surface_normal, facing);
  float side = dot(normal, facing) < 0.0 ? -1.0 : 1.0;
  vec2 uv = luster_has(4) ? luster_uv_of(2) : luster_surface_uv, uv_right = dFdx(uv), uv_up = dFdy(uv);
  float turn = sign(uv_right.x * uv_up.y - uv_right.y * uv_up.x);
  vec3 tangent = (right * uv_up.y - up * uv_right.y) * turn, bitangent = (up * uv_right.x - right * uv_up.x) * turn;
  float handedness = dot(cross(normal, tangent), bitangent) < 0.0 ? -1.0 : 1.0;
  if (dot(luster_surface_tangent.xyz, luster_surface_tangent.xyz) > 0.0) {
    tangent = luster_surface_tangent.xyz;
    handedness = luster_surface_tangent.w < 0.0 ? -1.0 : 1.0;
  }
  vec3 level = luster_unit(vec3(normal.z, 0.0, -normal.x), vec3(1.0, 0.0, 0.0));
  surface.tangent = luster_unit(tangent - normal * dot(normal, tangent), level);
  // Where the normal turns fast, a sharp highlight would sparkle.
  vec3 change = max(abs(dFdx(normal * side)), abs(dFdy(normal * side)));
  if (!luster_is(luster_faceted)) surface.roughness += max(change.x, max(change.y, change.z));
  if (luster_has(4))
    normal = luster_unit(mat3(surface.tangent, cross(normal, surface.tangent) * handedness, normal) * luster_tilt(uv), normal);
  surface.normal = normal * side;
}

// It discards what the material masks out.
Surface material_surface() {
  vec4 factors = luster_material_factors[0], tint = luster_surface_color, texel = vec4(1.0), own = vec4(1.0);
  Surface surface = Surface(vec3(1.0), 1.0, factors.x, factors.y, 1.0, luster_material_factors[1].rgb,
                            luster_material_factors[2].rgb, luster_surface_position, vec3(0.0), vec3(0.0));
  if (luster_has(1)) {
    texel = texture(luster_color_map, luster_uv_of(0));
    texel.rgb = luster_decoded(0, luster_is(luster_premultiplied) ? texel.rgb / max(texel.a, 1e-6) : texel.rgb);
  }
  if (luster_has(luster_linear_colors)) own = luster_vertex_color, tint = luster_paint;
  surface.color = texel.rgb * own.rgb * srgb_to_linear(tint.rgb);
  float coverage = texel.a * own.a;
  surface.alpha = tint.a * (luster_is(luster_masks | luster_ignores_alpha) ? 1.0 : coverage);
  if (luster_has(2)) {
    texel = texture(luster_metal_rough_map, luster_uv_of(1));
    surface.metallic *= texel.b;
    surface.roughness = luster_is(luster_glossy) ? 1.0 - (1.0 - factors.y) * texel.a : factors.y * texel.g;
    if (luster_is(luster_glossy)) surface.specular *= luster_decoded(1, texel.rgb);
  }
  if (luster_has(8)) surface.occlusion = mix(1.0, texture(luster_occlusion_map, luster_uv_of(3)).r, factors.w);
  if (luster_has(16)) surface.emissive *= luster_decoded(4, texture(luster_emissive_map, luster_uv_of(4)).rgb);
  luster_orient(surface);
  if (luster_has(luster_may_discard) && coverage < luster_material_factors[1].w) discard;
  return surface;
}

// The share of a lamp's light that arrives. A lamp that shines all round has a tile for each way along an axis.
float luster_unshadowed(int lamp, vec3 position, vec3 normal, vec3 to_lamp) {
  vec4 tiles = luster_shadow_tiles[lamp], place = luster_lamp_places[lamp];
  vec4 zoom = luster_shadow_zooms[lamp];
  vec2 closer = (luster_shadow_matrices[lamp] * vec4(position, 1.0)).xy * zoom.x + zoom.yz;
  if (zoom.x > 0.0 && all(lessThan(abs(closer), vec2(1.0 - 6.0 * zoom.w))))
    tiles = vec4(tiles.x + 1.0, 0.0, tiles.z * zoom.w / (zoom.x * tiles.w), zoom.w);
  else
    zoom = vec4(1.0, 0.0, 0.0, 0.0);
  float radius = tiles.z * (place.w > 0.0 ? distance(position, place.xyz) : 1.0), tile = tiles.x;
  position += (normal * 1.5 * length(cross(normal, to_lamp)) + to_lamp * 0.5) * radius;
  if (tiles.y > 0.0) {
    vec3 away = position - place.xyz, size = abs(away);
    float axis = size.x >= max(size.y, size.z) ? 0.0 : size.y >= size.z ? 1.0 : 2.0;
    away = axis == 0.0 ? away.yzx : axis == 1.0 ? away.zxy : away;
    tile += 2.0 * axis + float(away.z > 0.0);
    position = vec3(away.xy, -abs(away.z));
  }
  vec4 clip = luster_shadow_matrices[lamp] * vec4(position, 1.0);
  vec3 at = vec3(clip.xy * zoom.x + zoom.yz, clip.z) / clip.w * 0.5 + 0.5;
  float side = luster_shadow_grid, blur = tiles.w, row = floor((tile + 0.5) / side), light = 0.0;
  for (int i = 0; i < 12; i++) {
    vec2 offset = sqrt((float(i) + 0.5) / 12.0) * blur * vec2(cos(2.39996 * float(i)), sin(2.39996 * float(i)));
    vec2 uv = (clamp(at.xy + offset, 0.002, 0.998) + vec2(tile - row * side, row)) / side;
    light += textureLod(luster_shadow_atlas, vec3(uv, min(at.z, 1.0)), 0.0) / 12.0;
  }
  bool is_covered = clip.w > 0.0 && all(lessThan(abs(at.xy - 0.5), vec2(0.5)));
  return is_covered ? smoothstep(0.0, 1.0, light) : 1.0;
}

// GGX with Smith's masking, over a Lambertian base.
vec3 luster_lamplight(Surface surface, int lamp, vec3 to_eye, vec3 boost) {
  vec4 place = luster_lamp_places[lamp], aim = luster_lamp_aims[lamp], color = luster_lamp_colors[lamp];
  vec3 to_lamp = place.w > 0.0 ? place.xyz - surface.position : -aim.xyz;
  float squared = max(dot(to_lamp, to_lamp), 1e-12), reach = place.w > 0.0 ? squared / place.w / place.w : 0.0;
  to_lamp *= inversesqrt(squared);
  float fade = clamp(1.0 - reach * reach, 0.0, 1.0) * clamp(dot(-to_lamp, aim.xyz) * aim.w + color.w, 0.0, 1.0);
  vec3 halfway = luster_unit(to_lamp + to_eye, surface.normal);
  float lit = max(dot(surface.normal, to_lamp), 0.0), seen = max(dot(surface.normal, to_eye), 1e-4);
  float aligned = max(dot(surface.normal, halfway), 0.0), spread = pow(surface.roughness, 4.0);
  float peak = mix(1.0, spread, min(aligned * aligned, 1.0)), grazing = pow(1.0 - clamp(dot(to_eye, halfway), 0.0, 1.0), 5.0);
  float masking = 0.5 / (lit * sqrt(mix(seen * seen, 1.0, spread)) + seen * sqrt(mix(lit * lit, 1.0, spread)));
  vec3 coat = mix(surface.specular, vec3(1.0), grazing), metal = mix(surface.color, vec3(1.0), grazing);
  vec3 reflected = mix(coat, metal, surface.metallic) * masking * spread / (peak * peak) * boost +
                   surface.color * (1.0 - surface.metallic) * (1.0 - max(coat.r, max(coat.g, coat.b)));
  if (luster_has(luster_has_shadows)) lit *= luster_unshadowed(lamp, surface.position, surface.normal, to_lamp);
  return reflected * color.rgb * (lit * fade * fade / squared);
}

// All that a rough mirror gives back, with the light that bounces several times as Fdez-Aguera reckons it.
vec3 luster_reflectance(vec3 head_on, vec2 terms) {
  vec3 once = head_on * terms.x + terms.y, mean = mix(head_on, vec3(1.0), 1.0 / 21.0);
  return once / (1.0 - (1.0 - terms.x - terms.y) * min(mean, 1.0));
}

// The linear light that leaves the surface towards the camera.
vec3 material_light(Surface surface) {
  if (!luster_has(luster_lit)) return surface.color + surface.emissive;
  surface.roughness = clamp(surface.roughness, 0.045, 1.0);
  vec3 to_eye = luster_to_eye(surface.position), normal = surface.normal;
  float seen = clamp(dot(normal, to_eye), 0.0, 1.0), rough = surface.roughness;
  vec2 terms = textureLod(luster_reflectances, vec2(seen, rough), 0.0).xy;
  vec3 coat = luster_reflectance(surface.specular, terms), metal = luster_reflectance(surface.color, terms);
  vec3 mirrored = mix(reflect(-to_eye, normal), normal, pow(rough, 4.0));
  // Lagarde's estimate of how much of a reflection an occlusion hides.
  float open = clamp(pow(seen + surface.occlusion + 1e-6, exp2(-16.0 * rough - 1.0)) - 1.0 + surface.occlusion, 0.0, 1.0);
  // The room's sheen would grey a glowing colour, so it fades as the glow reaches full strength.
  vec3 sheen = coat * max(1.0 - max(surface.emissive.r, max(surface.emissive.g, surface.emissive.b)), 0.0);
  vec3 light = textureLod(luster_environment, mirrored, 5.0 * pow(rough, 0.7)).rgb * mix(sheen, metal, surface.metallic) * open +
               textureLod(luster_environment, normal, 5.0).rgb * surface.color * (1.0 - surface.metallic) *
                   (1.0 - max(coat.r, max(coat.g, coat.b))) * surface.occlusion;
  light = light * luster_environment_intensity + surface.emissive;
  vec3 boost = 1.0 + mix(surface.specular, surface.color, surface.metallic) * (1.0 / (terms.x + terms.y) - 1.0);
  for (int lamp = 0; luster_has(luster_has_lamps) && lamp < luster_lamp_count; lamp++)
    light += luster_lamplight(surface, lamp, to_eye, boost);
  return light;
}

// That light as the colour to write.
vec4 material_shade(Surface surface) {
  vec3 light = material_light(surface);
  return vec4(luster_target_is_linear ? light : linear_to_srgb(light), surface.alpha);
}
