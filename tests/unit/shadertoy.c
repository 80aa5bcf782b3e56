// Seeded property tests of the Shadertoy adapter's readers.
#include "base/text.h"
#include "dialects/dialect.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { ROUNDS = 200, BUFFERS = 4 };

static const char CODE[] = "void mainImage(out vec4 o, vec2 p) { o = vec4(1); }";
static uint32_t seed = 2024;

static int below(int limit) {
  seed = seed * 1664525 + 1013904223;
  return (int)((seed >> 8) % (uint32_t)limit);
}

static bool compiles(const EffectPass *pass, Error *error) {
  (void)error;
  return pass->fragment != NULL;
}

static bool describe(const char *text, EffectSpec *spec, Error *error) {
  DialectRequest request = {.path = "/nonexistent/toy", .text = text, .first_line = 1, .compiles = compiles};
  *spec = (EffectSpec){0};
  return dialect_describe("shadertoy", &request, spec, error);
}

// Pass 4 is Image. Each pass reads one buffer on one channel.
typedef struct {
  int channel, buffer, filter, repeats;
} Wiring;

static void write_pass(Text *json, int pass, Wiring wiring, int site) {
  static const char *const ids[2][BUFFERS + 1] = {
      {"257", "258", "259", "260", "37"},
      {"\"4dXGR8\"", "\"XsXGR8\"", "\"4sXGR8\"", "\"XdfGR8\"", "\"4dfGRr\""}};
  static const char *const filters[] = {"nearest", "linear", "mipmap"};
  text_addf(json,
            "{\"type\": \"%s\", \"code\": \"%s\", \"outputs\": [{\"id\": %s}],\n\"inputs\": [{\"id\": %s, "
            "\"%s\": \"buffer\", \"channel\": %d, \"sampler\": {\"filter\": \"%s\", \"wrap\": \"%s\"}}]}",
            pass == BUFFERS ? "image" : "buffer", CODE, ids[site][pass], ids[site][wiring.buffer],
            site ? "type" : "ctype", wiring.channel, filters[wiring.filter],
            wiring.repeats ? "repeat" : "clamp");
}

static char *random_json(Wiring wirings[BUFFERS + 1]) {
  int site = below(2), listed = below(2), first = below(BUFFERS + 1), stride = 1 + below(BUFFERS);
  Text json = {0};
  text_addf(&json, "%s%s{\"renderpass\": [", listed ? "[" : "", site ? "" : "{\"Shader\": ");
  for (int i = 0; i <= BUFFERS; i++) {
    int pass = (first + i * stride) % (BUFFERS + 1);
    wirings[pass] = (Wiring){below(4), below(BUFFERS), below(3), below(2)};
    text_add(&json, i ? "," : "");
    write_pass(&json, pass, wirings[pass], site);
  }
  text_addf(&json, "]}%s%s", site ? "" : "}", listed ? "]" : "");
  return json.chars;
}

static void json_of_any_shape_and_order_keeps_its_wiring(void **state) {
  (void)state;
  static const SampleFilter filters[] = {SAMPLE_NEAREST, SAMPLE_LINEAR, SAMPLE_MIPMAP};
  for (int round = 0; round < ROUNDS; round++) {
    Wiring wirings[BUFFERS + 1] = {0};
    char *json = random_json(wirings);
    EffectSpec spec;
    Error error;
    assert_true(describe(json, &spec, &error));
    assert_int_equal(spec.passes.count, BUFFERS + 1);
    for (int i = 0; i <= BUFFERS; i++) {
      const EffectInput *input = spec.passes.items[i].inputs.items;
      assert_int_equal(spec.passes.items[i].inputs.count, 1);
      assert_int_equal(input->sampler[strlen("iChannel")], '0' + wirings[i].channel);
      assert_int_equal(input->target, spec.passes.items[wirings[i].buffer].target);
      assert_int_equal(input->filter, filters[wirings[i].filter]);
      assert_int_equal(input->wrap, wirings[i].repeats ? WRAP_REPEAT : WRAP_CLAMP);
    }
    effect_spec_free(&spec);
    free(json);
  }
}

static void json_cut_short_is_refused_at_its_last_line(void **state) {
  (void)state;
  for (int round = 0; round < ROUNDS; round++) {
    Wiring wirings[BUFFERS + 1];
    char *json = random_json(wirings);
    json[1 + below((int)strlen(json) - 1)] = '\0';
    int lines = 1;
    for (const char *at = json; *at; at++) lines += *at == '\n';
    EffectSpec spec;
    Error error;
    assert_false(describe(json, &spec, &error));
    assert_int_equal(error.line, lines);
    effect_spec_free(&spec);
    free(json);
  }
}

static void uniform_lines_keep_their_values_however_spaced(void **state) {
  (void)state;
  static const char *const types[] = {"float", "vec2", "vec3", "vec4"}, *const gaps[] = {"", " ", " \t"};
  static const char *const endings[] = {"\n", "\r\n", " // = 9\n", " step 0.5\n", ";\n"};
  for (int round = 0; round < ROUNDS; round++) {
    int count = 1 + below(4);
    double values[4];
    const char *gap = gaps[below(3)], *type = types[count - 1];
    Text text = {0};
    text_addf(&text, "// #iUniform int x\n%s#%siUniform %s knob%s=%s%s(", gap, gap, type, gap, gap, type);
    for (int i = 0; i < count; i++) {
      values[i] = (below(2001) - 1000) / 8.0;
      text_addf(&text, "%s%s%.3f%s", i ? "," : "", gap, values[i], gap);
    }
    text_addf(&text, ")%sin%s{%s-200,%s300%s}%s%s", gap, gap, gap, gap, gap, endings[below(5)], CODE);
    EffectSpec spec;
    Error error;
    assert_true(describe(text.chars, &spec, &error));
    assert_int_equal(spec.parameters.count, 1);
    const EffectParameter *knob = spec.parameters.items;
    assert_int_equal(knob->count, count);
    assert_memory_equal(knob->defaults, values, count * sizeof(double));
    assert_true(knob->minimum[count - 1] == -200 && knob->maximum[count - 1] == 300);
    effect_spec_free(&spec);
    free(text.chars);
  }
}

static void too_many_uniform_lines_are_refused(void **state) {
  (void)state;
  Text text = {0};
  for (int i = 0; i < 1000; i++) text_addf(&text, "#iUniform float knob%d\n", i);
  EffectSpec spec;
  Error error;
  assert_false(describe(text.chars, &spec, &error));
  assert_int_equal(error.line, 257);
  effect_spec_free(&spec);
  free(text.chars);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(json_of_any_shape_and_order_keeps_its_wiring),
      cmocka_unit_test(json_cut_short_is_refused_at_its_last_line),
      cmocka_unit_test(uniform_lines_keep_their_values_however_spaced),
      cmocka_unit_test(too_many_uniform_lines_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
