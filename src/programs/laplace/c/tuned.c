// One flat loop over strips. It takes in the edge columns, so that warps start where rows do.
// tuned.h has the table of candidates, whose depth is the height of a strip.
#include "tuned.h"

#define STRIP_FUNCTION static inline __attribute__((always_inline))
#include "../strip.h"

// clang-format off
#define SWEEP(depth, loop, use) \
  const int64_t strips = (n - 2 + depth - 1) / depth * n; \
  loop(i, strips) { \
    const Changes changes = sweep_strip(n, in, out, i % n, 1 + i / n * depth, depth); \
    use; \
  }
// clang-format on

#define TUNED_MAX(i, count) TUNED_REDUCTION(i, count, max, largest)
double tuned_max(int64_t n, const double *in, double *out) {
  const Candidate candidate = CHOSEN(CANDIDATES);
  double largest = 0;
  AT_DEPTH(candidate.depth, SWEEP, TUNED_MAX, largest = LARGER(largest, changes.largest))
  return largest;
}

#define TUNED_SUM(i, count) TUNED_REDUCTION(i, count, +, sum)
double tuned_sum(int64_t n, const double *in, double *out) {
  const Candidate candidate = CHOSEN(CANDIDATES);
  double sum = 0;
  AT_DEPTH(candidate.depth, SWEEP, TUNED_SUM, sum += changes.sum)
  return sum;
}

void tuned_none(int64_t n, const double *in, double *out) {
  const Candidate candidate = CHOSEN(CANDIDATES);
  AT_DEPTH(candidate.depth, SWEEP, TUNED_LOOP, (void)changes)
}
