#include "scene/lighting.h"

#include "base/box.h"
#include "base/color.h"

// The studio alone lights a scene fully, so it gives way to other lights unless the sketch asks for it.
static const float STUDIO_BESIDE_LIGHTS = 0.25F, STUDIO_BESIDE_SUN = 0.35F;
static const PunctualLight SUN = {false, {0}, {0.48F, -0.8F, -0.36F}, {0.75F, 0.75F, 0.75F}, 0, {0}};

// A white surface is as bright as one with no material, both in full light and in none.
static void follow_plain_light(Lighting *lighting, const Pass *pass) {
  const Light *plain = &pass->light;
  PunctualLight *light = &lighting->lights.each[lighting->lights.count++];
  pass_light_direction(pass, light->direction);
  lighting->intensity = 0;
  for (int i = 0; i < 3; i++) {
    light->color[i] =
        color_to_linear(plain->color[i] + plain->ambient[i]) - color_to_linear(plain->ambient[i]);
    lighting->intensity += color_to_linear(plain->ambient[i]) / 3;
  }
}

Lighting lighting_now(const Lights *own) {
  const Scenery *scenery = state.setup.scenery;
  const Pass *pass = &state.setup.pass;
  Lighting lighting = {NULL, 1, {0}};
  const Lights *listed = scenery && scenery->has_lights ? &scenery->lights : own;
  if (listed) {
    lighting.lights = *listed;
    if (listed->count) lighting.intensity = STUDIO_BESIDE_LIGHTS;
  } else if (memcmp((void *)&pass->light, (void *)&DEFAULT_LIGHT, sizeof DEFAULT_LIGHT) != 0) {
    follow_plain_light(&lighting, pass);
  } else if (pass->purpose != PURPOSE_PICTURE) {
    lighting = (Lighting){NULL, STUDIO_BESIDE_SUN, {1, {SUN}}};
  }
  if (scenery && scenery->has_environment) {
    lighting.environment = scenery->environment;
    lighting.intensity = scenery->intensity;
  }
  return lighting;
}

void lighting_put(const Lighting *lighting, UniformSet *values) {
  Float4 places[MAX_LIGHTS] = {0}, aims[MAX_LIGHTS] = {0}, colors[MAX_LIGHTS] = {0};
  for (uint32_t i = 0; i < lighting->lights.count; i++) {
    const PunctualLight *light = &lighting->lights.each[i];
    for (int k = 0; k < 3; k++) {
      places[i][k] = light->position[k];
      aims[i][k] = light->direction[k];
      colors[i][k] = light->color[k];
    }
    if (light->has_position) places[i][3] = light->range > 0 ? light->range : 1e18F;
    if (light->cone[1] > 0) aims[i][3] = 1 / fmaxf(cosf(light->cone[0]) - cosf(light->cone[1]), 1e-4F);
    colors[i][3] = light->cone[1] > 0 ? -cosf(light->cone[1]) * aims[i][3] : 1;
  }
  uniforms_put_floats(values, "luster_lamp_places", (float *)places, 4 * COUNT_OF(places));
  uniforms_put_floats(values, "luster_lamp_aims", (float *)aims, 4 * COUNT_OF(aims));
  uniforms_put_floats(values, "luster_lamp_colors", (float *)colors, 4 * COUNT_OF(colors));
  uniforms_put_numbers(values, "luster_lamp_count", 0, (double[]){lighting->lights.count}, 1);
  uniforms_put_floats(values, "luster_environment_intensity", &lighting->intensity, 1);
}

// A model that is drawn larger is lit as it was.
PunctualLight light_placed(PunctualLight light, const Matrix *matrix) {
  Float4 position =
      matrix_apply(matrix, (Float4){light.position[0], light.position[1], light.position[2], 1});
  Float4 way = matrix_apply(matrix, (Float4){light.direction[0], light.direction[1], light.direction[2], 0});
  float scale = float4_length(way);
  for (int i = 0; i < 3; i++) {
    light.position[i] = position[i];
    light.direction[i] = scale > 0 ? way[i] / scale : 0;
    if (light.has_position) light.color[i] *= scale * scale;
  }
  light.range *= scale;
  return light;
}
