// The combined construct with simd, which GCC needs in order to use a warp's lanes.
#include "harness.h"

void simd_copy(int64_t n, const double *a, double *c) {
#pragma omp target teams distribute parallel for simd
  for (int64_t i = 0; i < n; i++)
    c[i] = a[i];
}

void simd_scale(int64_t n, double s, double *b, const double *c) {
#pragma omp target teams distribute parallel for simd
  for (int64_t i = 0; i < n; i++)
    b[i] = s * c[i];
}

void simd_add(int64_t n, const double *a, const double *b, double *c) {
#pragma omp target teams distribute parallel for simd
  for (int64_t i = 0; i < n; i++)
    c[i] = a[i] + b[i];
}

void simd_triad(int64_t n, double s, double *a, const double *b, const double *c) {
#pragma omp target teams distribute parallel for simd
  for (int64_t i = 0; i < n; i++)
    a[i] = b[i] + s * c[i];
}

double simd_dot(int64_t n, const double *a, const double *b) {
  double sum = 0;
#pragma omp target teams distribute parallel for simd reduction(+ : sum) map(tofrom : sum)
  for (int64_t i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}
