// Feeds the glslViewer and Sandbox adapters. The first byte chooses how the shader is being used.
#include "dialects/dialect.h"

#include "base/text.h"

static void check_targets(const EffectSpec *spec) {
  if (ARRAY_LAST(spec->passes).target != EFFECT_OUTPUT || spec->passes.count > EFFECT_MAX_PASSES) abort();
  ARRAY_EACH (pass, spec->passes)
    ARRAY_EACH (input, pass->inputs)
      if (input->feed == FEED_TARGET && (size_t)input->target >= spec->targets.count) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!size) return 0;
  char *text = string_slice((const char *)data + 1, size - 1);
  DialectRequest request = {.path = "fuzz/a.frag",
                            .text = text,
                            .first_line = 1,
                            .stands_alone = data[0] & 1,
                            .has_model = data[0] & 2,
                            .options = &(GlslOptions){0}};
  const Dialect *dialect = SANDBOX_DIALECT.detect(&request) && !GLSLVIEWER_DIALECT.detect(&request)
                               ? &SANDBOX_DIALECT
                               : &GLSLVIEWER_DIALECT;
  EffectSpec spec = {0};
  Error error;
  if (dialect->describe(&request, &spec, &error)) check_targets(&spec);
  effect_spec_free(&spec);
  free(text);
  return 0;
}
