// Includes, conditions, uniform annotations, and the place that an error names.
#include "glsl_support.h"

#include "base/embedded.h"

#include <unistd.h>

#define MAIN "void main() { gl_FragColor = vec4(1); }\n"

static bool compiles(const char *text, const GlslOptions *options, Watch *watch, Error *error) {
  GlslSource *source = glsl_new(options);
  if (!glsl_add_file(source, save("main.glsl", text), watch, error)) {
    glsl_free(source);
    return false;
  }
  GLuint program = link_sources(source_from(VERTEX_SHADER), source, error);
  glDeleteProgram(program);
  return program != 0;
}

static void assert_compiles(const char *text, const GlslOptions *options) {
  Error error;
  if (!compiles(text, options, NULL, &error))
    fail_msg("%s:%d: %s\n%s", error.file, error.line, error.message, text);
}

static void assert_fault(const char *text, const char *file, int line, const char *cause) {
  Error error;
  if (compiles(text, NULL, NULL, &error)) fail_msg("no fault in:\n%s", text);
  assert_contains(error.message, cause);
  assert_null(strstr(error.message, GLSL_RESERVED_PREFIX));
  assert_string_equal(error.file, in_scratch(file));
  assert_int_equal(error.line, line);
}

static void includes_are_searched_in_order_and_read_once(void **state) {
  (void)state;
  assert_int_equal(mkdir(in_scratch("lib"), 0700), 0);
  save("near.glsl", "\xEF\xBB\xBF"
                    "float near() { return 1.0; }");
  save("lib/near.glsl", "wrong");
  save("lib/far one.glsl", "#include \"../near.glsl\"\nfloat far() { return near() * SCALE * float(ON); }");
  assert_int_equal(symlink("near.glsl", in_scratch("link.glsl")), 0);
  char *folder = string_copy(in_scratch("lib"));
  GlslOptions options = {(const char *[]){folder, NULL}, (const char *[]){"SCALE=2.0", "ON", NULL}};
  assert_compiles("#include \"near.glsl\" // why\n#pragma include \"link.glsl\"\n#include <far one.glsl>\n"
                  "void main() { gl_FragColor = vec4(far()); }",
                  &options);
  free(folder);
}

static void the_library_is_reached_by_its_folder(void **state) {
  (void)state;
  for (const EmbeddedFile *file = embedded_files; file->name; file++) {
    if (!string_starts_with(file->name, "shaders/include/luster/")) continue;
    char *text = string_format("#include \"luster/%s\"\n" MAIN, path_name(file->name));
    assert_compiles(text, NULL);
    free(text);
  }
  assert_fault("#include \"luster/absent.glsl\"\n" MAIN, "main.glsl", 1, "luster/absent.glsl");
}

static void includes_follow_conditions(void **state) {
  (void)state;
  save("value.glsl", "const float value = 1.0;");
  const char *conditions[] = {"#if 0", "#ifdef GL_NO_such_extension", "#define F(x) x\n#if F(0)"};
  for (size_t i = 0; i < COUNT_OF(conditions); i++) {
    char *text = string_format(
        "%s\n#include \"absent.glsl\"\n#include \"value.glsl\"\n#endif\n#include \"value.glsl\"\n"
        "void main() { gl_FragColor = vec4(value); }",
        conditions[i]);
    assert_compiles(text, NULL);
    free(text);
  }
  assert_compiles(
      "#ifndef GL_NO_such_extension\n#include \"value.glsl\"\n#endif\n#include \"value.glsl\"\n" MAIN, NULL);
  assert_fault("#ifndef GL_NO_such_extension\n#include \"absent.glsl\"\n#endif\n" MAIN, "main.glsl", 2,
               "absent.glsl");
}

static void only_unguarded_cycles_are_refused(void **state) {
  (void)state;
  save("b.glsl", "\n\n#include \"a.glsl\"");
  save("a.glsl", "#include \"b.glsl\"");
  assert_fault("#include \"a.glsl\"\n" MAIN, "b.glsl", 3, "including itself");
  save("a.glsl", "#ifndef A\n#define A\n#include \"b.glsl\"\nfloat a;\n#endif");
  assert_compiles("#include \"a.glsl\"\n" MAIN, NULL);
  save("a.glsl", "#pragma once\n#include \"b.glsl\"\nfloat a;");
  assert_compiles("#include \"a.glsl\"\n" MAIN, NULL);
}

static void limits_are_enforced(void **state) {
  (void)state;
  char name[32], text[64];
  for (int i = 1; i <= GLSL_MAX_INCLUDE_DEPTH + 1; i++) {
    snprintf(name, sizeof name, "%d.glsl", i);
    snprintf(text, sizeof text, "#include \"%d.glsl\"", i + 1);
    save(name, i <= GLSL_MAX_INCLUDE_DEPTH ? text : "");
  }
  assert_compiles("#include \"2.glsl\"\n" MAIN, NULL);
  assert_fault("#include \"1.glsl\"\n" MAIN, "32.glsl", 1, "too deeply");
  Text many = {0};
  for (int i = 0; i <= GLSL_MAX_INCLUDES; i++) text_add(&many, "#include \"33.glsl\"\n");
  assert_fault(many.chars, "main.glsl", GLSL_MAX_INCLUDES + 1, "too many");
  free(many.chars);
  char *half = string_format("//%*s", GLSL_MAX_BYTES / 2, "");
  save("1.glsl", half);
  save("2.glsl", half);
  free(half);
  assert_fault("#include \"1.glsl\"\n#include \"2.glsl\"\n" MAIN, "main.glsl", 2, "too large");
}

static void creating_a_missing_include_is_noticed(void **state) {
  (void)state;
  assert_int_equal(mkdir(in_scratch("extra"), 0700), 0);
  char *folder = string_copy(in_scratch("extra"));
  GlslOptions options = {(const char *[]){folder, NULL}, NULL};
  Watch watch = {0};
  Error error;
  assert_false(compiles("\n#include \"later.glsl\"\n" MAIN, &options, &watch, &error));
  assert_int_equal(error.line, 2);
  assert_false(watch_changed(&watch));
  save("extra/later.glsl", "float later;");
  assert_true(watch_changed(&watch));
  watch_free(&watch);
  free(folder);
}

static void faults_name_the_users_place(void **state) {
  (void)state;
  save("bad.glsl", "\n#line 900 4\nfloat f() { return nothing; }");
  assert_fault("#include \"bad.glsl\"\n" MAIN, "bad.glsl", 3, "nothing");
  assert_fault("\n\n#error stop here\n" MAIN, "main.glsl", 3, "stop here");
  assert_fault("void main() {\nfloat filter;\nfloat filter;\ngl_FragColor = vec4(1); }", "main.glsl", 3,
               "filter");
  assert_fault("void main() {\ngl_FragColor = vec4(1);\n", "main.glsl", 2, "syntax error");
  assert_fault("#version 430\nvarying vec4 sample;\nvoid main() { gl_FragColor = sample; }", "main.glsl", 2,
               "sample");
  assert_fault("float f;", "main.glsl", 0, "main");
  assert_fault("\nfloat f = 1.0 \xE2\x88\x92 2.0;", "main.glsl", 2, "(U+2212) is a typographic minus");
  assert_fault("\n/* open\n" MAIN, "main.glsl", 2, "*/");
  assert_fault("\n#if 0\n" MAIN, "main.glsl", 2, "#endif");
  assert_fault("\n#endif\n" MAIN, "main.glsl", 2, "without #if");
  assert_fault("#version 333\n" MAIN, "main.glsl", 1, "330");
}

static int line_holding(const char *text, const char *part) {
  int line = 1;
  for (const char *at = strstr(text, part); at > text; at--) line += at[-1] == '\n';
  return line;
}

static void other_drivers_logs_are_understood(void **state) {
  (void)state;
  Error error;
  GlslSource *stages[GLSL_STAGES] = {NULL, glsl_new(NULL)};
  assert_true(glsl_add_text(stages[1], "float generated;", NULL, 1, NULL, &error));
  assert_true(glsl_add_text(stages[1], "float first;\n\nfloat second;", "sketch.lua", 40, NULL, &error));
  char *texts[GLSL_STAGES];
  glsl_emit(stages, (GlslVersion){330, false}, GLSL_AS_BROWSERS | GLSL_HIDE_ZERO_DIVISORS,
            (GlslInjections){0}, texts);
  int first = line_holding(texts[1], "first"), second = line_holding(texts[1], "second");
  char *log = string_format("0(%d) : warning C7050: unused\n0(%d) : error C1008: undefined variable \"x\"\n"
                            "ERROR: 0:%d: 'y' : undeclared\n0(%d) : error C0000: ours\n",
                            first, second, first, line_holding(texts[1], "generated"));
  glsl_explain(stages[1], log, &error);
  assert_string_equal(error.file, "sketch.lua");
  assert_int_equal(error.line, 42);
  assert_string_equal(error.message,
                      "undefined variable \"x\"\nsketch.lua:40: 'y' : undeclared\nsketch.lua:40: ours");
  free(log);
  free(texts[1]);
  glsl_free(stages[1]);
}

static unsigned short seed[3] = {1, 2, 3};

static size_t random_below(size_t count) { return (size_t)nrand48(seed) % count; }

// Adds whole lines, each '~' becoming a line ending. Returns how many.
static int add_clutter(Text *text, const char *ending) {
  static const char *const pieces[] = {"~",
                                       "// #include \"x\" /*~",
                                       "/* // ~ #if 0 ~*/~",
                                       "// joined \\~ to this~",
                                       "\xC2\xA0\t~",
                                       "#line 77~",
                                       "#if 0~ it's @ ~#else~#endif~",
                                       "#undef M~#define M(a) \\~ a /* ~ */ \\~ + 1.0~",
                                       "f +\\~= 1.0;~",
                                       "f = ADD(f,~~ 1.0);~",
                                       "f = ADD(f,~ 1.0)~+ f;~",
                                       "f = max(f,~#if 1~ 1.0~#endif~);~",
                                       "{ float a[2], filter; }~",
                                       "#ifdef GL_NO_such_extension~ f = max(f,~ 1.0);~#endif~",
                                       "#extension GL_OES_standard_derivatives : enable~"};
  int lines = 0;
  for (size_t count = random_below(8); count > 0; count--) {
    for (const char *at = pieces[random_below(COUNT_OF(pieces))]; *at; at++) {
      lines += *at == '~';
      text_append(text, *at == '~' ? ending : at, *at == '~' ? strlen(ending) : 1);
    }
  }
  return lines;
}

static void lines_survive_clutter(void **state) {
  (void)state;
  static const char *const endings[] = {"\n", "\r\n", "\r"};
  for (int trial = 0; trial < 200; trial++) {
    Text outer = {0}, inner = {0};
    const char *ending = endings[random_below(3)], *mark = random_below(2) ? "\xEF\xBB\xBF" : "";
    bool in_include = random_below(2);
    text_add(&inner, mark);
    int inner_line = 1 + add_clutter(&inner, endings[random_below(3)]);
    text_add(&inner, in_include ? "f = fault;" : "");
    text_addf(&outer, "%s#define ADD(a, b) a + b%svoid main() { float f;%s", mark, ending, ending);
    int outer_line = 4 + add_clutter(&outer, ending);
    text_addf(&outer, "#include \"inner.glsl\"%s", ending);
    outer_line += add_clutter(&outer, ending);
    text_addf(&outer, "gl_FragColor = vec4(fault);%s}", ending);
    save("inner.glsl", inner.chars);
    assert_fault(outer.chars, in_include ? "inner.glsl" : "main.glsl", in_include ? inner_line : outer_line,
                 "fault");
    free(outer.chars);
    free(inner.chars);
  }
}

// The driver's preprocessor is the oracle: a macro with parameters hands it the same condition.
static void conditions_agree_with_the_driver(void **state) {
  (void)state;
  static const char *const symbols[] = {
      "||", "&&", "|", "^", "&", "==",    "!=",    "<",           ">",
      "<=", ">=", "+", "-", "*", "/ 2 +", "% 3 -", "< 1 << 2 ==", "> 9 >> 1 !="};
  static const char *const operands[] = {"0", "1", "3", "010", "0x1F", "SUM", "(SUM)", "!2", "-2", "~1"};
  for (int trial = 0; trial < 200; trial++) {
    Text condition = {0};
    text_add(&condition, operands[random_below(COUNT_OF(operands))]);
    for (size_t count = random_below(5); count > 0; count--) {
      text_addf(&condition, " %s ", symbols[random_below(COUNT_OF(symbols))]);
      text_add(&condition, operands[random_below(COUNT_OF(operands))]);
    }
    char *text = string_format(
        "#define SUM 1 + 2\n#define SAME(x) x\n#if %s\n#define OURS 1\n#else\n#define OURS 0\n#endif\n"
        "#if !(SAME(%s)) == OURS\n#error they differ\n#endif\n" MAIN,
        condition.chars, condition.chars);
    assert_compiles(text, NULL);
    free(text);
    free(condition.chars);
  }
}

static void assert_uniforms(const char *text, const char *expected) {
  GlslSource *source = source_from(text);
  size_t count = 0;
  const GlslUniform *uniforms = glsl_uniforms(source, &count);
  Text list = {0};
  for (size_t index = 0; index < count; index++) {
    const GlslUniform *uniform = uniforms + index;
    text_addf(&list, "%d %s %s%s", uniform->line, uniform->type, uniform->name,
              uniform->is_array ? "[]" : "");
    for (int i = 0; i < uniform->default_count; i++) text_addf(&list, " %g", uniform->defaults[i]);
    if (uniform->has_range) text_addf(&list, " from %g to %g", uniform->minimum, uniform->maximum);
    text_add(&list, ";");
  }
  assert_string_equal(list.chars ? list.chars : "", expected);
  free(list.chars);
  glsl_free(source);
}

static void uniforms_carry_their_annotations(void **state) {
  (void)state;
  assert_uniforms("uniform float speed; // = 1.5 [0, 4]\r\n", "1 float speed 1.5 from 0 to 4;");
  assert_uniforms("uniform int a, b; // = -3; // both", "1 int a -3;1 int b -3;");
  assert_uniforms("uniform vec2 a /* = vec2(1, .5) */,\nb/* = vec2(2.0f) */;",
                  "1 vec2 a 1 0.5;2 vec2 b 2 2;");
  assert_uniforms("uniform bool a; // = true\nuniform bool b; /* = false */", "1 bool a 1;2 bool b 0;");
  assert_uniforms("layout(location = 2) uniform highp mat2 m; // = mat2(3)", "1 mat2 m 3 0 0 3;");
  assert_uniforms("uniform vec4 c; // = vec4(vec3(0.5), 1)", "1 vec4 c 0.5 0.5 0.5 1;");
  assert_uniforms("uniform float w[N + 1], x; // [-1, 1]",
                  "1 float w[] from -1 to 1;1 float x from -1 to 1;");
  assert_uniforms("uniform vec2 a = vec2(1, 2), b = vec2(1) * k;", "1 vec2 a 1 2;1 vec2 b;");
  assert_uniforms("uniform float a; // = 2 * PI\nuniform float b;\n// = 1", "1 float a;2 float b;");
  assert_uniforms("uniform Block { float a; } b; // uniform float c;\n#if 0\nuniform float d;\n#endif", "");
}

static void mentions_ignore_comments_but_not_branches(void **state) {
  (void)state;
  GlslSource *source = source_from("// one\n#ifdef two\nthree\n#endif\nfo\\\nur");
  assert_false(glsl_mentions(source, "one") || glsl_mentions(source, "fo") || glsl_mentions(source, "GL_ES"));
  assert_true(glsl_mentions(source, "two") && glsl_mentions(source, "three") &&
              glsl_mentions(source, "four"));
  glsl_free(source);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(includes_are_searched_in_order_and_read_once),
      cmocka_unit_test(the_library_is_reached_by_its_folder),
      cmocka_unit_test(includes_follow_conditions),
      cmocka_unit_test(only_unguarded_cycles_are_refused),
      cmocka_unit_test(limits_are_enforced),
      cmocka_unit_test(creating_a_missing_include_is_noticed),
      cmocka_unit_test(faults_name_the_users_place),
      cmocka_unit_test(other_drivers_logs_are_understood),
      cmocka_unit_test(lines_survive_clutter),
      cmocka_unit_test(conditions_agree_with_the_driver),
      cmocka_unit_test(uniforms_carry_their_annotations),
      cmocka_unit_test(mentions_ignore_comments_but_not_branches),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
