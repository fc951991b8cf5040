// The loop construct leaves the mapping to the compiler.
#include "harness.h"

void loop_copy(int64_t n, const double *a, double *c) {
#pragma omp target teams loop
  for (int64_t i = 0; i < n; i++)
    c[i] = a[i];
}

void loop_scale(int64_t n, double s, double *b, const double *c) {
#pragma omp target teams loop
  for (int64_t i = 0; i < n; i++)
    b[i] = s * c[i];
}

void loop_add(int64_t n, const double *a, const double *b, double *c) {
#pragma omp target teams loop
  for (int64_t i = 0; i < n; i++)
    c[i] = a[i] + b[i];
}

void loop_triad(int64_t n, double s, double *a, const double *b, const double *c) {
#pragma omp target teams loop
  for (int64_t i = 0; i < n; i++)
    a[i] = b[i] + s * c[i];
}

double loop_dot(int64_t n, const double *a, const double *b) {
  double sum = 0;
#pragma omp target teams loop reduction(+ : sum) map(tofrom : sum)
  for (int64_t i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}
