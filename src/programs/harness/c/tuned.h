// The candidates of a tuned, flat loop, and its directive. docs/programs/tuning.md gives the
// reasons.
//
// A tuned variant defines BUILT_APART only to get a binary of its own. GCC reaches its GPU kernels
// through pointers, so the one that needs most registers could slow all the others in its binary.
#pragma once

#include "geometry.h"
#include "unroll.h"

typedef struct {
  // How many elements a step loads before it stores any.
  int depth;
  // Threads in a team. The most teams for a plain loop, and for a reduction.
  int threads, teams, reducing_teams;
  // Whether all the teams move through the steps together, or each has an unbroken share.
  enum { INTERLEAVED, BLOCKED } schedule;
} Candidate;

#ifdef GCC_FOR_NVIDIA

// GCC's runtime calls the GPU's malloc in each team that meets `parallel`, or a thread_limit on
// `teams`. So a team is one warp. Up to 1024 of them keep their stacks between launches.
#define SHALLOW 8
#define MEDIUM 16
#define DEEP 32
static const Candidate CANDIDATES[] = {
    {MEDIUM, 32, 1024, 1024, INTERLEAVED},  // 1
    {DEEP, 32, 1024, 1024, INTERLEAVED},    // 2
    {SHALLOW, 32, 1024, 1024, INTERLEAVED}, // 3
    {MEDIUM, 32, 1024, 1024, BLOCKED},      // 4
    {DEEP, 32, 1024, 1024, BLOCKED},        // 5
    {DEEP, 32, 528, 528, INTERLEAVED},      // 6
    {MEDIUM, 32, 792, 792, INTERLEAVED},    // 7
    {MEDIUM, 32, 1584, 1584, INTERLEAVED},  // 8
};
#define DIRECTIVE(maps, clauses)                                                                   \
  PRAGMA(omp target thread_limit(1) maps)                                                          \
  PRAGMA(omp teams distribute simd num_teams(teams) clauses)

#else

// LLVM's runtime has room for the results of 1024 teams, and any more wait their turn. 528 and 792
// divide evenly among the 132 multiprocessors of an H100 or H200.
#define SHALLOW 2
#define MEDIUM 4
#define DEEP 8
static const Candidate CANDIDATES[] = {
    {MEDIUM, 256, ANY_NUMBER, 792, INTERLEAVED},  // 1
    {DEEP, 256, ANY_NUMBER, 792, INTERLEAVED},    // 2
    {SHALLOW, 512, ANY_NUMBER, 528, INTERLEAVED}, // 3
    {DEEP, 128, ANY_NUMBER, 1024, INTERLEAVED},   // 4
    {MEDIUM, 512, 16384, 528, INTERLEAVED},       // 5
    {DEEP, 256, 1056, 528, INTERLEAVED},          // 6
    {MEDIUM, 256, 65536, 1024, BLOCKED},          // 7
    {DEEP, 256, 8192, 4096, BLOCKED},             // 8
};
#define DIRECTIVE(maps, clauses) PRAGMA(omp COMBINED GEOMETRY(teams, threads) maps clauses)

#endif

// clang-format off
#ifdef SET_GEOMETRY
// The directive gives each team one unbroken share of the workers. With a worker for each thread,
// the inner loop interleaves the steps. With a worker for each step, it runs once.
#define FOR_STEPS(i, count, most_teams, maps, clauses) \
  const int threads = candidate.threads, teams = teams_for(count, threads, most_teams); \
  const int64_t workers = candidate.schedule == INTERLEAVED ? (int64_t)teams * threads : count; \
  DIRECTIVE(maps, clauses) \
  for (int64_t worker = 0; worker < workers; worker++) \
    for (int64_t i = worker; i < count; i += workers)
#else
#define FOR_STEPS(i, count, most_teams, maps, clauses) \
  DIRECTIVE(maps, clauses) \
  for (int64_t i = 0; i < count; i++)
#endif
// clang-format on

// Each stands for `for (int64_t i = 0; i < count; i++)` on the device, run in the way that the
// variable `candidate` says.
#define TUNED_LOOP(i, count) FOR_STEPS(i, count, candidate.teams, , )
#define TUNED_REDUCTION(i, count, operation, variable)                                             \
  FOR_STEPS(i, count, candidate.reducing_teams, map(tofrom : variable),                            \
            reduction(operation : variable))
