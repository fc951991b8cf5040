// Each array moves only in the direction that its region needs.
#include "harness.h"

void directed_run(int64_t n, float *a, float *b) {
#pragma omp target teams distribute parallel for map(to : a[0 : n]) map(from : b[0 : n])
  for (int64_t i = 0; i < n; i++)
    b[i] = a[i];
  lap("set");

#pragma omp target teams distribute parallel for map(tofrom : b[0 : n])
  for (int64_t i = 0; i < n; i++)
    b[i] = 2 * b[i];
  lap("kernel");

#pragma omp target teams distribute parallel for map(to : b[0 : n]) map(from : a[0 : n])
  for (int64_t i = 0; i < n; i++)
    a[i] = b[i];
  lap("get");
}
