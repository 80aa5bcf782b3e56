// Seeded properties of base/matrix.h, with GLU and OpenGL's own matrix stack as the oracle.
#include "base/matrix.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glu.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { TRIALS = 2000 };

static EGLDisplay display;
static EGLContext context;
static unsigned short seed[3];
static Error error;

static int open_context(void **state) {
  (void)state;
  display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return -1;
  // With no version asked for, the context has the fixed-function matrix stack.
  context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
  return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) ? 0 : -1;
}

static int close_context(void **state) {
  (void)state;
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  return eglDestroyContext(display, context) && eglTerminate(display) ? 0 : -1;
}

static int reseed(void **state) {
  (void)state;
  memcpy(seed, (unsigned short[]){19, 92, 630}, sizeof seed);
  return 0;
}

static double between(double least, double most) { return least + (most - least) * erand48(seed); }

static void fill_point(double point[3], double reach) {
  for (int i = 0; i < 3; i++) point[i] = between(-reach, reach);
}

static Matrix random_matrix(void) {
  Matrix matrix;
  for (int i = 0; i < 16; i++) matrix.m[i] = (float)between(-2, 2);
  return matrix;
}

static Matrix random_placement(void) {
  Matrix matrix;
  double v[3];
  glLoadIdentity();
  fill_point(v, 5);
  glTranslated(v[0], v[1], v[2] - 20);
  fill_point(v, 1);
  glRotated(between(0, 360), v[0], v[1], v[2]);
  for (int i = 0; i < 3; i++) v[i] = between(0.5, 2) * (between(0, 1) < 0.2 ? -1 : 1);
  glScaled(v[0], v[1], v[2]);
  glGetFloatv(GL_MODELVIEW_MATRIX, matrix.m);
  return matrix;
}

// Left, right, bottom, top, near and far, with each pair in either order.
static void fill_planes(double planes[6]) {
  for (int i = 0; i < 6; i += 2) {
    int swapped = between(0, 1) < 0.3;
    planes[i + swapped] = i == 4 ? between(0.1, 5) : between(-10, 10);
    planes[i + !swapped] = planes[i + swapped] + between(1, 100);
  }
}

static void assert_near(double actual, double expected, double tolerance) {
  if (!(fabs(actual - expected) <= tolerance * (1 + fabs(expected))))
    fail_msg("got %.12g, expected %.12g", actual, expected);
}

static void assert_matches_opengl(const Matrix *matrix, double tolerance) {
  float expected[16];
  glGetFloatv(GL_MODELVIEW_MATRIX, expected);
  assert_int_equal(glGetError(), GL_NO_ERROR);
  for (int i = 0; i < 16; i++) assert_near(matrix->m[i], expected[i], tolerance);
}

static void apply_random_transform(Matrix *matrix) {
  double v[3], angle = between(-10, 10);
  fill_point(v, 2);
  switch ((int)between(0, 4)) {
  case 0:
    matrix_translate(matrix, (float)v[0], (float)v[1], (float)v[2]);
    glTranslated(v[0], v[1], v[2]);
    break;
  case 1:
    matrix_scale(matrix, (float)v[0], (float)v[1], (float)v[2]);
    glScaled(v[0], v[1], v[2]);
    break;
  case 2:
    matrix_rotate_z(matrix, angle);
    glRotated(angle * 180 / M_PI, 0, 0, 1);
    break;
  default:
    assert_true(matrix_rotate(matrix, angle, v, &error));
    glRotated(angle * 180 / M_PI, v[0], v[1], v[2]);
  }
}

static void transforms_match_opengl(void **state) {
  (void)state;
  for (int trial = 0; trial < TRIALS; trial++) {
    Matrix matrix = random_matrix();
    glLoadMatrixf(matrix.m);
    for (int step = 0; step < 3; step++) apply_random_transform(&matrix);
    assert_matches_opengl(&matrix, 2e-5);
  }
}

static void rotation_survives_extreme_axes_and_angles(void **state) {
  (void)state;
  glLoadIdentity();
  glRotated(30, 1, 2, 0);
  for (int power = -200; power <= 200; power += 100) {
    Matrix matrix = MATRIX_IDENTITY;
    double length = pow(10, power);
    assert_true(matrix_rotate(&matrix, M_PI / 6 + 2e6 * M_PI, (double[]){length, 2 * length, 0}, &error));
    assert_matches_opengl(&matrix, 1e-6);
  }
}

static void products_and_transposes_match_opengl_in_place(void **state) {
  (void)state;
  for (int trial = 0; trial < TRIALS; trial++) {
    Matrix left = random_matrix(), right = random_matrix(), *product = trial % 2 ? &left : &right;
    glLoadMatrixf(left.m);
    glMultTransposeMatrixf(right.m);
    matrix_transpose(&right, &right);
    matrix_multiply(product, &left, &right);
    assert_matches_opengl(product, 2e-6);
  }
}

static void perspective_matches_glu(void **state) {
  (void)state;
  for (int trial = 0; trial < TRIALS; trial++) {
    double degrees = between(1, 179), aspect = between(0.2, 5), planes[6];
    fill_planes(planes);
    Matrix matrix;
    assert_true(matrix_perspective(&matrix, degrees * M_PI / 180, aspect, planes[4], planes[5], &error));
    glLoadIdentity();
    gluPerspective(degrees, aspect, planes[4], planes[5]);
    assert_matches_opengl(&matrix, 2e-6);
  }
}

static void frustum_and_ortho_match_opengl(void **state) {
  (void)state;
  for (int trial = 0; trial < TRIALS; trial++) {
    double p[6];
    fill_planes(p);
    Matrix matrix;
    assert_true(matrix_frustum(&matrix, p, &error));
    glLoadIdentity();
    glFrustum(p[0], p[1], p[2], p[3], p[4], p[5]);
    assert_matches_opengl(&matrix, 2e-6);
    assert_true(matrix_ortho(&matrix, p, &error));
    glLoadIdentity();
    glOrtho(p[0], p[1], p[2], p[3], p[4], p[5]);
    assert_matches_opengl(&matrix, 2e-6);
    assert_true(matrix_ortho(&matrix, (double[]){p[0], p[1], p[2], p[3], -1, 1}, &error));
    glLoadIdentity();
    gluOrtho2D(p[0], p[1], p[2], p[3]);
    assert_matches_opengl(&matrix, 2e-6);
  }
}

static void look_at_matches_glu(void **state) {
  (void)state;
  for (int trial = 0; trial < TRIALS; trial++) {
    double eye[3], center[3], up[3];
    fill_point(eye, 10);
    fill_point(center, 10);
    fill_point(up, 3);
    Matrix matrix;
    assert_true(matrix_look_at(&matrix, eye, center, up, &error));
    glLoadIdentity();
    gluLookAt(eye[0], eye[1], eye[2], center[0], center[1], center[2], up[0], up[1], up[2]);
    // GLU takes its cross products in floats, which shows where up is near the line of sight.
    assert_matches_opengl(&matrix, 2e-4);
  }
}

static void project_and_unproject_match_glu(void **state) {
  (void)state;
  for (int trial = 0; trial < TRIALS; trial++) {
    Matrix modelview = random_placement(), projection;
    glLoadIdentity();
    gluPerspective(between(20, 120), 1.5, between(0.01, 1), 1000);
    glGetFloatv(GL_MODELVIEW_MATRIX, projection.m);
    double m[16], p[16], viewport[4], point[3], window[3], expected[3];
    int pixels[4];
    for (int i = 0; i < 16; i++) m[i] = modelview.m[i], p[i] = projection.m[i];
    for (int i = 0; i < 4; i++) viewport[i] = pixels[i] = (int)between(i < 2 ? -50 : 1, 2000);
    fill_point(point, 3);
    assert_true(matrix_project(window, point, &modelview, &projection, viewport));
    assert_true(gluProject(point[0], point[1], point[2], m, p, pixels, expected, expected + 1, expected + 2));
    for (int i = 0; i < 3; i++) assert_near(window[i], expected[i], 1e-9);
    assert_true(matrix_unproject(point, window, &modelview, &projection, viewport));
    assert_true(
        gluUnProject(window[0], window[1], window[2], m, p, pixels, expected, expected + 1, expected + 2));
    for (int i = 0; i < 3; i++) assert_near(point[i], expected[i], 1e-8);
  }
}

static void some_points_have_no_projection(void **state) {
  (void)state;
  Matrix lens, flat = MATRIX_IDENTITY;
  flat.m[10] = 0;
  double result[3], origin[3] = {0}, viewport[4] = {0, 0, 640, 480};
  assert_true(matrix_perspective(&lens, 1, 1, 1, 10, &error));
  assert_false(matrix_project(result, (double[]){1, 2, 0}, &MATRIX_IDENTITY, &lens, viewport));
  assert_false(matrix_project(result, (double[]){NAN, 0, -2}, &MATRIX_IDENTITY, &lens, viewport));
  assert_false(matrix_unproject(result, origin, &flat, &lens, viewport));
  assert_false(matrix_unproject(result, origin, &MATRIX_IDENTITY, &lens, (double[]){0, 0, 0, 0}));
}

static void an_inverse_undoes_its_matrix_at_any_scale(void **state) {
  (void)state;
  for (int trial = 0; trial < TRIALS; trial++) {
    Matrix matrix = random_matrix();
    float scale = powf(10, (float)between(-15, 15));
    // A dominant diagonal keeps the matrix well conditioned.
    for (int i = 0; i < 16; i++) matrix.m[i] = (matrix.m[i] + (i % 5 ? 0.0f : 9.0f)) * scale;
    glLoadMatrixf(matrix.m);
    assert_true(matrix_invert(&matrix, &matrix));
    glMultMatrixf(matrix.m);
    assert_matches_opengl(&MATRIX_IDENTITY, 1e-6);
  }
}

static void dependent_columns_have_no_inverse(void **state) {
  (void)state;
  for (int trial = 0; trial < TRIALS; trial++) {
    Matrix matrix = random_matrix(), inverse = MATRIX_IDENTITY;
    for (int row = 0; row < 4; row++) matrix.m[8 + row] = matrix.m[row] * 0.3f;
    assert_false(matrix_invert(&inverse, &matrix));
    assert_memory_equal(&inverse, &MATRIX_IDENTITY, sizeof inverse);
  }
}

static void the_normal_matrix_is_the_inverse_transpose(void **state) {
  (void)state;
  for (int trial = 0; trial < TRIALS; trial++) {
    Matrix matrix = random_placement();
    float normal[9];
    matrix_for_normals(normal, &matrix);
    for (int i = 0; i < 9; i++) {
      double sum = 0;
      for (int k = 0; k < 3; k++) sum += normal[i / 3 * 3 + k] * matrix.m[i % 3 * 4 + k];
      assert_near(sum, i % 4 == 0, 1e-6);
    }
  }
}

static void the_normal_matrix_stays_finite(void **state) {
  (void)state;
  static const float SCALES[][3] = {{0, 0, 0}, {NAN, 1, 1}, {INFINITY, 1, 1}, {1e-44f, 1, 1}, {2, 0, 3}};
  float normal[9];
  for (size_t i = 0; i < sizeof SCALES / sizeof *SCALES; i++) {
    Matrix matrix = MATRIX_IDENTITY;
    matrix_scale(&matrix, SCALES[i][0], SCALES[i][1], SCALES[i][2]);
    matrix_for_normals(normal, &matrix);
    for (int k = 0; k < 9; k++) assert_true(isfinite(normal[k]));
  }
  // The last is flattened along y, so it faces that way.
  for (int k = 0; k < 9; k++) assert_near(normal[k], k == 4, 0);
}

static void assert_refused(bool succeeded, const char *cause) {
  assert_false(succeeded);
  if (!strstr(error.message, cause)) fail_msg("'%s' lacks '%s'", error.message, cause);
}

static void degenerate_input_is_refused_with_its_cause(void **state) {
  (void)state;
  Matrix m = MATRIX_IDENTITY;
  const double zero[3] = {0}, y[3] = {0, 1, 0}, z[3] = {0, 0, 1};
  assert_refused(matrix_rotate(&m, 1, zero, &error), "axis is zero");
  assert_refused(matrix_perspective(&m, 45, 1, 1, 2, &error), "math.rad(45)");
  assert_refused(matrix_perspective(&m, M_PI, 1, 1, 2, &error), "below pi");
  assert_refused(matrix_perspective(&m, 0, 1, 1, 2, &error), "field of view");
  assert_refused(matrix_perspective(&m, NAN, 1, 1, 2, &error), "field of view");
  assert_refused(matrix_perspective(&m, 1, 0, 1, 2, &error), "aspect");
  assert_refused(matrix_perspective(&m, 1, 1, 0, 2, &error), "above 0");
  assert_refused(matrix_perspective(&m, 1, 1, 2, 2, &error), "near and far are both 2");
  assert_refused(matrix_perspective(&m, 1, 1, 1, INFINITY, &error), "finite");
  assert_refused(matrix_frustum(&m, (double[]){0, 1, 0, 1, -1, 1}, &error), "above 0");
  assert_refused(matrix_frustum(&m, (double[]){0, 1, 3, 3, 1, 2}, &error), "bottom and top");
  assert_refused(matrix_ortho(&m, (double[]){1, 1, 0, 1, 0, 1}, &error), "left and right");
  assert_refused(matrix_ortho(&m, (double[]){0, NAN, 0, 1, 0, 1}, &error), "finite");
  assert_refused(matrix_ortho(&m, (double[]){0, 1e-60, 0, 1, 0, 1}, &error), "float");
  assert_refused(matrix_ortho(&m, (double[]){0, 1e60, 0, 1, 0, 1}, &error), "float");
  assert_refused(matrix_look_at(&m, z, z, y, &error), "the eye is at");
  assert_refused(matrix_look_at(&m, z, zero, zero, &error), "up direction is zero");
  assert_refused(matrix_look_at(&m, y, zero, y, &error), "along its up");
  assert_refused(matrix_look_at(&m, (double[]){0.1, 0.2, 0.3}, zero, (double[]){1, 2, 3}, &error), "along");
  assert_refused(matrix_look_at(&m, (double[]){NAN, 0, 0}, zero, y, &error), "finite");
  assert_memory_equal(&m, &MATRIX_IDENTITY, sizeof m);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup(transforms_match_opengl, reseed),
      cmocka_unit_test(rotation_survives_extreme_axes_and_angles),
      cmocka_unit_test_setup(products_and_transposes_match_opengl_in_place, reseed),
      cmocka_unit_test_setup(perspective_matches_glu, reseed),
      cmocka_unit_test_setup(frustum_and_ortho_match_opengl, reseed),
      cmocka_unit_test_setup(look_at_matches_glu, reseed),
      cmocka_unit_test_setup(project_and_unproject_match_glu, reseed),
      cmocka_unit_test(some_points_have_no_projection),
      cmocka_unit_test_setup(an_inverse_undoes_its_matrix_at_any_scale, reseed),
      cmocka_unit_test_setup(dependent_columns_have_no_inverse, reseed),
      cmocka_unit_test_setup(the_normal_matrix_is_the_inverse_transpose, reseed),
      cmocka_unit_test(the_normal_matrix_stays_finite),
      cmocka_unit_test(degenerate_input_is_refused_with_its_cause),
  };
  return cmocka_run_group_tests(tests, open_context, close_context);
}
