// Feeds the GLSL rewriter. Zero bytes part the input into a fragment shader, a vertex shader and a driver's
// log.
#include "glsl/rewrite/rewrite.h"

#include "base/text.h"
#include "glsl/es/es.h"
#include "glsl/rewrite/probe.h"
#include "glsl/rewrite/trace.h"

static void watch(const GlslSource *source, const char *text) {
  GlslListing *listing = glsl_listing_new(source, text);
  glsl_writes_storage(listing);
  if (!glsl_refuse_probe(listing)) {
    GlslTrace trace = glsl_trace(listing);
    GlslReplayer replayer = glsl_replay(listing);
    char *texts[] = {trace.text, replayer.vertex, replayer.fragment, glsl_view(listing),
                     glsl_capture_inputs(listing)};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
      if (!string_starts_with(texts[i], "#version ")) abort();
      free(texts[i]);
    }
    ARRAY_FREE(trace.watches);
    ARRAY_FREE(replayer.watches);
  }
  glsl_listing_free(listing);
}

static void rewrite(GlslSource *const stages[GLSL_STAGES], const char *log) {
  GlslVersion versions[GLSL_MAX_VERSIONS];
  int count = glsl_versions(stages, 450, versions);
  for (int i = 0; i < count; i++) {
    char *texts[GLSL_STAGES], *again[GLSL_STAGES];
    glsl_emit(stages, versions[i], GLSL_AS_BROWSERS | GLSL_HIDE_ZERO_DIVISORS, (GlslInjections){0}, texts);
    glsl_emit(stages, versions[i], GLSL_AS_BROWSERS | GLSL_HIDE_ZERO_DIVISORS, (GlslInjections){0}, again);
    if (i == 0) watch(stages[GLSL_FRAGMENT], texts[GLSL_FRAGMENT]);
    for (int stage = GLSL_VERTEX; stage <= GLSL_FRAGMENT; stage++) {
      if (!string_starts_with(texts[stage], "#version ") || strcmp(texts[stage], again[stage]) != 0) abort();
      GlslEsStage translated = glsl_to_es(texts[stage], (GlslStage)stage, 0x55555555);
      if (!translated.text == !translated.refusal) abort();
      glsl_es_free(&translated);
      free(texts[stage]);
      free(again[stage]);
    }
  }
  glsl_clip_distances(stages[GLSL_VERTEX]);
  Error error;
  glsl_explain(stages[GLSL_FRAGMENT], log, &error);
  glsl_check_inputs(stages, &error);
  size_t uniform_count = 0;
  const GlslUniform *uniforms = glsl_uniforms(stages[GLSL_FRAGMENT], &uniform_count);
  for (size_t i = 0; i < uniform_count; i++)
    if (uniforms[i].default_count > (int)COUNT_OF(uniforms[i].defaults)) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *fragment = memory_new(size + 3, 1);
  if (size) memcpy(fragment, data, size);
  const char *vertex = fragment + strlen(fragment) + 1, *log = vertex + strlen(vertex) + 1;
  GlslSource *stages[GLSL_STAGES] = {glsl_new(NULL), glsl_new(NULL), NULL};
  Error error;
  if (glsl_add_text(stages[GLSL_FRAGMENT], fragment, "fuzz/a.frag", 1, NULL, &error) &&
      glsl_add_text(stages[GLSL_VERTEX], vertex, NULL, 1, NULL, &error))
    rewrite(stages, log);
  glsl_free(stages[GLSL_VERTEX]);
  glsl_free(stages[GLSL_FRAGMENT]);
  free(fragment);
  return 0;
}
