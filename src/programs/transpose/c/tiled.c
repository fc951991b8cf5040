// A team works on one tile at a time, so its strided reads come from cache.
#include "harness.h"

enum { TILE = 32 };

void tiled_transpose(int64_t n, const double *in, double *out) {
#pragma omp target teams distribute collapse(2)
  for (int64_t top = 0; top < n; top += TILE)
    for (int64_t left = 0; left < n; left += TILE) {
#pragma omp parallel for collapse(2)
      for (int y = 0; y < TILE; y++)
        for (int x = 0; x < TILE; x++)
          if (top + y < n && left + x < n)
            out[(top + y) * n + left + x] = in[(left + x) * n + top + y];
    }
}
