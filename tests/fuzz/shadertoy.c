// Fuzzes the Shadertoy adapter: saved JSON, and loose files with their directives.
#include "base/log.h"
#include "base/text.h"
#include "dialects/dialect.h"

static void require(bool condition) {
  if (!condition) abort();
}

// Takes only cubes, so that the search for the channels' shapes runs.
static bool compiles(const EffectPass *pass, Error *error) {
  return glsl_mentions(pass->fragment, "samplerCube") || error_set(error, "no cube");
}

static void check_spec(const EffectSpec *spec) {
  require(spec->passes.count > 0);
  ARRAY_EACH (pass, spec->passes) {
    require((pass->target == EFFECT_OUTPUT) == (pass == &ARRAY_LAST(spec->passes)));
    require(pass->target < (int)spec->targets.count);
    ARRAY_EACH (input, pass->inputs)
      require(input->sampler && (input->feed != FEED_TARGET || (size_t)input->target < spec->targets.count));
  }
  ARRAY_EACH (parameter, spec->parameters) require(parameter->count >= 1 && parameter->count <= 4);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  char *text = string_slice((const char *)bytes, strnlen((const char *)bytes, size));
  DialectRequest request = {
      .path = "/nonexistent/toy", .text = text, .first_line = 1, .is_file = true, .compiles = compiles};
  EffectSpec spec = {0};
  Error error = {0};
  SHADERTOY_DIALECT.detect(&request);
  if (SHADERTOY_DIALECT.describe(&request, &spec, &error))
    check_spec(&spec);
  else
    require(error.message[0]);
  effect_spec_free(&spec);
  log_forget_warnings();
  free(text);
  return 0;
}
