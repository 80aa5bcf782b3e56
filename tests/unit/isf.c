// The ISF header reader and size expressions, on known and on generated input.
#include "base/text.h"
#include "dialects/isf_header.h"
#include "dialects/json_text.h"
#include "dialects/size_expression.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static uint32_t seed;
static Error error;

static int below(int limit) {
  seed = seed * 1664525 + 1013904223;
  return (int)((seed >> 8) % (uint32_t)limit);
}

static bool width_is_640(void *context, const char *name, double *value) {
  (void)context;
  *value = 640;
  return strcmp(name, "WIDTH") == 0;
}

static double evaluate(const char *text) {
  double value;
  return size_expression_evaluate(text, width_is_640, NULL, &value, &error) ? value : NAN;
}

static void assert_says(const char *words) {
  if (!strstr(error.message, words)) fail_msg("'%s' lacks '%s'", error.message, words);
}

static char *repeated(const char *before, const char *part, int count, const char *after) {
  Text text = {0};
  text_add(&text, before);
  for (int i = 0; i < count; i++) text_add(&text, part);
  text_add(&text, after);
  return text.chars;
}

static void sizes_follow_arithmetic(void **state) {
  (void)state;
  static const struct {
    const char *text;
    double value;
  } cases[] = {{"1", 1},
               {" $WIDTH / 4.0 ", 160},
               {"2+3*4", 14},
               {"20-5-3", 12},
               {"64/4/2", 8},
               {"3/2", 1.5},
               {"-.5*-4", 2},
               {"1e2", 100},
               {"$WIDTH%7", 3},
               {"max(floor($WIDTH*0.02),1.0)", 12},
               {"floor($WIDTH*min((0.25),1.0))", 160},
               {"pow(2,ceil(log2($WIDTH)))", 1024}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) assert_true(evaluate(cases[i].text) == cases[i].value);
}

static void faulty_sizes_are_explained(void **state) {
  (void)state;
  static const char *const cases[][2] = {{"", "a number"},  {"(1", "')'"},          {"1 2", "an operator"},
                                         {"min(1)", "','"}, {"$width", "'$width'"}, {"flor(1)", "'flor'"},
                                         {"1/0", "finite"}, {"sqrt(-1)", "finite"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_true(isnan(evaluate(cases[i][0])));
    assert_says(cases[i][1]);
  }
}

// Writes a random expression and returns its value.
static double write_expression(Text *text, int depth) {
  if (!depth || !below(4)) {
    int number = below(9) + 1;
    text_addf(text, number == 9 ? " $WIDTH" : "%d ", number);
    return number == 9 ? 640 : number;
  }
  int kind = below(5);
  text_add(text, (const char *[]){"(", "(", "(", "min(", "max ("}[kind]);
  double left = write_expression(text, depth - 1);
  text_addf(text, "%c", "+-*,,"[kind]);
  double right = write_expression(text, depth - 1);
  text_add(text, ")");
  return (double[]){left + right, left - right, left * right, fmin(left, right), fmax(left, right)}[kind];
}

static void generated_sizes_have_their_values(void **state) {
  (void)state;
  seed = 1;
  for (int round = 0; round < 2000; round++) {
    Text text = {0};
    double expected = write_expression(&text, 5);
    assert_true(evaluate(text.chars) == expected);
    free(text.chars);
  }
}

static void sizes_have_limits(void **state) {
  (void)state;
  char *texts[] = {repeated("", "-", SIZE_EXPRESSION_MAX_DEPTH, "1"),
                   repeated("", "(", SIZE_EXPRESSION_MAX_DEPTH + 1, "1"),
                   repeated("", "1+", SIZE_EXPRESSION_MAX_BYTES / 2, "1")};
  assert_true(evaluate(texts[0]) == 1);
  for (size_t i = 1; i < COUNT_OF(texts); i++) {
    assert_true(isnan(evaluate(texts[i])));
    assert_says(i == 1 ? "deeper than the limit" : "longer than the limit");
  }
  for (size_t i = 0; i < COUNT_OF(texts); i++) free(texts[i]);
}

static bool read_into(EffectSpec *spec, const char *text) {
  IsfHeader header;
  error = (Error){0};
  bool read = isf_header_read(&header, text, "a.fs", 1, &error);
  isf_header_hand_over(&header, spec);
  return read;
}

static bool is_read(const char *text) {
  EffectSpec spec = {0};
  bool read = read_into(&spec, text);
  effect_spec_free(&spec);
  return read;
}

static void inputs_become_controls(void **state) {
  (void)state;
  EffectSpec spec = {0};
  assert_true(read_into(&spec,
                        "/*{\"INPUTS\": [{\"NAME\": \"picture\", \"TYPE\": \"image\"},"
                        "{\"NAME\": \"mode\", \"TYPE\": \"long\", \"VALUES\": [4, 7], \"LABELS\": [\"low\"]},"
                        "{\"NAME\": \"tint\", \"TYPE\": \"color\", \"DEFAULT\": [0.5, 0, 0]},"
                        "{\"NAME\": \"gain\", \"TYPE\": \"float\", \"MIN\": 2, \"MAX\": \"6\"},"
                        "{\"NAME\": \"on\", \"TYPE\": \"bool\", \"DEFAULT\": 0.5}]}*/"));
  assert_int_equal(spec.parameters.count, 4);
  const EffectParameter *mode = spec.parameters.items, *tint = mode + 1, *gain = mode + 2, *on = mode + 3;
  assert_true(mode->control == CONTROL_MENU && mode->defaults[0] == 4 && mode->values.items[1] == 7);
  assert_string_equal(mode->labels.items[0], "low");
  assert_string_equal(mode->labels.items[1], "7");
  assert_true(tint->control == CONTROL_COLOR && tint->defaults[0] == 0.5 && tint->defaults[3] == 1);
  assert_true(gain->control == CONTROL_SLIDER && gain->defaults[0] == 4 && gain->maximum[0] == 6);
  assert_true(on->control == CONTROL_TOGGLE && on->defaults[0] == 1);
  effect_spec_free(&spec);
}

// Input i has the default `first + i`, in any of the spellings that files use.
static char *write_header(int count, int first) {
  const char *space = (const char *[]){"", " ", "\n", "\r\n\t", " // note\n"}[below(5)];
  Text text = {0};
  text_addf(&text, "%s/*\n{%s\"INPUTS\":%s[", below(2) ? "// title\n/* licence */" : "", space, space);
  for (int i = 0; i < count; i++) {
    text_addf(&text, "{\"NAME\":%s\"p%d\",\"%s\":\"float\",\"DEFAULT\":", space, i,
              below(2) ? "TYPE" : "type");
    text_addf(&text, (const char *[]){"%d", "%d.0", "\"%d\"", "[%d]"}[below(4)], first + i);
    text_addf(&text, "%s}%s%s", below(2) ? "," : "", i + 1 < count || below(2) ? "," : "", space);
  }
  text_add(&text, "],\"PASSES\":[{\"TARGET\":\"t\",\"WIDTH\":\"$WIDTH/2\"},{}]}\n*/void main() {}");
  return text.chars;
}

static void spelling_does_not_matter(void **state) {
  (void)state;
  seed = 2;
  for (int round = 0; round < 500; round++) {
    int count = below(8), first = below(200) - 100;
    char *text = write_header(count, first);
    EffectSpec spec = {0};
    assert_true(read_into(&spec, text));
    assert_int_equal(spec.parameters.count, count);
    for (int i = 0; i < count; i++) assert_true(spec.parameters.items[i].defaults[0] == first + i);
    assert_string_equal(spec.targets.items[0].width, "$WIDTH/2");
    effect_spec_free(&spec);
    free(text);
  }
}

static void damage_is_reported_within_the_file(void **state) {
  (void)state;
  static const char signs[] = "{}[]\",:$0a\\";
  seed = 3;
  int refused = 0;
  for (int round = 0; round < 3000; round++) {
    char *text = write_header(below(4), 0);
    text[below((int)strlen(text))] = signs[below(sizeof signs - 1)];
    int lines = 1;
    for (const char *at = text; *at; at++) lines += *at == '\n' || (*at == '\r' && at[1] != '\n');
    if (!is_read(text)) {
      refused++;
      assert_string_equal(error.file, "a.fs");
      assert_in_range(error.line, 1, lines);
    }
    free(text);
  }
  assert_in_range(refused, 500, 2900);
}

static void headers_have_limits(void **state) {
  (void)state;
  Text inputs = {0};
  for (int i = 0; i <= ISF_MAX_INPUTS; i++) text_addf(&inputs, "{\"NAME\":\"p%d\",\"TYPE\":\"bool\"},", i);
  char *texts[] = {repeated("/*{\"A\":", "[", JSON_TEXT_MAX_DEPTH + 1, "*/"),
                   repeated("/*{", " ", ISF_MAX_HEADER_BYTES, "}*/"),
                   repeated("/*{\"PASSES\":[", "{},", EFFECT_MAX_PASSES + 1, "]}*/"),
                   repeated("/*{\"INPUTS\":[", inputs.chars, 1, "]}*/")};
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    assert_false(is_read(texts[i]));
    assert_says("the limit of");
    free(texts[i]);
  }
  free(inputs.chars);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sizes_follow_arithmetic),
      cmocka_unit_test(faulty_sizes_are_explained),
      cmocka_unit_test(generated_sizes_have_their_values),
      cmocka_unit_test(sizes_have_limits),
      cmocka_unit_test(inputs_become_controls),
      cmocka_unit_test(spelling_does_not_matter),
      cmocka_unit_test(damage_is_reported_within_the_file),
      cmocka_unit_test(headers_have_limits),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
