// Neighbouring threads write neighbouring elements, and read a whole row apart.
#include "harness.h"

void naive_transpose(int64_t n, const double *in, double *out) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int64_t y = 0; y < n; y++)
    for (int64_t x = 0; x < n; x++)
      out[y * n + x] = in[x * n + y];
}
