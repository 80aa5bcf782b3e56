// Column-major 4x4 matrices with OpenGL's and GLU's meanings. No alignment is assumed, and an output may be
// one of the inputs.
#pragma once

#include "base/error.h"

typedef struct {
  float m[16];
} Matrix;

extern const Matrix MATRIX_IDENTITY;

void matrix_multiply(Matrix *product, const Matrix *left, const Matrix *right);
void matrix_transpose(Matrix *transposed, const Matrix *matrix);
// False, with `inverse` untouched, where there is none.
bool matrix_invert(Matrix *inverse, const Matrix *matrix);
// The inverse transpose of the upper 3x3; finite even where the matrix is singular.
void matrix_for_normals(float normal[9], const Matrix *matrix);

// These multiply on the right, in place.
void matrix_translate(Matrix *matrix, float x, float y, float z);
void matrix_scale(Matrix *matrix, float x, float y, float z);
void matrix_rotate_z(Matrix *matrix, double angle);
bool matrix_rotate(Matrix *matrix, double angle, const double axis[3], Error *error);

// These set the matrix, or refuse a degenerate camera and leave it alone.
// `planes` holds left, right, bottom, top, near and far.
bool matrix_perspective(Matrix *matrix, double fovy, double aspect, double near, double far, Error *error);
bool matrix_frustum(Matrix *matrix, const double planes[6], Error *error);
bool matrix_ortho(Matrix *matrix, const double planes[6], Error *error);
bool matrix_look_at(Matrix *matrix, const double eye[3], const double center[3], const double up[3],
                    Error *error);

// As gluProject and gluUnProject; false where no answer exists.
bool matrix_project(double window[3], const double point[3], const Matrix *modelview,
                    const Matrix *projection, const double viewport[4]);
bool matrix_unproject(double point[3], const double window[3], const Matrix *modelview,
                      const Matrix *projection, const double viewport[4]);
