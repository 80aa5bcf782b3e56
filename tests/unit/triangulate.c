// A cover is right when no triangle is wound backwards and their areas sum to the shoelace formula's.
#include "base/triangulate.h"
#include "base/memory.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

static unsigned short seed[3] = {1, 2, 3};

static double cross(const float *points, size_t a, size_t b) {
  return (double)points[2 * a] * points[2 * b + 1] - (double)points[2 * b] * points[2 * a + 1];
}

static uint32_t *split(const float *points, size_t count) {
  uint32_t *indices = memory_new(3 * (count - 2), sizeof *indices);
  for (size_t i = 0; i < 3 * (count - 2); i++) indices[i] = UINT32_MAX;
  triangulate(points, count, indices);
  for (size_t i = 0; i < 3 * (count - 2); i++) assert_true(indices[i] < count);
  return indices;
}

static void assert_covered(const float *points, size_t count) {
  double area = 0, covered = 0;
  for (size_t i = 0; i < count; i++) area += cross(points, i, (i + 1) % count);
  uint32_t *indices = split(points, count);
  for (const uint32_t *t = indices; t < indices + 3 * (count - 2); t += 3) {
    double part = cross(points, t[0], t[1]) + cross(points, t[1], t[2]) + cross(points, t[2], t[0]);
    assert_true(part / area > -1e-12);
    covered += fabs(part);
  }
  free(indices);
  assert_true(fabs(covered / fabs(area) - 1) < 1e-9);
}

static void assert_covered_from_any_start(const float *points, size_t count) {
  float *moved = memory_new(2 * count, sizeof *moved);
  for (size_t trial = 0; trial < 2 * count; trial++) {
    for (size_t i = 0; i < count; i++) {
      size_t from = (trial + (trial < count ? i : count - i)) % count;
      moved[2 * i] = points[2 * from];
      moved[2 * i + 1] = points[2 * from + 1];
    }
    assert_covered(moved, count);
  }
  free(moved);
}

#define ASSERT_SHAPE(...)                                                                                    \
  assert_covered_from_any_start((float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float) / 2)

TEST(convex_and_concave_shapes_are_covered) {
  ASSERT_SHAPE(0, 0, 3, 0, 1, 2);
  ASSERT_SHAPE(0, 0, 3, 0, 4, 2, 0, 1);
  ASSERT_SHAPE(0, 0, 2, 1, 4, 0, 2, 5);
  ASSERT_SHAPE(0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2);
  ASSERT_SHAPE(0, 0, 5, 0, 5, 5, 1, 5, 1, 2, 3, 2, 3, 3, 2, 3, 2, 4, 4, 4, 4, 1, 0, 1);
}

TEST(repeated_and_collinear_points_do_no_harm) {
  ASSERT_SHAPE(0, 0, 1, 0, 2, 0, 2, 1, 2, 2, 1, 2, 0, 2, 0, 1);
  ASSERT_SHAPE(0, 0, 2, 0, 2, 1, 1, 1, 1, 1, 1, 1, 1, 2, 0, 2, 0, 0);
  ASSERT_SHAPE(0, 0, 4, 0, 4, 2, 7, 2, 4, 2, 4, 4, 2, 1, 0, 4);
}

TEST(bridged_holes_stay_open) {
  ASSERT_SHAPE(0, 0, 6, 0, 6, 6, 0, 6, 0, 0, 2, 2, 2, 4, 4, 4, 4, 2, 2, 2);
  ASSERT_SHAPE(0, 0, 9, 0, 7, 1, 6, 1, 6, 3, 7, 1, 9, 0, 9, 5, 0, 5, 0, 0, 1, 1, 2, 3, 3, 1, 1, 1);
}

static void assert_star_covered(size_t count) {
  float *points = memory_new(2 * count, sizeof *points);
  for (size_t i = 0; i < count; i++) {
    double angle = 2 * M_PI * (double)i / (double)count, radius = 0.2 + erand48(seed);
    points[2 * i] = (float)(radius * cos(angle));
    points[2 * i + 1] = (float)(radius * sin(angle));
  }
  assert_covered(points, count);
  free(points);
}

TEST(random_stars_are_covered_up_to_the_limit) {
  for (size_t count = 4; count < 200; count++) assert_star_covered(count);
  assert_star_covered(TRIANGULATE_MAX_POINTS);
}

// Whole numbers put many corners exactly on diagonals.
TEST(random_skylines_are_covered) {
  enum { COLUMNS = 8, COUNT = 4 * COLUMNS };
  for (int trial = 0; trial < 100; trial++) {
    float points[COUNT][2], height = 0;
    for (int i = 0; i < COUNT; i++) {
      bool upper = i >= COUNT / 2;
      int x = (upper ? COUNT - i : i + 1) / 2;
      if (i % 2 == 0) height = (float)(1 + nrand48(seed) % 3);
      points[i][0] = (float)x;
      points[i][1] = upper ? height : -height;
    }
    assert_covered_from_any_start((const float *)points, COUNT);
  }
}

TEST(any_points_give_indices_in_range) {
  const float values[] = {0, 1, 2, 3, -1e38F, 1e38F, NAN, INFINITY};
  for (size_t trial = 0; trial < 2000; trial++) {
    float points[80];
    for (size_t i = 0; i < COUNT_OF(points); i++) points[i] = values[(size_t)nrand48(seed) % (1 + trial % 8)];
    free(split(points, 3 + trial % 37));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(convex_and_concave_shapes_are_covered),
      cmocka_unit_test(repeated_and_collinear_points_do_no_harm),
      cmocka_unit_test(bridged_holes_stay_open),
      cmocka_unit_test(random_stars_are_covered_up_to_the_limit),
      cmocka_unit_test(random_skylines_are_covered),
      cmocka_unit_test(any_points_give_indices_in_range),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
