// The CUDA kernel in OpenMP. A team stays in one parallel region, and moves tile after tile through
// an array that it shares. Clang puts that array in the GPU's shared memory, and GCC does not.
#include "geometry.h"

#include <omp.h>

// A tile's side, the threads in a team, and the most teams.
static const struct {
  int side, threads, teams;
} CANDIDATES[] = {
    {32, 128, ANY_NUMBER}, // 1
    {32, 256, ANY_NUMBER}, // 2
    {64, 512, ANY_NUMBER}, // 3
    {32, 128, 32768},      // 4
    {32, 256, 4224},       // 5
    {64, 512, 1584},       // 6
};

enum { DEEPEST = 8 };

// Every thread of a team calls this. A worker moves `depth` elements of each tile, and is one
// thread unless the runtime gave the team fewer than were asked for.
static inline __attribute__((always_inline)) void
move_tiles(int64_t n, const double *in, double *out, double *tile, int side, int workers) {
  const int rows = workers / side, depth = side / rows, pitch = side + 1;
  const int thread = omp_get_thread_num(), threads = omp_get_num_threads();
  const int64_t across = (n + side - 1) / side, teams = omp_get_num_teams();
  for (int64_t i = omp_get_team_num(); i < across * across; i += teams) {
    const int64_t top = i % across * side, left = i / across * side;
    for (int worker = thread; worker < workers; worker += threads) {
      const int x = worker / side, y = worker % side;
      // All the loads come first, so that they are in flight together.
      double held[DEEPEST];
      for (int k = 0; k < depth; k++)
        held[k] =
            top + y < n && left + x + k * rows < n ? in[(left + x + k * rows) * n + top + y] : 0;
      for (int k = 0; k < depth; k++)
        tile[(x + k * rows) * pitch + y] = held[k];
    }
#pragma omp barrier
    for (int worker = thread; worker < workers; worker += threads) {
      const int y = worker / side, x = worker % side;
      for (int k = 0; k < depth; k++)
        if (top + y + k * rows < n && left + x < n)
          out[(top + y + k * rows) * n + left + x] = tile[x * pitch + y + k * rows];
    }
#pragma omp barrier
  }
}

// clang-format off
#define TRANSPOSE(side, threads) \
  PRAGMA(omp target teams GEOMETRY(teams, threads)) \
  { \
    double tile[side * (side + 1)]; \
    PRAGMA(omp parallel) \
    move_tiles(n, in, out, tile, side, threads); \
  }
// clang-format on

void tuned_tile_transpose(int64_t n, const double *in, double *out) {
  const int side = CHOSEN(CANDIDATES).side, threads = CHOSEN(CANDIDATES).threads;
  const int64_t across = (n + side - 1) / side;
  const int teams = teams_for(across * across, 1, CHOSEN(CANDIDATES).teams);
  if (side == 64) {
    TRANSPOSE(64, 512)
  } else if (threads == 256) {
    TRANSPOSE(32, 256)
  } else {
    TRANSPOSE(32, 128)
  }
}
