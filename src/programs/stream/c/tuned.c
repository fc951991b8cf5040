// Each iteration loads from four quarters of the arrays before it stores, which keeps more loads in
// flight. The last n mod 4 iterations take one leftover element each.
#include "harness.h"

void tuned_copy(int64_t n, const double *a, double *c) {
  const int64_t q = n / 4;
#pragma omp target teams distribute parallel for simd
  for (int64_t i = 0; i < n - 3 * q; i++)
    if (i < q) {
      const double x0 = a[i];
      const double x1 = a[i + q];
      const double x2 = a[i + 2 * q];
      const double x3 = a[i + 3 * q];
      c[i] = x0;
      c[i + q] = x1;
      c[i + 2 * q] = x2;
      c[i + 3 * q] = x3;
    } else {
      c[i + 3 * q] = a[i + 3 * q];
    }
}

void tuned_scale(int64_t n, double s, double *b, const double *c) {
  const int64_t q = n / 4;
#pragma omp target teams distribute parallel for simd
  for (int64_t i = 0; i < n - 3 * q; i++)
    if (i < q) {
      const double x0 = s * c[i];
      const double x1 = s * c[i + q];
      const double x2 = s * c[i + 2 * q];
      const double x3 = s * c[i + 3 * q];
      b[i] = x0;
      b[i + q] = x1;
      b[i + 2 * q] = x2;
      b[i + 3 * q] = x3;
    } else {
      b[i + 3 * q] = s * c[i + 3 * q];
    }
}

void tuned_add(int64_t n, const double *a, const double *b, double *c) {
  const int64_t q = n / 4;
#pragma omp target teams distribute parallel for simd
  for (int64_t i = 0; i < n - 3 * q; i++)
    if (i < q) {
      const double x0 = a[i] + b[i];
      const double x1 = a[i + q] + b[i + q];
      const double x2 = a[i + 2 * q] + b[i + 2 * q];
      const double x3 = a[i + 3 * q] + b[i + 3 * q];
      c[i] = x0;
      c[i + q] = x1;
      c[i + 2 * q] = x2;
      c[i + 3 * q] = x3;
    } else {
      c[i + 3 * q] = a[i + 3 * q] + b[i + 3 * q];
    }
}

void tuned_triad(int64_t n, double s, double *a, const double *b, const double *c) {
  const int64_t q = n / 4;
#pragma omp target teams distribute parallel for simd
  for (int64_t i = 0; i < n - 3 * q; i++)
    if (i < q) {
      const double x0 = b[i] + s * c[i];
      const double x1 = b[i + q] + s * c[i + q];
      const double x2 = b[i + 2 * q] + s * c[i + 2 * q];
      const double x3 = b[i + 3 * q] + s * c[i + 3 * q];
      a[i] = x0;
      a[i + q] = x1;
      a[i + 2 * q] = x2;
      a[i + 3 * q] = x3;
    } else {
      a[i + 3 * q] = b[i + 3 * q] + s * c[i + 3 * q];
    }
}

double tuned_dot(int64_t n, const double *a, const double *b) {
  const int64_t q = n / 4;
  double sum = 0;
#pragma omp target teams distribute parallel for simd reduction(+ : sum) map(tofrom : sum)
  for (int64_t i = 0; i < n - 3 * q; i++)
    if (i < q) {
      sum += (a[i] * b[i] + a[i + q] * b[i + q]) +
             (a[i + 2 * q] * b[i + 2 * q] + a[i + 3 * q] * b[i + 3 * q]);
    } else {
      sum += a[i + 3 * q] * b[i + 3 * q];
    }
  return sum;
}
