// Only the tile is read with a stride. A compiler may put it in the GPU's shared memory, where the
// extra column spreads a column's elements over the banks.
#include "harness.h"

enum { TILE = 32 };

void shared_tile_transpose(int64_t n, const double *in, double *out) {
#pragma omp target teams distribute collapse(2)
  for (int64_t top = 0; top < n; top += TILE)
    for (int64_t left = 0; left < n; left += TILE) {
      double tile[TILE][TILE + 1];
#pragma omp parallel for collapse(2)
      for (int x = 0; x < TILE; x++)
        for (int y = 0; y < TILE; y++)
          if (top + y < n && left + x < n)
            tile[x][y] = in[(left + x) * n + top + y];
#pragma omp parallel for collapse(2)
      for (int y = 0; y < TILE; y++)
        for (int x = 0; x < TILE; x++)
          if (top + y < n && left + x < n)
            out[(top + y) * n + left + x] = tile[x][y];
    }
}
