// OBJ and MTL as exporters write them, against values worked out by hand.
#include "base/log.h"
#include "base/path.h"
#include "formats/model/model_data.h"
#include "obj_scratch.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#define SQUARE "v 0 0 0\nv 1.5 0 0\nv 1.5 2.5 0\nv 0 2.5 0\n"
// Faces 1 2 3 and 2 1 4 meet at a right angle, with normals +z and +y; 2 1 5 is tilted 37 degrees from +z.
#define FOLD "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 0 -4 3\n"

static ModelData model;
static Watch watch;
static Error error;
static Blob warnings;

static void save(const char *name, const char *text) {
  assert_true(file_write(scratch_path(name), text, strlen(text), &error));
}

static int reset(void **state) {
  (void)state;
  model_data_free(&model);
  watch_free(&watch);
  log_forget_warnings();
  free(warnings.bytes);
  warnings = (Blob){0};
  return 0;
}

static bool try_file(const char *path) {
  reset(NULL);
  char *own_path = string_copy(path);
  int terminal = dup(STDERR_FILENO), capture = creat(scratch_path("warnings"), 0600);
  dup2(capture, STDERR_FILENO);
  bool loaded = model_data_load(&model, own_path, &watch, &error);
  dup2(terminal, STDERR_FILENO);
  close(terminal);
  close(capture);
  free(own_path);
  assert_true(file_read(scratch_path("warnings"), 1 << 20, &warnings, &error));
  return loaded;
}

static bool try_text(const char *text) {
  save("model.OBJ", text);
  return try_file(scratch_path("model.OBJ"));
}

static void load(const char *text) {
  if (!try_text(text)) fail_msg("%d: %s", error.line, error.message);
}

static void load_with_material(const char *properties) {
  char *text = string_format("newmtl m\n%s", properties);
  save("m.mtl", text);
  free(text);
  load("mtllib m.mtl\nusemtl m\n" SQUARE "vt 0.5 0.25\nf 1/1 2/1 3/1\n");
}

static void assert_near(const float *actual, const float *expected, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!(fabsf(actual[i] - expected[i]) < 1e-5F))
      fail_msg("item %zu is %g, not %g", i, actual[i], expected[i]);
}

#define ASSERT_NEAR(actual, ...)                                                                             \
  assert_near(actual, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float))

static const float *at_corner(const float *values, size_t width, size_t corner) {
  return values + width * model.indices[corner];
}

static float area(void) {
  float sum = 0;
  for (size_t i = 0; i < model.index_count; i += 3) {
    float u[3], v[3];
    for (int k = 0; k < 3; k++) {
      u[k] = at_corner(model.positions, 3, i + 1)[k] - at_corner(model.positions, 3, i)[k];
      v[k] = at_corner(model.positions, 3, i + 2)[k] - at_corner(model.positions, 3, i)[k];
    }
    sum +=
        hypotf(hypotf(u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2]), u[0] * v[1] - u[1] * v[0]) / 2;
  }
  return sum;
}

TEST(every_spelling_gives_the_same_square) {
  const char *spellings[] = {
      SQUARE "f 1 2 3 4",
      "\xEF\xBB\xBF" SQUARE "f -4 -3 -2 -1\nv 9 9 9\n",
      "f 1 2 3 4\n" SQUARE,
      "# C:\\models\\\n" SQUARE "o a b\ng\nf 1 2 \\ \r\n 3\\\n4 # front\\\n",
      "v 0 0 0\r\nv 1.5 0 0\r\nv 1.5 2.5 0\r\nv 0 2.5 0\r\n\r\nf 1 2 3 4\r\n\x1A",
      "v 0 0 0\rv 1.5 0 0\rv 1.5 2.5 0\rv 0 2.5 0\rf 1 2 3 4\r",
      " v\t-0 +0 0. 1\n\tv .15e1 0 0# c\nv 15E-1 2.500000000000000000000001 0\nv 0 02.5 .0\nf 1// 2/ 3/0/0 "
      "+4",
  };
  for (size_t i = 0; i < COUNT_OF(spellings); i++) {
    load(spellings[i]);
    assert_int_equal(model.vertex_count, 4);
    assert_int_equal(model.index_count, 6);
    ASSERT_NEAR(model.positions, 0, 0, 0, 1.5, 0, 0, 1.5, 2.5, 0, 0, 2.5, 0);
    ASSERT_NEAR(model.normals, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    assert_true(!model.uvs && !model.colors && !warnings.size);
  }
}

TEST(numbers_agree_with_strtof) {
  unsigned short seed[3] = {4, 5, 6};
  Text text = {0};
  float expected[900];
  for (int i = 0; i < 900; i++) {
    char *number = string_format("%.*f", i % 22, (erand48(seed) - 0.5) * pow(10, i % 13 - 4));
    expected[i] = strtof(number, NULL);
    text_addf(&text, "%s %s%s", i % 3 ? "" : "\nv", number, i % 9 == 8 ? "\nf -3 -2 -1" : "");
    free(number);
  }
  load(text.chars);
  free(text.chars);
  assert_memory_equal(model.positions, expected, sizeof expected);
}

TEST(concave_faces_keep_their_area_in_any_plane) {
  load("v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 1 2 3 4 5 6");
  assert_float_equal(area(), 3, 1e-6);
  load("v 0 2 0\nv 0 2 1\nv 0 1 1\nv 0 1 2\nv 0 0 2\nv 0 0 0\nf 1 2 3 4 5 6");
  assert_float_equal(area(), 3, 1e-6);
  load("v 0 7 0\nv 2 7 1\nv 4 7 0\nv 2 7 5\nf 1 2 3 4");
  assert_float_equal(area(), 8, 1e-6);
  ASSERT_NEAR(model.normals, 0, -1, 0);
}

TEST(corners_index_each_attribute_apart) {
  load(SQUARE "vt 0.25\nvt 0.5 0.75 0\nvn 0 3 4\nf 1/2/1 2/1/1 3/-1/-1\nf 1/1/1 3/2/1 4//1");
  assert_int_equal(model.vertex_count, 5);
  ASSERT_NEAR(model.uvs, 0.5, 0.75, 0.25, 0, 0.5, 0.75, 0.25, 0, 0, 0);
  ASSERT_NEAR(model.normals, 0, 0.6, 0.8);
}

TEST(vertex_colours_may_be_rgb_rgba_or_bytes) {
  load("v 0 0 0\nv 1 0 0 0.2 0.4 0.6\nv 0 1 0 0.1 0.3 0.5 0.7\nv 1 1 0\nf 1 2 4 3");
  ASSERT_NEAR(model.colors, 1, 1, 1, 1, 0.2, 0.4, 0.6, 1, 1, 1, 1, 1, 0.1, 0.3, 0.5, 0.7);
  load("v 0 0 0 51 102 0\nv 1 0 0 1 0 255\nv 0 1 0\nf 1 2 3");
  ASSERT_NEAR(model.colors, 0.2, 0.4, 0, 1, 1 / 255.0, 0, 1, 1, 1, 1, 1, 1);
}

TEST(missing_normals_follow_smoothing_groups_or_else_the_angle) {
  load(FOLD "s 1\nf 1 2 3\nf 2 1 4");
  ASSERT_NEAR(model.normals, 0, M_SQRT1_2, M_SQRT1_2);
  load(FOLD "s 1\nf 1 2 3\ns 2\nf 2 1 5");
  ASSERT_NEAR(model.normals, 0, 0, 1);
  load(FOLD "s off\nf 1 2 3\nf 2 1 5");
  ASSERT_NEAR(at_corner(model.normals, 3, 4), 0, 0.6, 0.8);
  load(FOLD "f 1 2 3\nf 2 1 4");
  ASSERT_NEAR(at_corner(model.normals, 3, 4), 0, 1, 0);
  load(FOLD "f 1 2 3\nf 2 1 5");
  ASSERT_NEAR(model.normals, 0, 1 / sqrt(10), 3 / sqrt(10));
}

TEST(smoothing_crosses_texture_seams) {
  load(FOLD "vt 0 0\nvt 1 1\ns 1\nf 1/1 2/1 3/1\nf 2/2 1/2 4/2");
  assert_int_equal(model.vertex_count, 6);
  ASSERT_NEAR(at_corner(model.normals, 3, 4), 0, M_SQRT1_2, M_SQRT1_2);
}

TEST(useless_normals_are_replaced) {
  load(SQUARE "vn 0 0 0\nvn nan nan nan\nvn -1.#IND00 1.#QNAN 0\nvn 1 0 0\nf 1//1 2//2 3//3 4//4");
  ASSERT_NEAR(model.normals, 0, 0, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0);
}

TEST(faces_are_grouped_by_material) {
  save("two parts.mtl",
       "\xEF\xBB\xBFnewmtl Material #1\r\n\tKd 0.1 0.2 0.3\r\nnewmtl Material #2\r\nKd .5\r\n");
  save("more.mtl", "newmtl old brass # the rim\nKd 0.7 0.6 0.2\nillum 2\n");
  load(SQUARE "usemtl Material #1\nf 1 2 3\nusemtl Material #2\nf 1 2 4\nusemtl old brass\nf 2 3 4\n"
              "usemtl Material #1\nf 1 3 4\nmtllib Two Parts.MTL \"more.mtl\" # both\n");
  assert_string_equal(warnings.bytes, "");
  assert_int_equal(model.parts.count, 3);
  assert_memory_equal(model.parts.items, ((ModelPart[]){{0, 6, 0, 0}, {6, 3, 1, 0}, {9, 3, 2, 0}}),
                      3 * sizeof(ModelPart));
  assert_memory_equal(model.indices, ((uint32_t[]){0, 1, 2, 0, 2, 3, 0, 1, 3, 1, 2, 3}),
                      12 * sizeof(uint32_t));
  ASSERT_NEAR(model.materials.items[0].color, 0.1, 0.2, 0.3, 1);
  ASSERT_NEAR(model.materials.items[1].color, 0.5, 0.5, 0.5, 1);
  ASSERT_NEAR(model.materials.items[2].color, 0.7, 0.6, 0.2, 1);
}

TEST(opacity_comes_from_d_or_else_tr) {
  const struct {
    const char *text;
    float alpha;
  } cases[] = {
      {"d 0.25", 0.25F}, {"Tr 0.25", 0.75F}, {"d 0.4\nTr 0.4", 0.4F}, {"Tr 1", 1}, {"d -halo .5", 0.5F}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    load_with_material(cases[i].text);
    ASSERT_NEAR(model.materials.items[0].color, 1, 1, 1, cases[i].alpha);
  }
}

TEST(textures_are_found_however_they_are_named) {
  assert_int_equal(mkdir(scratch_path("maps"), 0700), 0);
  save("maps/2 oak #1.png", "picture");
  const char *lines[] = {
      "map_Kd .\\Maps\\\\2 Oak #1.PNG \r\n",
      "Kd 0 0 0\nmap_kd \"maps/2 oak #1.png\"",
      "map_Kd C:\\Users\\me\\maps\\2 oak #1.png",
      "map_Kd -bm 0.5 -clamp on -mm 0 1 -t 0 -s 2 4 1 -o 0.5 -1 maps/2 oak #1.png",
  };
  for (size_t i = 0; i < COUNT_OF(lines); i++) {
    load_with_material(lines[i]);
    assert_string_equal(warnings.bytes, "");
    assert_string_equal(model.images.items[model.materials.items[0].images[MAP_COLOR] - 1].path,
                        scratch_path("maps/2 oak #1.png"));
    ASSERT_NEAR(model.materials.items[0].color, 1, 1, 1, 1);
  }
  ASSERT_NEAR(model.uvs, 1.5, 0);
}

// Where a file system grants no lease, a save counts when it is seen twice.
static bool sees_a_save(void) {
  for (int look = 0; look < 2; look++)
    if (watch_changed(&watch)) return true;
  return false;
}

TEST(what_is_missing_is_a_warning_and_is_watched) {
  const char *text = "\nmtllib late.mtl\nusemtl m\n" SQUARE "f 1 2 3\nusemtl other\n";
  load(text);
  assert_contains(warnings.bytes, "model.OBJ:2: warning: cannot find the material file 'late.mtl'");
  assert_false(sees_a_save());
  save("late.mtl", "newmtl m\n\nmap_Kd D:\\art\\late.png\n");
  assert_true(sees_a_save());
  load(text);
  assert_contains(warnings.bytes, "late.mtl:3: warning: cannot find the texture 'D:\\art\\late.png'");
  assert_contains(warnings.bytes, "model.OBJ:9: warning: no material file defines 'other'");
  assert_int_equal(model.materials.items[0].images[MAP_COLOR], 0);
  assert_false(sees_a_save());
  save("late.png", "picture");
  assert_true(sees_a_save());
}

TEST(mistakes_name_their_line) {
  const struct {
    const char *text, *cause;
    int line;
  } cases[] = {
      {SQUARE "f 1 2 \\\n3\nf 1 2 5", "'5' is out of range: the file has 4", 7},
      {SQUARE "f 1 2 -5\nv 0 0 0", "4 before this line", 5},
      {SQUARE "f 1 2 18446744073709551617", "out of range", 5},
      {SQUARE "f 0 1 2", "counts from 1", 5},
      {SQUARE "f 1/1 2/1 3/1", "texture coordinate index", 5},
      {SQUARE "f 1//1 2//1 3//1", "normal index", 5},
      {SQUARE "f 1 2", "at least 3 corners", 5},
      {SQUARE "f 1 2 3x", "not '3x'", 5},
      {"\nv 1 2", "needs 3 numbers, but has 2", 2},
      {"v 1,5 2 3", "decimal point", 1},
      {"v 1 2 1e99", "not a finite number", 1},
      {"v1 2 3", "not 'v1'", 1},
      {"\xFF\xFEv", "UTF-16", 0},
      {SQUARE "l 1 2", "no faces", 0},
      {"", "no faces", 0},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_false(try_text(cases[i].text));
    assert_contains(error.message, cases[i].cause);
    assert_int_equal(error.line, cases[i].line);
    assert_string_equal(path_name(error.file), "model.OBJ");
    assert_true(!model.positions && !model.materials.count);
  }
  save("bad.mtl", "newmtl m\nKd red\n");
  assert_false(try_text("mtllib bad.mtl\n" SQUARE "f 1 2 3"));
  assert_string_equal(path_name(error.file), "bad.mtl");
  assert_int_equal(error.line, 2);
}

TEST(other_formats_and_huge_files_are_refused) {
  assert_false(try_file("ship.blend"));
  assert_contains(error.message, "'.blend'");
  save("huge.obj", "");
  assert_int_equal(truncate(scratch_path("huge.obj"), MODEL_MAX_FILE_BYTES + 1), 0);
  assert_false(try_file(scratch_path("huge.obj")));
  assert_contains(error.message, "too large");
}

TEST(a_cut_file_gives_an_error_or_whole_faces) {
  const char *text = SQUARE "vt 0 1\nvn 0 0 1\nf 1/1/1 2/1/1 \\\n-2/1/1\n";
  for (size_t length = 0; length <= strlen(text); length++) {
    char *cut = string_slice(text, length);
    assert_int_equal(try_text(cut), strstr(cut, "-2") != NULL);
    if (model.index_count) assert_float_equal(area(), 1.875, 1e-6);
    free(cut);
  }
}

static void assert_bounds(const char *name, const double *expected) {
  double largest = 0;
  for (int i = 0; i < 6; i++) largest = fmax(largest, fabs(expected[i]));
  for (int axis = 0; axis < 3; axis++) {
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < model.vertex_count; i++) {
      low = fmin(low, model.positions[3 * i + axis]);
      high = fmax(high, model.positions[3 * i + axis]);
    }
    if (fmax(fabs(low - expected[axis]), fabs(high - expected[3 + axis])) > 1e-4 * largest)
      fail_msg("%s spans %g to %g on axis %d", name, low, high, axis);
  }
}

TEST(public_models_match_their_table) {
  FILE *table = fopen("../shared/data/models/expected.tsv", "r");
  if (!table) {
    skip();
    return;
  }
  char name[256];
  for (double expected[7]; read_row(table, name, expected, 7);) {
    if (!path_has_extension(name, "obj")) continue;
    char *path = path_join("../shared/data/models", name);
    if (!try_file(path)) fail_msg("%s:%d: %s", error.file, error.line, error.message);
    free(path);
    assert_int_equal(model.index_count, 3 * expected[0]);
    assert_bounds(name, expected + 1);
  }
  fclose(table);
}

static int clean_up(void **state) { return reset(state) | remove_scratch(state); }

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_spelling_gives_the_same_square),
      cmocka_unit_test(numbers_agree_with_strtof),
      cmocka_unit_test(concave_faces_keep_their_area_in_any_plane),
      cmocka_unit_test(corners_index_each_attribute_apart),
      cmocka_unit_test(vertex_colours_may_be_rgb_rgba_or_bytes),
      cmocka_unit_test(missing_normals_follow_smoothing_groups_or_else_the_angle),
      cmocka_unit_test(smoothing_crosses_texture_seams),
      cmocka_unit_test(useless_normals_are_replaced),
      cmocka_unit_test(faces_are_grouped_by_material),
      cmocka_unit_test(opacity_comes_from_d_or_else_tr),
      cmocka_unit_test(textures_are_found_however_they_are_named),
      cmocka_unit_test(what_is_missing_is_a_warning_and_is_watched),
      cmocka_unit_test(mistakes_name_their_line),
      cmocka_unit_test(other_formats_and_huge_files_are_refused),
      cmocka_unit_test(a_cut_file_gives_an_error_or_whole_faces),
      cmocka_unit_test(public_models_match_their_table),
  };
  return cmocka_run_group_tests(tests, make_scratch, clean_up);
}
