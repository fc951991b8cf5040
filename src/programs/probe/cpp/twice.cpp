#include "harness.h"

extern "C" void twice_run(int64_t n, double *a) {
#pragma omp target teams distribute parallel for map(tofrom : a[0 : n])
  for (int64_t i = 0; i < n; i++)
    a[i] *= 2;
}
