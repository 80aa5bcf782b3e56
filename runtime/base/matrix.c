#include "base/matrix.h"

#include "base/float4.h"

#include <cglm/cglm.h>
#include <float.h>
#include <math.h>
#include <string.h>

const Matrix MATRIX_IDENTITY = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};

// cglm needs its matrices aligned, so it only ever sees copies.
typedef union {
  Matrix plain;
  mat4 columns;
} Aligned;

static bool all_finite(const double *numbers, int count) {
  for (int i = 0; i < count; i++)
    if (!isfinite(numbers[i])) return false;
  return true;
}

static bool is_finite(const Matrix *matrix) {
  for (int i = 0; i < 16; i++)
    if (!isfinite(matrix->m[i])) return false;
  return true;
}

static void widen(double wide[16], const Matrix *matrix) {
  for (int i = 0; i < 16; i++) wide[i] = matrix->m[i];
}

static Matrix narrow(const double wide[16]) {
  Matrix matrix;
  for (int i = 0; i < 16; i++) matrix.m[i] = (float)wide[i];
  return matrix;
}

static double dot(const double a[3], const double b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static void cross(double product[3], const double a[3], const double b[3]) {
  product[0] = a[1] * b[2] - a[2] * b[1];
  product[1] = a[2] * b[0] - a[0] * b[2];
  product[2] = a[0] * b[1] - a[1] * b[0];
}

// Returns the vector's length; `unit` is meaningless where that is zero.
static double normalize(double unit[3], const double vector[3]) {
  double squared = vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2];
  double length = isnormal(squared) ? sqrt(squared) : hypot(hypot(vector[0], vector[1]), vector[2]);
  for (int i = 0; i < 3; i++) unit[i] = vector[i] / length;
  return length;
}

static void transform(double result[4], const double m[16], const double v[4]) {
  for (int row = 0; row < 4; row++)
    result[row] = m[row] * v[0] + m[4 + row] * v[1] + m[8 + row] * v[2] + m[12 + row] * v[3];
}

void matrix_multiply(Matrix *product, const Matrix *left, const Matrix *right) {
  Aligned a = {*left}, b = {*right}, result;
  glm_mat4_mul(a.columns, b.columns, result.columns);
  *product = result.plain;
}

void matrix_transpose(Matrix *transposed, const Matrix *matrix) {
  Aligned copy = {*matrix};
  glm_mat4_transpose(copy.columns);
  *transposed = copy.plain;
}

// Also gives the summed size of the cofactor's terms, against which its cancellation can be judged.
static double cofactor(const double m[16], int row, int column, double *size) {
  static const int OTHERS[4][3] = {{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}};
  const int *rows = OTHERS[row], *columns = OTHERS[column];
  const double *a = &m[columns[0] * 4], *b = &m[columns[1] * 4], *c = &m[columns[2] * 4];
  double minor = 0;
  *size = 0;
  for (int i = 0; i < 3; i++) {
    int first = rows[i], second = rows[(i + 1) % 3], third = rows[(i + 2) % 3];
    double plus = a[first] * b[second] * c[third], minus = a[first] * b[third] * c[second];
    minor += plus - minus;
    *size += fabs(plus) + fabs(minus);
  }
  return (row + column) % 2 ? -minor : minor;
}

// A determinant within the `precision` of its own terms is rounding noise, whatever the matrix's scale.
static bool invert(double inverse[16], const double m[16], double precision) {
  double determinant = 0, noise = 0;
  for (int row = 0; row < 4; row++) {
    for (int column = 0; column < 4; column++) {
      double size;
      inverse[row * 4 + column] = cofactor(m, row, column, &size);
      if (column > 0) continue;
      determinant += m[row] * inverse[row * 4];
      noise += fabs(m[row]) * size * precision;
    }
  }
  if (!(fabs(determinant) > noise)) return false;
  for (int i = 0; i < 16; i++) inverse[i] /= determinant;
  return true;
}

bool matrix_invert(Matrix *inverse, const Matrix *matrix) {
  double wide[16], wide_inverse[16];
  widen(wide, matrix);
  if (!invert(wide_inverse, wide, FLT_EPSILON)) return false;
  Matrix result = narrow(wide_inverse);
  if (!is_finite(&result)) return false;
  *inverse = result;
  return true;
}

void matrix_for_normals(float normal[9], const Matrix *matrix) {
  double m[16], cofactors[9], largest = 0;
  widen(m, matrix);
  cross(cofactors, m + 4, m + 8);
  cross(cofactors + 3, m + 8, m);
  cross(cofactors + 6, m, m + 4);
  for (int i = 0; i < 9; i++) largest = fmax(largest, fabs(cofactors[i]));
  if (largest == 0 || !all_finite(cofactors, 9)) {
    for (int i = 0; i < 9; i++) normal[i] = i % 4 == 0 ? 1.0f : 0.0f;
    return;
  }
  // A flattened solid has no inverse, but the cofactors still point its normals the right way.
  double determinant = dot(m, cofactors);
  double divisor = largest < fabs(determinant) * FLT_MAX ? determinant : largest;
  for (int i = 0; i < 9; i++) normal[i] = (float)(cofactors[i] / divisor);
}

void matrix_translate(Matrix *matrix, float x, float y, float z) {
  float *m = matrix->m;
  float4_store(m + 12,
               float4_load(m + 12) + (float4_load(m) * x + float4_load(m + 4) * y + float4_load(m + 8) * z));
}

void matrix_scale(Matrix *matrix, float x, float y, float z) {
  float *m = matrix->m;
  float4_store(m, float4_load(m) * x);
  float4_store(m + 4, float4_load(m + 4) * y);
  float4_store(m + 8, float4_load(m + 8) * z);
}

// Whole quarter turns come off in double precision. Taylor's series then reaches a float's in five terms, at
// a third of the cost of the C library's.
static void sine_and_cosine(double angle, float *sine, float *cosine) {
  if (!(fabs(angle) < 1e8)) {
    *sine = (float)sin(angle);
    *cosine = (float)cos(angle);
    return;
  }
  const double rounder = 0x1.8p52; // a sum with this has no fraction
  double turns = angle * M_2_PI + rounder - rounder;
  int quarters = (int)turns;
  double x = angle - turns * M_PI_2, x2 = x * x, x4 = x2 * x2;
  float s = (float)(x * (1 - x2 * (1.0 / 6) + x4 * (1.0 / 120 - x2 * (1.0 / 5040) + x4 * (1.0 / 362880))));
  float c =
      (float)(1 - x2 * 0.5 + x4 * (1.0 / 24 - x2 * (1.0 / 720) + x4 * (1.0 / 40320 - x2 * (1.0 / 3628800))));
  float turned[4] = {s, c, -s, -c};
  *sine = turned[quarters & 3];
  *cosine = turned[(quarters + 1) & 3];
}

void matrix_rotate_z(Matrix *matrix, double angle) {
  float *m = matrix->m, sine, cosine;
  sine_and_cosine(angle, &sine, &cosine);
  Float4 x = float4_load(m), y = float4_load(m + 4);
  float4_store(m, x * cosine + y * sine);
  float4_store(m + 4, y * cosine - x * sine);
}

// glRotate's formula, applied column by column.
bool matrix_rotate(Matrix *matrix, double angle, const double axis[3], Error *error) {
  double unit[3];
  if (normalize(unit, axis) == 0) return error_set(error, "the rotation axis is zero");
  float *m = matrix->m, x = (float)unit[0], y = (float)unit[1], z = (float)unit[2], sine, cosine;
  sine_and_cosine(angle, &sine, &cosine);
  Float4 a = float4_load(m), b = float4_load(m + 4), c = float4_load(m + 8),
         along = (a * x + b * y + c * z) * (1 - cosine);
  float4_store(m, a * cosine + along * x + (b * z - c * y) * sine);
  float4_store(m + 4, b * cosine + along * y + (c * x - a * z) * sine);
  float4_store(m + 8, c * cosine + along * z + (a * y - b * x) * sine);
  return true;
}

static bool set_camera(Matrix *matrix, const Matrix *camera, Error *error) {
  double wide[16], inverse[16];
  widen(wide, camera);
  if (!is_finite(camera) || !invert(inverse, wide, 0))
    return error_set(error,
                     "the camera's numbers are too large, too small or too close together for a float");
  *matrix = *camera;
  return true;
}

static bool check_finite(const double *numbers, int count, const char *name, Error *error) {
  return all_finite(numbers, count) || error_set(error, "%s must be finite, not NaN or infinity", name);
}

static bool check_apart(double a, double b, const char *names, Error *error) {
  return a != b || error_set(error, "%s are both %g, which leaves nothing to see", names, a);
}

static bool check_in_front(double near, double far, Error *error) {
  return (near > 0 && far > 0) ||
         error_set(error, "near and far are distances and must be above 0, got %g and %g", near, far);
}

static bool check_planes(const double planes[6], Error *error) {
  return check_finite(planes, 6, "the planes", error) &&
         check_apart(planes[0], planes[1], "left and right", error) &&
         check_apart(planes[2], planes[3], "bottom and top", error) &&
         check_apart(planes[4], planes[5], "near and far", error);
}

static bool check_field_of_view(double fovy, Error *error) {
  if (fovy > M_PI && isfinite(fovy))
    return error_set(error,
                     "a field of view of %g looks like degrees; angles are radians, so write math.rad(%g)",
                     fovy, fovy);
  return (fovy > 0 && fovy < M_PI) ||
         error_set(error, "the field of view must be above 0 and below pi, got %g", fovy);
}

bool matrix_perspective(Matrix *matrix, double fovy, double aspect, double near, double far, Error *error) {
  if (!check_field_of_view(fovy, error) ||
      !check_finite((double[]){aspect, near, far}, 3, "aspect, near and far", error) ||
      !check_in_front(near, far, error))
    return false;
  if (aspect == 0) return error_set(error, "the aspect ratio is 0");
  double top = near * tan(fovy / 2), right = top * aspect;
  return matrix_frustum(matrix, (double[]){-right, right, -top, top, near, far}, error);
}

bool matrix_frustum(Matrix *matrix, const double planes[6], Error *error) {
  if (!check_planes(planes, error) || !check_in_front(planes[4], planes[5], error)) return false;
  Aligned camera;
  glm_frustum((float)planes[0], (float)planes[1], (float)planes[2], (float)planes[3], (float)planes[4],
              (float)planes[5], camera.columns);
  return set_camera(matrix, &camera.plain, error);
}

// In doubles, since a pixel projection must land on pixel centres as nearly as a float can.
bool matrix_ortho(Matrix *matrix, const double planes[6], Error *error) {
  if (!check_planes(planes, error)) return false;
  Matrix camera = MATRIX_IDENTITY;
  for (int axis = 0; axis < 3; axis++) {
    double low = planes[axis * 2], high = planes[axis * 2 + 1];
    camera.m[axis * 5] = (float)((axis == 2 ? -2 : 2) / (high - low));
    camera.m[12 + axis] = (float)((high + low) / (low - high));
  }
  return set_camera(matrix, &camera, error);
}

bool matrix_look_at(Matrix *matrix, const double eye[3], const double center[3], const double up[3],
                    Error *error) {
  if (!check_finite(eye, 3, "the eye", error) || !check_finite(center, 3, "the point looked at", error) ||
      !check_finite(up, 3, "the up direction", error))
    return false;
  double axes[3][3], *right = axes[0], *above = axes[1], *back = axes[2];
  if (normalize(back, (double[]){eye[0] - center[0], eye[1] - center[1], eye[2] - center[2]}) == 0)
    return error_set(error, "the eye is at the point that it looks at");
  if (normalize(above, up) == 0) return error_set(error, "the up direction is zero");
  cross(right, above, back);
  if (normalize(right, right) < 8 * DBL_EPSILON)
    return error_set(error, "the camera looks along its up direction (%g, %g, %g): give another, such as %s",
                     up[0], up[1], up[2], fabs(back[1]) > 0.5 ? "0, 0, -1" : "0, 1, 0");
  cross(above, back, right);
  Matrix camera = MATRIX_IDENTITY;
  for (int row = 0; row < 3; row++) {
    for (int column = 0; column < 3; column++) camera.m[column * 4 + row] = (float)axes[row][column];
    camera.m[12 + row] = (float)-dot(axes[row], eye);
  }
  return set_camera(matrix, &camera, error);
}

// In doubles, as GLU: a float product loses most of a distant point's depth.
static void combine(double product[16], const Matrix *modelview, const Matrix *projection) {
  double left[16], right[16];
  widen(left, projection);
  widen(right, modelview);
  for (int column = 0; column < 16; column += 4) transform(product + column, left, right + column);
}

static bool deliver_point(double point[3], const double result[3]) {
  if (!all_finite(result, 3)) return false;
  memcpy(point, result, 3 * sizeof *point);
  return true;
}

bool matrix_project(double window[3], const double point[3], const Matrix *modelview,
                    const Matrix *projection, const double viewport[4]) {
  double to_clip[16], clip[4], result[3];
  combine(to_clip, modelview, projection);
  transform(clip, to_clip, (double[]){point[0], point[1], point[2], 1});
  for (int i = 0; i < 3; i++) result[i] = clip[i] / clip[3] * 0.5 + 0.5;
  for (int i = 0; i < 2; i++) result[i] = viewport[i] + result[i] * viewport[2 + i];
  return deliver_point(window, result);
}

bool matrix_unproject(double point[3], const double window[3], const Matrix *modelview,
                      const Matrix *projection, const double viewport[4]) {
  double to_clip[16], from_clip[16], result[4], device[4] = {0, 0, window[2] * 2 - 1, 1};
  combine(to_clip, modelview, projection);
  if (!invert(from_clip, to_clip, 8 * DBL_EPSILON)) return false;
  for (int i = 0; i < 2; i++) device[i] = (window[i] - viewport[i]) / viewport[2 + i] * 2 - 1;
  transform(result, from_clip, device);
  for (int i = 0; i < 3; i++) result[i] /= result[3];
  return deliver_point(point, result);
}
