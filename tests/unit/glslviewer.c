// The comments that size glslViewer's buffers.
#include "dialects/dialect.h"

#include "base/hash.h"
#include "base/text.h"
#include "dialects/size_expression.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static bool output_size(void *context, const char *name, double *value) {
  (void)context;
  *value = strcmp(name, "WIDTH") == 0 ? 800 : 400;
  return true;
}

// The buffer's size under an output of 800x400.
static void measure(const char *comment, double size[2]) {
  char *text =
      string_format("uniform sampler2D u_buffer0; //%s\n#ifdef BUFFER_0\n#endif\nvoid main() {}", comment);
  DialectRequest request = {.path = "a.frag", .text = text, .first_line = 1, .options = &(GlslOptions){0}};
  EffectSpec spec = {0};
  Error error;
  assert_true(GLSLVIEWER_DIALECT.describe(&request, &spec, &error));
  const EffectTarget *target = spec.targets.items;
  assert_true(
      size_expression_evaluate(target->width ? target->width : "$WIDTH", output_size, NULL, size, &error));
  assert_true(size_expression_evaluate(target->height ? target->height : "$HEIGHT", output_size, NULL,
                                       size + 1, &error));
  effect_spec_free(&spec);
  free(text);
}

static int pick(uint64_t *seed, int count) {
  *seed = hash_string(*seed, "next");
  return (int)(*seed >> 33) % count;
}

static void sizes_and_scales_read_back(void **state) {
  (void)state;
  uint64_t seed = 1;
  for (int i = 0; i < 100; i++) {
    int width = 1 + pick(&seed, 4096), height = 1 + pick(&seed, 4096), eighths = 1 + pick(&seed, 32);
    char *fixed = string_format("%*s%dx%d cells", pick(&seed, 3), "", width, height);
    char *scaled = string_format(" %g", eighths / 8.0);
    double size[2];
    measure(fixed, size);
    assert_true(size[0] == width && size[1] == height);
    measure(scaled, size);
    assert_true(size[0] == eighths * 100 && size[1] == eighths * 50);
    free(fixed);
    free(scaled);
  }
}

static void any_comment_gives_a_size(void **state) {
  (void)state;
  static const char ALPHABET[] = "0129x.. /e-$(";
  uint64_t seed = 2;
  for (int i = 0; i < 500; i++) {
    char comment[8] = {0};
    for (int at = pick(&seed, sizeof comment); at--;)
      comment[at] = ALPHABET[pick(&seed, sizeof ALPHABET - 1)];
    double size[2];
    measure(comment, size);
    assert_true(size[0] >= 0 && size[1] >= 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(sizes_and_scales_read_back),
                                     cmocka_unit_test(any_comment_gives_a_size)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
