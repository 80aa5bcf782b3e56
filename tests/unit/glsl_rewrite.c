// Rewritten shaders satisfy glslangValidator, and draw what the originals mean.
#include "glsl_support.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define COLOUR "vec4(0.2, 0.4, 0.6, 0.5)"
#define OLD_MAIN "void main() { gl_FragColor = " COLOUR "; }"
#define NEW_MAIN "out vec4 colour; void main() { colour = " COLOUR "; }"

// Each draws COLOUR at the middle of the target. A NULL vertex shader is VERTEX_SHADER.
typedef struct {
  const char *name, *fragment, *vertex;
} Trap;

static const Trap TRAPS[] = {
    {"marks and spaces", "\xEF\xBB\xBF#version 330\r\nout\xC2\xA0vec4 c;\rvoid main() { c = " COLOUR "; }",
     NULL},
    {"late directives",
     "float f;\n#version 330\n#extension GL_OES_standard_derivatives : require\n"
     "#extension GL_ARB_gpu_shader5 : enable\n" NEW_MAIN,
     NULL},
    {"browser macros",
     "#if defined(GL_ES) && GL_FRAGMENT_PRECISION_HIGH\nprecision lowp float; precision mediump sampler2D;\n"
     "#ifdef GL_OES_standard_derivatives\nvarying mediump vec2 v_uv;\n"
     "void main() { gl_FragColor = " COLOUR " + fwidth(v_uv.x) * 0.0; }\n#endif\n#endif",
     NULL},
    {"portable preamble",
     "#version 120\n#ifndef GL_ES\n#define lowp\n#define mediump\n#endif\n#if __VERSION__ >= 130\nout vec4 "
     "c;\n"
     "#else\n#define c gl_FragColor\n#endif\nvoid main() { lowp vec4 v = " COLOUR "; c = v; }",
     NULL},
    {"300 es", "#version 300 es\nprecision highp float; in vec2 v_uv;\n" NEW_MAIN, NULL},
    {"430 with locations",
     "#version 430\nlayout(location = 3) in vec2 v_uv; layout(location = 1) out vec4 other;\n"
     "layout(location = 0) out vec4 c; void main() { other = vec4(1); c = " COLOUR " * v_uv.x * 2.0; }",
     NULL},
    {"modern vertex, old fragment", OLD_MAIN,
     "#version 410 core\nin vec4 a_position; void main() { gl_Position = a_position; }"},
    {"fixed pipeline", "#version 110\nvoid main() { gl_FragColor = gl_Color + gl_TexCoord[1]; }",
     "#version 110\nvoid main() { gl_FrontColor = " COLOUR " * 0.5; gl_TexCoord[1] = gl_FrontColor;\n"
     "gl_Position = gl_Vertex + ftransform() + gl_ModelViewMatrix * gl_MultiTexCoord0; }"},
    {"draw buffers",
     "#extension GL_EXT_draw_buffers : require\nvoid main() { gl_FragData[2] = vec4(1); gl_FragData[0] "
     "= " COLOUR "; }",
     NULL},
    {"a sampler named texture",
     "uniform sampler2D texture; uniform samplerCube sky; void main() { gl_FragColor = " COLOUR
     " + 0.0 * (texture2D(texture, v_uv) + texture2DLodEXT(texture, v_uv, 0.0) + textureCube(sky, vec3(1))); "
     "}",
     NULL},
    {"reserved names",
     "#version 430\nvarying vec4 sample; struct S { float filter, input; }; layout(std430) buffer B { float "
     "x; };\n"
     "float smooth(float flat) { return flat; }\n"
     "void main() { S buffer = S(1.0, 0.0); gl_FragColor = sample * smooth(buffer.filter); }",
     "varying vec4 sample; void main() { sample = " COLOUR "; gl_Position = a_position; }"},
    {"overloads",
     "#define IN(type) const in type\nvec2 pow(vec2 a, float b) { return pow(a, vec2(b)); }\n"
     "const float ONE = pow(1.0, 2.0); float round(float x) { return 0.6; }\n"
     "mat2 inverse(IN(mat2) m) { return m; } float noise1(vec2 p) { return 0.5; }\n"
     "void main() { gl_FragColor = vec4(pow(vec2(0.04, 0.16), 0.5), round(9.0), noise1(vec2(1))) * ONE; }",
     NULL},
    {"continuations", "#define C \\\r\n " COLOUR "\nvoid ma\\\nin() { // \\\n gone\n gl_FragColor = C; }",
     NULL},
    {"packing",
     "#version 300 es\nout vec4 c; void main() { c = vec4(0.2, 0.4, 0.6, "
     "unpackHalf2x16(packHalf2x16(vec2(0.5))).x); }",
     NULL},
    {"unset variables",
     "#define V vec4\nstruct In { V v[2]; }; struct Out { In a; bool b; }; V global, table[3];\n"
     "void set(out V v, out Out o) { v += " COLOUR "; }\n"
     "void main() { V a, b = a, list[2]; Out o; set(a, o); for (int i; i < 2; i++) a += list[i] + o.a.v[i];\n"
     "gl_FragColor += a + b + global + table[2]; }",
     NULL},
    {"early return", "out vec4 c; void main() { c = " COLOUR "; if (v_uv.x > 0.0) return; c = vec4(1); }",
     NULL},
    {"main in branches",
     "#if 2 * 3 < 5\nout vec3 c; void main() {\n#else\nout vec4 c;\n#ifdef GL_ARB_gpu_shader5\nvoid main() "
     "{\n"
     "#else\nvoid main(void) {\n#endif\n#endif\nc = " COLOUR "; }",
     NULL},
    {"swizzles as macros",
     "#define a 0.5\n#define rgb 0.2, 0.4, 0.6\nvoid main() { gl_FragColor = vec4(rgb, a); }", NULL},
    {"a macro named like a swizzle",
     "#define z(v) v\nvoid main() { gl_FragColor = z(" COLOUR ") * abs(vec3(1).z);\n#undef z\n}", NULL},
    {"a declared gl_FragColor", "#version 330\nout vec4 gl_FragColor;\n" OLD_MAIN, NULL},
    {"statements as macros",
     "#define ONCE for (int i = 0; i < 1; i++)\nvoid main() { ONCE switch (1) { default: break; }\n"
     "ONCE gl_FragColor += " COLOUR "; }",
     NULL},
    {"undeclared built-ins",
     "void main() { gl_FragColor = v_color + (u_color + texture2D(u_texture, v_uv + u_mouse + u_resolution)) "
     "*\n"
     "(u_time + u_delta + float(u_frame) + v_normal.x + v_position.x); }",
     "void main() { v_color = " COLOUR
     " + a_color * 0.0; v_uv = a_uv; v_normal = u_normal_matrix * a_normal;\n"
     "v_position = (u_mvp * u_projection * u_view * u_model)[0].xyz; gl_Position = a_position; }"},
    {"built-ins declared by macros",
     "#define U(type, name) uniform type name;\n#define MOUSE uniform vec4 u_mouse;\n#define u_delta 0.0\n"
     "U(float, u_time) MOUSE uniform float other, u_frame;\n"
     "void main() { gl_FragColor = " COLOUR " + u_mouse + u_time + u_delta + u_frame; }",
     NULL},
};

static bool validator_accepts(const char *vertex, const char *fragment, const char *compute) {
  char *arguments[5] = {"glslangValidator", "-l"}, **next = arguments + 2;
  if (vertex) *next++ = (char *)save("out.vert", vertex);
  if (fragment) *next++ = (char *)save("out.frag", fragment);
  if (compute) *next = (char *)save("out.comp", compute);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, in_scratch("log"), O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  pid_t child = 0;
  int status = 0;
  assert_int_equal(posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ), 0);
  posix_spawn_file_actions_destroy(&actions);
  assert_int_equal(waitpid(child, &status, 0), child);
  return status == 0;
}

// A version number of 0 asks for the first that glsl_versions gives.
static void assert_valid(const char *vertex, const char *fragment, const char *compute, GlslVersion version) {
  GlslSource *stages[GLSL_STAGES] = {source_from(vertex), source_from(fragment), source_from(compute)};
  GlslVersion versions[GLSL_MAX_VERSIONS];
  char *texts[GLSL_STAGES];
  glsl_versions(stages, 460, versions);
  glsl_emit(stages, version.number ? version : versions[0], GLSL_AS_BROWSERS | GLSL_HIDE_ZERO_DIVISORS,
            (GlslInjections){0}, texts);
  if (!validator_accepts(texts[0], texts[1], texts[2])) {
    Blob log;
    Error error;
    assert_true(file_read(in_scratch("log"), 1 << 20, &log, &error));
    fail_msg("%s\n%s", log.bytes, texts[compute ? GLSL_COMPUTE : GLSL_FRAGMENT]);
  }
  for (int stage = 0; stage < 3; stage++) {
    free(texts[stage]);
    glsl_free(stages[stage]);
  }
}

static void traps_satisfy_the_validator(void **state) {
  (void)state;
  assert_false(validator_accepts(NULL, "#version 330 core\nfloat filter; void main() {}", NULL));
  for (const Trap *trap = TRAPS; trap < TRAPS + COUNT_OF(TRAPS); trap++)
    assert_valid(trap->vertex ? trap->vertex : VERTEX_SHADER, trap->fragment, NULL, (GlslVersion){0});
}

static void fallback_versions_and_compute_satisfy_the_validator(void **state) {
  (void)state;
  const char *old = "precision mediump float; uniform sampler2D texture; float round(float x) { return x; }\n"
                    "void main() { float sample, list[2]; gl_FragColor = texture2D(texture, dFdx(v_uv)); }";
  const GlslVersion versions[] = {{100, true}, {300, true}, {460, false}};
  for (size_t i = 0; i < COUNT_OF(versions); i++) assert_valid(VERTEX_SHADER, old, NULL, versions[i]);
  assert_valid(VERTEX_SHADER, "#version 300 es\nuniform lowp sampler3D volume;\n" NEW_MAIN, NULL,
               versions[1]);
  assert_valid(
      NULL, NULL,
      "layout(local_size_x = 8) in; shared float cache[8]; layout(std430) buffer B { float v[]; } b;\n"
      "void main() { float sum; cache[0] = u_time; b.v[0] = sum + cache[1]; }",
      (GlslVersion){0});
}

static void assert_draws(const Trap *trap, GLuint program, bool premultiply, const float expected[4]) {
  GLint flag = glGetUniformLocation(program, GLSL_PREMULTIPLY_UNIFORM);
  if (flag < 0) fail_msg("%s: no premultiply uniform", trap->name);
  glUniform1i(flag, premultiply);
  glClear(GL_COLOR_BUFFER_BIT);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  float pixel[4];
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, pixel);
  for (int i = 0; i < 4; i++)
    if (!(pixel[i] > expected[i] - 0.001F && pixel[i] < expected[i] + 0.001F))
      fail_msg("%s: channel %d is %g", trap->name, i, pixel[i]);
}

static void bind_triangle_and_target(void) {
  static const float corners[] = {-1, -1, 3, -1, -1, 3};
  GLuint array = 0, buffer = 0, storage = 0, target = 0;
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
  glEnableVertexAttribArray(0);
  glGenRenderbuffers(1, &storage);
  glBindRenderbuffer(GL_RENDERBUFFER, storage);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, 1, 1);
  glGenFramebuffers(1, &target);
  glBindFramebuffer(GL_FRAMEBUFFER, target);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage);
  glViewport(0, 0, 1, 1);
}

static void traps_draw_their_colour(void **state) {
  (void)state;
  bind_triangle_and_target();
  for (const Trap *trap = TRAPS; trap < TRAPS + COUNT_OF(TRAPS); trap++) {
    Error error = {0};
    GLuint program = link_sources(source_from(trap->vertex ? trap->vertex : VERTEX_SHADER),
                                  source_from(trap->fragment), &error);
    if (!program) fail_msg("%s: line %d: %s", trap->name, error.line, error.message);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "sky"), 1); // samplers of two kinds cannot share a unit
    assert_draws(trap, program, false, (float[]){0.2F, 0.4F, 0.6F, 0.5F});
    assert_draws(trap, program, true, (float[]){0.1F, 0.2F, 0.3F, 0.5F});
    glDeleteProgram(program);
  }
}

static char *emit_fragment(const char *text) {
  GlslSource *stages[GLSL_STAGES] = {NULL, source_from(text)};
  char *texts[GLSL_STAGES];
  glsl_emit(stages, (GlslVersion){330, false}, GLSL_AS_BROWSERS | GLSL_HIDE_ZERO_DIVISORS,
            (GlslInjections){0}, texts);
  glsl_free(stages[GLSL_FRAGMENT]);
  return texts[GLSL_FRAGMENT];
}

// A driver may happen to zero them too, so the picture alone proves little.
static void unset_variables_get_initialisers(void **state) {
  (void)state;
  char *text = emit_fragment("struct S { int n; }; uniform float u; vec2 g; out vec3 c;\n"
                             "void f(out mat2 m, inout int k) {} void main() { S s; bool b, list[2]; }");
  const char *parts[] = {"float u;",         "g =/**/ vec2(0);", "{ m =/**/ mat2(0);}", "s.n =/**/ int(0);",
                         "b =/**/ bool(0),", "] =/**/ bool(0);", "c =/**/ vec3(0);"};
  for (size_t i = 0; i < COUNT_OF(parts); i++) assert_contains(text, parts[i]);
  free(text);
}

static void premultiplying_is_left_out_when_in_doubt(void **state) {
  (void)state;
  const char *shaders[] = {
      "out uvec4 c; void main() {}", "layout(location = 1) out vec4 c; void main() {}",
      "#ifdef GL_ARB_gpu_shader5\nout vec4 c;\n#else\nout vec3 c;\n#endif\nvoid main() {}"};
  for (size_t i = 0; i < COUNT_OF(shaders); i++) {
    char *text = emit_fragment(shaders[i]);
    assert_null(strstr(text, GLSL_PREMULTIPLY_UNIFORM));
    free(text);
    assert_valid(VERTEX_SHADER, shaders[i], NULL, (GlslVersion){0});
  }
}

static void renamed_uniforms_keep_their_names(void **state) {
  (void)state;
  Error error;
  GLuint program = link_sources(source_from(VERTEX_SHADER),
                                source_from("struct S { vec4 filter; }; uniform S sample[1];\n"
                                            "void main() { gl_FragColor = sample[0].filter; }"),
                                &error);
  int matches = 0;
  for (GLuint i = 0; i < 2; i++) {
    char reported[128] = "";
    glGetActiveUniformName(program, i, sizeof reported, NULL, reported);
    char *name = glsl_user_name(reported);
    matches += strcmp(name, "sample[0].filter") == 0;
    free(name);
  }
  assert_int_equal(matches, 1);
  glDeleteProgram(program);
}

static void assert_versions(const char *vertex, const char *fragment, const char *compute,
                            const char *expected) {
  GlslSource *stages[GLSL_STAGES] = {source_from(vertex), source_from(fragment), source_from(compute)};
  GlslVersion versions[GLSL_MAX_VERSIONS];
  Text list = {0};
  for (int i = 0, count = glsl_versions(stages, 450, versions); i < count; i++)
    text_addf(&list, "%s%d%s", i ? " " : "", versions[i].number, versions[i].es ? "es" : "");
  assert_string_equal(list.chars, expected);
  free(list.chars);
  for (int stage = 0; stage < 3; stage++) glsl_free(stages[stage]);
}

static void versions_come_best_first(void **state) {
  (void)state;
  assert_versions("", "", NULL, "330 100es 450");
  assert_versions("#version 120", "#version 100", NULL, "330 100es 450");
  assert_versions("", "#version 300 es", NULL, "330 300es 450");
  assert_versions("#version 400", "#version 150", NULL, "400 330 450");
  assert_versions("", "#version 460 core", NULL, "450 330");
  assert_versions(NULL, NULL, "", "430 450");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(traps_satisfy_the_validator),
      cmocka_unit_test(fallback_versions_and_compute_satisfy_the_validator),
      cmocka_unit_test(traps_draw_their_colour),
      cmocka_unit_test(unset_variables_get_initialisers),
      cmocka_unit_test(premultiplying_is_left_out_when_in_doubt),
      cmocka_unit_test(renamed_uniforms_keep_their_names),
      cmocka_unit_test(versions_come_best_first),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
