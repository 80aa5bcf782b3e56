// Fuzzes the ISF adapter, with its header reader and size expressions.
#include "base/text.h"
#include "dialects/dialect.h"
#include "dialects/size_expression.h"

#include <math.h>

static void require(bool condition) {
  if (!condition) abort();
}

static bool any_variable(void *context, const char *name, double *value) {
  (void)context;
  *value = (double)strlen(name);
  return true;
}

static void check_spec(const EffectSpec *spec) {
  require(spec->passes.count > 0);
  ARRAY_EACH (pass, spec->passes) {
    require((pass->target == EFFECT_OUTPUT) == (pass == &ARRAY_LAST(spec->passes)));
    require(pass->target < (int)spec->targets.count);
    ARRAY_EACH (input, pass->inputs)
      require(input->feed != FEED_TARGET || input->target < (int)spec->targets.count);
  }
  ARRAY_EACH (parameter, spec->parameters) {
    require(parameter->labels.count == parameter->values.count);
    for (int i = 0; i < parameter->count; i++) require(isfinite(parameter->defaults[i]));
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static const GlslOptions options = {0};
  char *json = string_slice((const char *)bytes, size),
       *text = string_format("/*%s*/ IMG_PIXEL RENDERSIZE", json);
  Error error = {0};
  double result;
  if (size_expression_evaluate(json, any_variable, NULL, &result, &error)) require(isfinite(result));

  DialectRequest request = {
      .path = "fuzzed.fs", .text = text, .first_line = 1, .stands_alone = true, .options = &options};
  EffectSpec spec = {0};
  error = (Error){0};
  ISF_DIALECT.detect(&request);
  if (ISF_DIALECT.describe(&request, &spec, &error))
    check_spec(&spec);
  else
    require(error.message[0]);
  effect_spec_free(&spec);
  free(text);
  free(json);
  return 0;
}
