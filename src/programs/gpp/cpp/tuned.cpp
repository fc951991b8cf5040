// A row's bands lie a whole row of plane waves apart, so each would take a cache line of its own.
// A first, small kernel packs them together. The sum is long enough to hide a parallel region's
// cost in any compiler, and wants many threads, so it has the combined construct under GCC too.
#include "geometry.h"
#include "unroll.h"

#include "../gpp.hpp"

#include <omp.h>

#define SHALLOW 1
#define MEDIUM 2
#define DEEP 4

// How many bands a thread loads before it uses any, the threads in a team, and the most teams.
static const struct {
  int depth, threads, teams;
} CANDIDATES[] = {
    {MEDIUM, 256, 792},  // 1
    {DEEP, 256, 792},    // 2
    {SHALLOW, 256, 792}, // 3
    {DEEP, 128, 1584},   // 4
    {MEDIUM, 512, 528},  // 5
    {MEDIUM, 128, 8192}, // 6
};

// The alignment lets a GPU load each complex number with one instruction.
struct alignas(16) Band {
  Complex m, n;
};

#define LOAD(k) const Complex m##k = row[band + k].m, n##k = row[band + k].n;
#define ADD(k) part = plus_band(part, weights, m##k, n##k);

// clang-format off
#define SUM(depth, count) \
  PRAGMA(omp COMBINED GEOMETRY(teams, threads) is_device_ptr(packed) \
         reduction(+ : SUMS) map(tofrom : SUMS)) \
  for (int64_t i = 0; i < count; i++) { \
    const int64_t p = i / waves, g = r[q[p]]; \
    const Triple weights = weights_of(v[g], W[p * waves + g], E[i], W[i]); \
    const Band *row = packed + p * bands; \
    Triple part = {}; \
    int64_t band = 0; \
    for (; band + depth <= bands; band += depth) { \
      UNROLL(depth, LOAD) \
      UNROLL(depth, ADD) \
    } \
    for (; band < bands; band++) { \
      LOAD(0) \
      ADD(0) \
    } \
    ADD_TO_SUMS(part); \
  }
// clang-format on

extern "C" void tuned_gpp(GPP_PARAMETERS, Triple *result) {
  const auto candidate = CHOSEN(CANDIDATES);
  const int device = omp_get_default_device();
  Band *packed = (Band *)omp_target_alloc(rows * bands * sizeof *packed, device);
  if (!packed)
    refuse("the device has no room for the packed bands");
#pragma omp target teams distribute parallel for simd is_device_ptr(packed)
  for (int64_t i = 0; i < rows * bands; i++) {
    const int64_t from = i % bands * waves + r[q[i / bands]];
    packed[i].m = M[from];
    packed[i].n = N[from];
  }

  const int64_t count = rows * waves;
  const int threads = candidate.threads, teams = teams_for(count, threads, candidate.teams);
  double re0 = 0, im0 = 0, re1 = 0, im1 = 0, re2 = 0, im2 = 0;
  AT_DEPTH(candidate.depth, SUM, count)
  *result = {{re0, im0}, {re1, im1}, {re2, im2}};
  omp_target_free(packed, device);
}
