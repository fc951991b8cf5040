// A C pointer has no length to map implicitly, so this spells out what Fortran does by default.
#include "harness.h"

void implicit_run(int64_t n, float *a, float *b) {
#pragma omp target teams distribute parallel for map(tofrom : a[0 : n], b[0 : n])
  for (int64_t i = 0; i < n; i++)
    b[i] = a[i];
  lap("set");

#pragma omp target teams distribute parallel for map(tofrom : b[0 : n])
  for (int64_t i = 0; i < n; i++)
    b[i] = 2 * b[i];
  lap("kernel");

#pragma omp target teams distribute parallel for map(tofrom : a[0 : n], b[0 : n])
  for (int64_t i = 0; i < n; i++)
    a[i] = b[i];
  lap("get");
}
