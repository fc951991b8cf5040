// Clauses that set a tuned kernel's teams and threads on a GPU. A CPU keeps its runtime's choice.
#pragma once

#include "harness.h"

#define PRAGMA(...) PRAGMA_TEXT(__VA_ARGS__)
#define PRAGMA_TEXT(...) _Pragma(#__VA_ARGS__)

#if defined(GPU_NVIDIA) || defined(GPU_AMD)
#define SET_GEOMETRY
#endif
#if defined(GPU_NVIDIA) && defined(__GNUC__) && !defined(__clang__) && !defined(__NVCOMPILER)
#define GCC_FOR_NVIDIA
#endif

#if defined(GCC_FOR_NVIDIA)
// What GCC calls a thread is a warp, whose 32 lanes share a simd loop.
#define GEOMETRY(teams, threads) num_teams(teams) thread_limit(threads / 32)
#elif defined(SET_GEOMETRY)
#define GEOMETRY(teams, threads) num_teams(teams) thread_limit(threads)
#else
#define GEOMETRY(teams, threads)
#endif

// The combined construct. By default Clang deals a loop out in chunks of one iteration a thread,
// and the whole team reduces after every chunk. On a GPU it makes nothing of simd but a warning.
// Don't add schedule(static, 1): a GPU has it already, and on a CPU a team of one thread then skips
// iterations.
#if defined(SET_GEOMETRY) && defined(__clang__)
#define COMBINED target teams distribute parallel for dist_schedule(static)
#else
#define COMBINED target teams distribute parallel for simd
#endif

// As a limit on teams: more than a loop that fits a GPU needs.
enum { ANY_NUMBER = 1 << 22 };

// Enough teams for each thread to have one of `count` steps, up to a limit.
static inline int teams_for(int64_t count, int threads, int most) {
  const int64_t needed = count > threads ? (count + threads - 1) / threads : 1;
  return needed < most ? (int)needed : most;
}
